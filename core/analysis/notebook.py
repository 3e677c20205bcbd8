"""The user's notes, tags and saved slices.

Notes are added and deleted one by one, never rewritten, so two viewers cannot overwrite each other.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.user_database import MAX_NAME_LENGTH, checked_title, transaction
from hopscope.core.runtime.files import digest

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
    with transaction() as database:
        row = question.id, digest(question.model_input), text.strip(), json.dumps(cleaned), written
        database.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?)", row)


def delete_note(number: int) -> None:
    with transaction() as database:
        database.execute("DELETE FROM notes WHERE number = ?", (number,))


def notes_on(questions: Mapping[str, Question]) -> list[Note]:
    """The notes on these questions, oldest first. Files may share ids, so the wording must match too."""
    with transaction() as database:
        rows = database.execute("SELECT * FROM notes ORDER BY number").fetchall()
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
    with transaction() as database:
        if not database.execute(
            "INSERT OR IGNORE INTO slices VALUES (?, ?)",
            (checked_title("slice", name), json.dumps(dict(filters))),
        ).rowcount:
            raise InputError("a slice of that name exists; choose another name")


def delete_slice(name: str) -> None:
    with transaction() as database:
        database.execute("DELETE FROM slices WHERE name = ?", (name,))


def saved_slices() -> dict[str, dict[str, str]]:
    with transaction() as database:
        return {
            name: json.loads(filters)
            for name, filters in database.execute("SELECT * FROM slices ORDER BY name")
        }
