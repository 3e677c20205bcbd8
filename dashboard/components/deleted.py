"""Deleted things, each with the button that brings it back."""

import time
from collections.abc import Iterable

import streamlit as st

from hopscope.core.belongings import restore
from hopscope.core.data.public import trash
from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.state.hosting import is_read_only

_RECENT_SECONDS, _RECENT_COUNT = 3600, 3


def describe(entry: trash.Deleted) -> str:
    title = " ".join(entry.title.split())
    place = f" of “{entry.owner}”" if entry.kind == "step" else ""
    return f"{entry.kind} “{title if len(title) <= 70 else title[:69] + '…'}”{place}"


def restorable(key: str, lines: Iterable[tuple[trash.Deleted, object]]) -> None:
    """A row for each entry, with its text."""

    def bring_back(entry_key: str) -> None:
        st.session_state[f"restored-{key}"] = restore(entry_key)

    if name := st.session_state.pop(f"restored-{key}", None):
        notice(f"Its name was taken, so it is back as “{name}”.")
    rows = [
        tag("div", text, button("Restore", "restore", entry.key), class_="hs-item") for entry, text in lines
    ]
    if rows:
        board(key, rows, handlers={"restore": bring_back})


def offer_undo(kind: str, owner: str | None = None) -> None:
    """What was deleted here lately. The rest of the trash is on the Data page."""
    if is_read_only():
        return
    recent = [
        entry
        for entry in trash.entries()
        if entry.kind == kind
        and owner in (None, entry.owner)
        and time.time() - entry.seconds < _RECENT_SECONDS
    ]
    lines = (
        (entry, tag("span", f"Deleted the {describe(entry)}", role="status"))
        for entry in recent[:_RECENT_COUNT]
    )
    restorable(f"deleted-{kind}", lines)
