"""The user's own tours. Steps are added, moved and deleted one at a time, so two viewers lose nothing."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from hopscope.core.contract.checked_json import load
from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import read_text
from hopscope.core.data.user_database import checked_title, transaction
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
        rows = database.execute(
            "SELECT number, step FROM tour_steps WHERE tour = ? ORDER BY place", (name,)
        ).fetchall()
    return {number: load(Step, text, "a step of the tour") for number, text in rows}


def add_steps(name: str, steps: Sequence[Step], must_be_new: bool = False) -> None:
    name = checked_title("tour", name)
    if any(len(step.title) + len(step.caption) > MAX_CAPTION_LENGTH for step in steps):
        raise InputError(f"a step's title and caption have at most {MAX_CAPTION_LENGTH} characters")
    with transaction() as database:
        count, last = database.execute(
            "SELECT count(*), max(place) FROM tour_steps WHERE tour = ?", (name,)
        ).fetchone()
        if count and must_be_new:
            raise InputError(f"a tour named {name!r} exists; choose another name")
        if count + len(steps) > MAX_STEPS:
            raise InputError(f"a tour has at most {MAX_STEPS} steps")
        rows = [(name, place, json.dumps(asdict(step))) for place, step in enumerate(steps, (last or 0) + 1)]
        database.executemany("INSERT INTO tour_steps VALUES (NULL, ?, ?, ?)", rows)


def swap_steps(first: int, second: int) -> None:
    with transaction() as database:
        places = dict(
            database.execute("SELECT number, place FROM tour_steps WHERE number IN (?, ?)", (first, second))
        )
        swapped = [(places[first], second), (places[second], first)] if len(places) == 2 else []
        database.executemany("UPDATE tour_steps SET place = ? WHERE number = ?", swapped)


def delete_step(number: int) -> None:
    with transaction() as database:
        database.execute("DELETE FROM tour_steps WHERE number = ?", (number,))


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
