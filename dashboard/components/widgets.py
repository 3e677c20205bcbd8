"""Inputs that live in the URL, and tables with their CSV."""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from hopscope.core.contract import HopscopeError, InputError
from hopscope.core.data.public import NotebookError, to_csv
from hopscope.core.language.masking import mask
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import DownloadNeeded, name_from
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only, taking_turns

PAGE_SIZE = 40


def _bound(name: str, value: str) -> dict[str, Any]:
    key = f"input-{name}"
    st.session_state[key] = value
    return {
        "key": key,
        "on_change": lambda: address.update(**{name: st.session_state[key] or "", "page": ""}),
    }


def text_input(label: str, name: str, placeholder: str = "") -> str:
    return st.text_input(label, placeholder=placeholder, **_bound(name, address.get(name))) or ""


def select(label: str, name: str, options: Mapping[str, str], default: str = "", **layout: Any) -> str:
    value = address.one_of(name, options, default)
    return str(
        st.selectbox(
            label, list(options), format_func=lambda key: mask(options[key]), **layout, **_bound(name, value)
        )
    )


def tabs(titles: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container. Only that tab is drawn."""
    current, by_title = (
        address.one_of("tab", titles, next(iter(titles))),
        {t: name for name, t in titles.items()},
    )
    key = f"tabs-{'-'.join(titles)}"
    st.session_state[key] = titles[current]
    containers = st.tabs(
        list(by_title), key=key, on_change=lambda: address.update(tab=by_title[st.session_state[key]])
    )
    return current, containers[list(titles).index(current)]


def section(label: str, name: str, stays_open: bool = False) -> DeltaGenerator | None:
    """An expander's container, or None while it is closed and so need not be filled."""
    was_open = stays_open and st.session_state.get(f"was-open-{name}", False)
    expander = st.expander(label, was_open, key=f"section-{name}", on_change="rerun")
    st.session_state[f"was-open-{name}"] = expander.open
    return expander if expander.open else None


def file_button(label: str, file_name: str, content: Callable[[], bytes], **options: Any) -> None:
    """The file is made on the click, in another thread, so it takes this viewer's masking along."""
    context = copy_context()
    content = taking_turns()(content)
    st.download_button(
        label,
        lambda: context.copy().run(content),
        file_name,
        key=f"file-{file_name}",
        on_click="ignore",
        **options,
    )


def csv_button(
    name: str, rows: Callable[[], Sequence[Mapping[str, object]]], label: str = "Download as CSV"
) -> None:
    file_button(label, f"{name}.csv", lambda: to_csv(rows()), type="tertiary", icon=":material/download:")


def page_of(count: int) -> tuple[slice, Markup]:
    """The rows of the current page, and its buttons."""
    last = max(1, -(-count // PAGE_SIZE))
    page = address.number("page", 1, 1, last)
    start, stop = (page - 1) * PAGE_SIZE, min(page * PAGE_SIZE, count)
    pager = tag(
        "span",
        tag("span", f"{start + 1:,} to {stop:,} of {count:,}", class_="hs-muted"),
        button("‹", "set", "page", str(page - 1), aria_label="Previous page", disabled=page == 1),
        button("›", "set", "page", str(page + 1), aria_label="Next page", disabled=page == last),
        class_="hs-group",
    )
    return slice(start, stop), pager if last > 1 else Markup()


@contextmanager
def errors_in_place() -> Iterator[None]:
    """Show what is wrong with an input beside it, and leave the rest of the page as it is."""
    try:
        yield
    except DownloadNeeded:
        raise
    except NotebookError as error:  # Its file and its remedy are the owner's business.
        notice("The saved slices and tours cannot be read." if is_read_only() else error, is_error=True)
    except (HopscopeError, OSError) as error:
        notice(error, is_error=True)


def by_file_name(error: InputError, upload: Path) -> InputError:
    """The viewer knows an upload by its name, not by the temporary folder that it was put in."""
    return InputError(str(error).replace(str(upload), upload.name))


def upload_form(kind: str, verb: str, receive: Callable[[Path, str], None], asks_name: bool = True) -> None:
    with st.form(kind, border=False):
        file = st.file_uploader(f"File of {kind}", label_visibility="collapsed")
        name = (
            st.text_input(f"Name for the {kind}", placeholder="By default, from the file")
            if asks_name
            else ""
        )
        if st.form_submit_button(verb):
            with errors_in_place(), tempfile.TemporaryDirectory() as folder:
                if file is None:
                    raise InputError("choose a file first")
                suffixes = re.findall(r"\.[A-Za-z]\w{,7}(?=(?:\.\w+)?$)", file.name)
                path = Path(folder) / "".join([name_from(file.name), *suffixes])
                path.write_bytes(file.getvalue())
                try:
                    receive(path, name.strip())
                except InputError as error:
                    raise by_file_name(error, path) from None


def save_or_cancel(parameter: str) -> bool:
    """The buttons of a form that is open while the address has this parameter."""
    with st.container(horizontal=True):
        is_saved = st.form_submit_button("Save", type="primary")
        st.form_submit_button("Cancel", on_click=lambda: address.update(**{parameter: ""}))
    return is_saved
