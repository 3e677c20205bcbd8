"""An uploaded file before it is kept: its first rows, a menu for each role, and what reading it gives."""

import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hopscope.core.contract import InputError
from hopscope.core.data.public import KINDS, PART, VALUES, Fields, Reading, Table, Unclear, plain_text
from hopscope.core.language.masking import mask
from hopscope.core.picture.markup import cells, tag
from hopscope.dashboard.components.board import notice, show
from hopscope.dashboard.components.widgets import by_file_name

Content = TypeVar("Content")
_ROWS, _COLUMNS, _CELL_LENGTH = 3, 30, 48
_SEVERAL = ("choices", "scores")
_NONE = "(none)"


@dataclass
class Attempt(Generic[Content]):
    """One reading of the file, kept until the file or a menu changes."""

    key: object
    names: list[str] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)
    fields: Fields = field(default_factory=dict)
    content: Content | None = None
    error: InputError | None = None


class Upload(Generic[Content]):
    def __init__(self, file: UploadedFile, roles: list[str]) -> None:
        self.file_id, self.file_name, self._roles = file.file_id, file.name, roles
        self._folder = tempfile.TemporaryDirectory()  # Removed when the session lets go of this upload.
        self.path = Path(self._folder.name) / (
            re.sub(r"[^\w .()+-]", "-", file.name)[-60:].strip(". ") or "upload"
        )
        self.path.write_bytes(file.getvalue())
        self._parts: list[str] = []
        self._attempt: Attempt[Content] = Attempt(None)
        self.taken = ""
        """The name that the user is being asked about."""

    @property
    def chosen(self) -> dict[str, str]:
        picked = {role: st.session_state.get(self._key(role)) for role in (*self._roles, VALUES, PART)}
        names = {
            role: [value] if isinstance(value, str) else value for role, value in picked.items() if value
        }
        return {role: ",".join(name for name in some if name != _NONE) for role, some in names.items()}

    def attempt(
        self,
        table: Callable[[Path, Fields], Table],
        read: Callable[[Path, Fields], tuple[Content, Reading]],
        depends_on: object = None,
    ) -> Attempt[Content]:
        if self._attempt.key != (key := (self.chosen, depends_on)):
            attempt, self.taken = Attempt[Content](key), ""
            try:
                opened = table(self.path, self.chosen)
                attempt.names = opened.names
                attempt.rows = [
                    {name: _short(row.get(name)) for name in opened.names} for row in opened.head(_ROWS)
                ]
                attempt.content, reading = read(self.path, self.chosen)
                attempt.fields = reading.fields
            except InputError as error:
                attempt.error = by_file_name(error, self.path)
                if isinstance(error, Unclear):
                    attempt.error = InputError(f"{attempt.error}. Choose in the menus above")
                    self._parts = error.options if error.role == PART else self._parts
            self._attempt = attempt
        return self._attempt

    def draw(self) -> None:
        attempt = self._attempt
        if attempt.rows:
            show(self._first_rows())
        menus = [*([PART] if self._parts else []), *([*self._roles, VALUES] if attempt.names else [])]
        for start in range(0, len(menus), 3):
            for role, column in zip(menus[start : start + 3], st.columns(3), strict=False):
                with column:
                    self._menu(role)
        if attempt.error:
            notice(attempt.error, is_error=True)

    def _first_rows(self) -> object:
        """The fields that were read come first. One that only holds others is left out."""
        attempt = self._attempt
        read = {name: role for role, names in attempt.fields.items() for name in names.split(", ")}
        holders = {name.rpartition(".")[0] for name in attempt.names}
        shown = [name for name in attempt.names if name in read or name not in holders]
        shown = sorted(shown, key=lambda name: name not in read)[:_COLUMNS]
        titles = (
            tag("th", name, name in read and tag("span", read[name], class_="hs-chip"), scope="col")
            for name in shown
        )
        rows = (tag("tr", cells(*(row[name] for name in shown))) for row in attempt.rows)
        table = tag("table", tag("thead", tag("tr", titles)), tag("tbody", rows), class_="hs-table tight")
        return tag(
            "div", table, style="overflow-x: auto; white-space: nowrap", tabindex=0, aria_label="First rows"
        )

    def _menu(self, role: str) -> None:
        """A menu left empty shows what the reader found by itself."""
        attempt, key = self._attempt, self._key(role)
        found = mask(
            attempt.fields.get(role) or ("Automatic" if attempt.error or role == VALUES else "None found")
        )
        if role == VALUES:
            st.selectbox("Answers are", list(KINDS), None, KINDS.__getitem__, key=key, placeholder=found)
        elif role == PART:
            st.selectbox("Part", self._parts, None, mask, key=key, placeholder="Choose one")
        elif role in _SEVERAL:
            st.multiselect(role.capitalize(), [*attempt.names, _NONE], None, mask, key=key, placeholder=found)
        else:
            st.selectbox(role.capitalize(), [*attempt.names, _NONE], None, mask, key=key, placeholder=found)

    def _key(self, role: str) -> str:
        return f"field-{role}-{self.file_id}"


def _short(cell: object) -> str:
    text = plain_text(
        json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else cell
    )
    return text if len(text) <= _CELL_LENGTH else text[: _CELL_LENGTH - 1] + "…"
