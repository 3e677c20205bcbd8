"""What the user has stored: rename, replace or delete it, and bring it back from the trash."""

from contextlib import suppress
from datetime import datetime

import streamlit as st

from hopscope.core.belongings import KINDS
from hopscope.core.data.public import NotebookError, is_damaged, repair, trash
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import digest
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, heading, notice
from hopscope.dashboard.components.deleted import describe, restorable
from hopscope.dashboard.state import address
from hopscope.dashboard.state.renamed import forget
from hopscope.dashboard.views.data.uploads import replacement_form


def notebook_repair() -> None:
    if repaired := st.session_state.get("repaired"):
        kept, count = repaired
        notice(
            f"Repaired. Notes, slices and tour steps saved: {count:,}. The damaged file is kept as {kept}."
        )
    with widgets.errors_in_place():
        if is_damaged():
            notice(
                "The file of your notes, slices and tours is damaged. A repair copies all that can be read "
                "into a new file, and keeps the damaged one beside it.",
                is_error=True,
            )
            st.button("Repair the notebook", type="primary", on_click=_repair)


def _repair() -> None:
    with widgets.errors_in_place():
        st.session_state.repaired = repair() or st.session_state.get("repaired")


def stored_things() -> None:
    things = []
    for kind, handling in KINDS.items():
        with suppress(NotebookError):  # Said at the top of the page.
            things += [(kind, name) for name in handling.names()]
    if things:
        heading("Stored on this machine", "Links and tours follow a new name. A deletion can be undone.")
    rows = []
    for kind, name in things:
        rows.append(_row(kind, name))
        forms = [form for key, form in _FORMS.items() if address.get(key) == f"{kind}:{name}"]
        if forms:
            board(f"stored-{digest(kind, name)}", rows, handlers={"delete": _delete})
            forms[0](kind, name)
            rows = []
    if rows:
        board("stored", rows, handlers={"delete": _delete})


def _row(kind: str, name: str) -> object:
    def opener(verb: str) -> object:
        opening = dict.fromkeys(_FORMS, "") | {verb.lower(): f"{kind}:{name}"}
        return button(verb, "update", opening, aria_label=f"{verb} {name}")

    return tag(
        "div",
        tag("span", tag("b", name), tag("span", kind, class_="hs-chip")),
        tag(
            "span",
            opener("Rename"),
            kind != "tour" and opener("Replace"),
            button("Delete", "delete", kind, name, aria_label=f"Delete {name}"),
            class_="hs-group fixed",
        ),
        class_="hs-item",
    )


def _delete(kind: str, name: str) -> None:
    KINDS[kind].delete(name)
    forget(kind, name)


def _rename_form(kind: str, name: str) -> None:
    key = f"rename-{digest(kind, name)}"
    with st.form(key):
        wanted = st.text_input("New name", name, key=f"{key}-name")
        if widgets.save_or_cancel("rename"):
            with widgets.errors_in_place():
                KINDS[kind].rename(name, wanted.strip())
                address.update(rename="")
                st.rerun()


def _replace_form(kind: str, name: str) -> None:
    if kind != "tour":
        with st.container(border=True, key="replacement"):
            about = tag("span", f"The new file takes the name “{name}”. The old one goes to the trash.")
            board("replacing", tag("div", about, button("Close", "set", "replace", ""), class_="hs-title"))
            replacement_form(kind, name)


_FORMS = {"rename": _rename_form, "replace": _replace_form}
"""By the parameter of the address that opens each."""


def trash_list() -> None:
    entries = trash.entries()
    if entries:
        heading("Trash", "What you deleted or replaced stays here until you empty it.")
    restorable("trash", ((entry, _dated(entry)) for entry in entries))
    if entries:
        # The key names what was listed, so a late click cannot take what was deleted since.
        key = f"empty-{digest([entry.key for entry in entries])}"
        with st.expander("Empty the trash", key=f"{key}-question"):
            if st.button("Delete all of it for good", key=key):
                for entry in entries:
                    trash.forget(entry)
                st.rerun()


def _dated(entry: trash.Deleted) -> object:
    when = f"{datetime.fromtimestamp(entry.seconds):%Y-%m-%d %H:%M}"
    return tag("span", f"The {describe(entry)} ", tag("span", when, class_="hs-muted"))
