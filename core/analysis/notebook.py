"""The user's notes, tags and saved slices.

Notes are added and deleted one by one, never rewritten, so two viewers cannot overwrite each other.
Saving the same thing again changes nothing, and what is deleted goes to the trash.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.trash import Deleted
from hopscope.core.data.user_database import (
    MAX_NAME_LENGTH,
    checked_title,
    discard,
    transaction,
    unused_number,
)
from hopscope.core.runtime.files import digest, unused_name

MAX_NOTE_LENGTH = 10_000


@dataclass
class Note:
    number: int
    question_id: str
    text: str
    tags: list[str]
    written: str


def add_note(question: Question, text: str, tags: Sequence[str] = ()) -> None:
    cleaned = sorted({" ".join(tag.lower().split()) for tag in tags} - {""})
    if not text.strip() and not cleaned:
        raise InputError("write a note or a tag first")
    if len(text) > MAX_NOTE_LENGTH or any(len(tag) > MAX_NAME_LENGTH for tag in cleaned):
        raise InputError(f"a note has at most {MAX_NOTE_LENGTH:,} characters, and a tag {MAX_NAME_LENGTH}")
    written = datetime.now(UTC).isoformat(timespec="seconds")
    row = question.id, digest(question.model_input), text.strip(), json.dumps(cleaned)
    with transaction() as database:
        _insert_note(database, None, *row, written)


def _insert_note(database: sqlite3.Connection, *row: object) -> None:
    same = "SELECT 1 FROM notes WHERE (id, wording, text, tags) = (?, ?, ?, ?)"
    if not database.execute(same, row[1:5]).fetchone():
        database.execute("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)", row)


def delete_note(number: int) -> None:
    with transaction() as database:
        if row := database.execute("SELECT id, text, tags FROM notes WHERE number = ?", (number,)).fetchone():
            question_id, text, tags = row
            title = text or " ".join(f"#{tag}" for tag in json.loads(tags))
            discard(database, Deleted("note", title, "notes", question_id), "number", number)


def restore_note(entry: Deleted) -> str:
    ((number, *row),) = entry.rows
    with transaction() as database:
        _insert_note(database, unused_number(database, "notes", number), *row)
    return entry.title


def notes_on(questions: Mapping[str, Question]) -> list[Note]:
    """The notes on these questions, oldest first. Files may share ids, so the wording must match too."""
    with transaction() as database:
        rows = database.execute("SELECT * FROM notes ORDER BY number")
        return [
            Note(number, question_id, text, json.loads(tags), written)
            for number, question_id, wording, text, tags, written in rows
            if question_id in questions and wording == digest(questions[question_id].model_input)
        ]


def tags_by_question(notes: Sequence[Note]) -> dict[str, set[str]]:
    tags = defaultdict(set)
    for note in notes:
        tags[note.question_id].update(note.tags)
    return dict(tags)


def save_slice(name: str, filters: Mapping[str, str]) -> None:
    name = checked_title("slice", name)
    with transaction() as database:
        database.execute("INSERT OR IGNORE INTO slices VALUES (?, ?)", (name, json.dumps(dict(filters))))
    if saved_slices().get(name) != filters:
        raise InputError("a slice of that name exists; choose another name")


def delete_slice(name: str) -> None:
    with transaction() as database:
        discard(database, Deleted("slice", name, "slices"), "name", name)


def restore_slice(entry: Deleted) -> str:
    """Returns its name, which is numbered if other filters have taken the old one."""
    filters = json.loads(str(entry.rows[0][1]))
    name = unused_name(entry.title, (name for name, other in saved_slices().items() if other != filters))
    save_slice(name, filters)
    return name


def saved_slices() -> dict[str, dict[str, str]]:
    with transaction() as database:
        return {
            name: json.loads(filters)
            for name, filters in database.execute("SELECT * FROM slices ORDER BY name")
        }
