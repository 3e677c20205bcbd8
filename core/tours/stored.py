"""The user's own tours. Steps are added, moved and deleted one at a time, so two viewers lose nothing."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from hopscope.core.analysis.runs import RUNS
from hopscope.core.contract.checked_json import load
from hopscope.core.contract.errors import InputError
from hopscope.core.data import former_names, trash
from hopscope.core.data.text_files import read_text
from hopscope.core.data.trash import Deleted
from hopscope.core.data.user_database import checked_title, discard, transaction, unused_number
from hopscope.core.runtime.files import unused_name
from hopscope.core.tours.steps import Step

FORMAT = 1
MAX_STEPS, MAX_CAPTION_LENGTH = 100, 600


@dataclass
class TourFile:
    format: int
    name: str
    steps: list[Step]


def tour_names() -> list[str]:
    with transaction() as database:
        return [name for (name,) in database.execute("SELECT DISTINCT tour FROM tour_steps ORDER BY tour")]


def tour_steps(name: str) -> dict[int, Step]:
    """The steps in order, by their numbers."""
    with transaction() as database:
        return {number: _step(text) for number, _, text in _rows(database, name)}


def _rows(database: sqlite3.Connection, name: str) -> list[tuple[int, int, str]]:
    query = "SELECT number, place, step FROM tour_steps WHERE tour = ? ORDER BY place"
    return database.execute(query, (name,)).fetchall()


def _step(text: str) -> Step:
    return load(Step, text, "a step of this tour, which you can repair or delete on the Data page")


def _text(step: Step) -> str:
    if len(step.title) + len(step.caption) > MAX_CAPTION_LENGTH:
        raise InputError(f"a step's title and caption have at most {MAX_CAPTION_LENGTH} characters")
    return json.dumps(asdict(step))


def _check_length(count: int) -> None:
    if count > MAX_STEPS:
        raise InputError(f"a tour has at most {MAX_STEPS} steps")


def add_steps(name: str, steps: Sequence[Step], must_be_new: bool = False) -> None:
    """Steps that the tour ends with already are not added again, so a repeated click is harmless."""
    name, texts = checked_title("tour", name), list(map(_text, steps))
    with transaction() as database:
        rows = _rows(database, name)
        if [text for _, _, text in (rows if must_be_new else rows[-len(texts) :])] == texts:
            return
        if rows and must_be_new:
            raise InputError(f"a tour named {name!r} exists; choose another name")
        _check_length(len(rows) + len(texts))
        added = [(name, place, text) for place, text in enumerate(texts, rows[-1][1] + 1 if rows else 1)]
        database.executemany("INSERT INTO tour_steps VALUES (NULL, ?, ?, ?)", added)


def change_step(number: int, step: Step) -> None:
    with transaction() as database:
        if not database.execute(
            "UPDATE tour_steps SET step = ? WHERE number = ?", (_text(step), number)
        ).rowcount:
            raise InputError("that step has been deleted")


def swap_steps(first: int, second: int) -> None:
    with transaction() as database:
        places = dict(
            database.execute("SELECT number, place FROM tour_steps WHERE number IN (?, ?)", (first, second))
        )
        swapped = [(places[first], second), (places[second], first)] if len(places) == 2 else []
        database.executemany("UPDATE tour_steps SET place = ? WHERE number = ?", swapped)


def delete_step(number: int) -> None:
    with transaction() as database:
        if row := database.execute(
            "SELECT tour, step FROM tour_steps WHERE number = ?", (number,)
        ).fetchone():
            name, step = row[0], _step(row[1])
            title = step.title or step.caption or (step.question.text if step.question else "")
            discard(database, Deleted("step", title, "tour_steps", name), "number", number)


def delete_tour(name: str) -> None:
    with transaction() as database:
        discard(database, Deleted("tour", name, "tour_steps"), "tour", name)


def restore_steps(entry: Deleted) -> str:
    """A step returns to its place. A whole tour gets a numbered name if another has taken the old one."""
    name = entry.owner or unused_name(entry.title, tour_names())
    with transaction() as database:
        _check_length(len(_rows(database, name)) + len(entry.rows))
        for number, _, place, text in entry.rows:
            if any(taken == place for _, taken, _ in _rows(database, name)):
                database.execute(
                    "UPDATE tour_steps SET place = place + 1 WHERE tour = ? AND place >= ?", (name, place)
                )
            row = unused_number(database, "tour_steps", number), name, place, text
            database.execute("INSERT INTO tour_steps VALUES (?, ?, ?, ?)", row)
    return entry.title if entry.owner else name


def rename_tour(old: str, new: str) -> None:
    new = checked_title("tour", new)
    with transaction() as database:
        if new != old and _rows(database, new):
            raise InputError(f"a tour named {new!r} exists; choose another name")
        database.execute("UPDATE tour_steps SET tour = ? WHERE tour = ?", (new, old))
        former_names.record("tour", old, new)
    for entry in trash.entries():
        if (entry.kind, entry.owner) == ("step", old):
            trash.put(replace(entry, owner=new))


def current_name(name: str) -> str:
    return former_names.current_name("tour", name, tour_names)


def rename_run(old: str, new: str) -> None:
    """Together with the steps that show it."""
    with transaction() as database:
        for field in ("$.model", "$.text_model"):
            database.execute(
                "UPDATE tour_steps SET step = json_set(step, :field, :new) "
                "WHERE json_extract(step, :field) = :old",
                {"field": field, "old": old, "new": new},
            )
        RUNS.rename(old, new)


def tour_json(name: str, steps: Sequence[Step]) -> bytes:
    return json.dumps(asdict(TourFile(FORMAT, name, list(steps))), indent=1).encode()


def read_tour(path: Path) -> TourFile:
    tour = load(TourFile, read_text(path), path.name)
    if tour.format > FORMAT:
        raise InputError(f"{path.name} has format {tour.format}; it needs a newer Hopscope")
    if not tour.steps:
        raise InputError(f"{path.name} has no steps")
    if any(step.model.endswith(".safetensors") for step in tour.steps):
        raise InputError(f"{path.name} names a model by its path; a tour takes models by name")
    return tour
