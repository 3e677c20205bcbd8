"""Deleting, restoring and renaming, on what format 1 stored; and a damaged notebook."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from hopscope.core import InputError, Question
from hopscope.core.analysis import notebook
from hopscope.core.belongings import KINDS, restore
from hopscope.core.data import trash
from hopscope.core.data.user_database import DamagedNotebook, is_damaged, notebook_file, repair
from hopscope.core.tours import stored as tours
from hopscope.core.tours.steps import Step, slide

QUESTION = Question.ask("Why?", ["x", "y"])


@pytest.fixture
def stored_work(shared_home):
    return shutil.copytree(
        Path(__file__).parents[1] / "stored/format-1/work", shared_home / "work", dirs_exist_ok=True
    )


def notes():
    return notebook.notes_on({QUESTION.id: QUESTION})


def step(title):
    return Step(title, "", QUESTION, "acp", "none")


def titles(tour):
    return "".join(found.title for found in tours.tour_steps(tour).values())


def restore_twice():
    latest = trash.entries()[0]
    name = restore(latest.key)
    assert restore(latest.key) is None
    return name


def test_a_note_is_saved_once_and_returns_to_its_place():
    for text in "aabbc":
        notebook.add_note(QUESTION, text, ["hard"])
    before = notes()
    assert [note.text for note in before] == ["a", "b", "c"]
    for _ in range(2):
        notebook.delete_note(before[1].number)
    assert notes() == before[::2] and len(trash.entries()) == 1
    restore_twice()
    assert notes() == before and not trash.entries()


def test_a_slice_returns_beside_one_that_took_its_name():
    for _ in range(2):
        notebook.save_slice("mine", {"negation": "yes"})
    notebook.delete_slice("mine")
    notebook.save_slice("mine", {"negation": "no"})
    assert restore_twice() == "mine (2)"
    assert notebook.saved_slices() == {"mine": {"negation": "no"}, "mine (2)": {"negation": "yes"}}


def test_a_step_is_added_once_and_returns_to_its_place_in_a_renamed_tour():
    for title in "aabb":
        tours.add_steps("talk", [step(title)])
    tours.delete_step(list(tours.tour_steps("talk"))[1])
    tours.add_steps("talk", [step("c")])
    tours.rename_tour("talk", "my talk")
    restore_twice()
    assert (tours.tour_names(), titles(tours.current_name("talk"))) == (["my talk"], "abc")
    tours.swap_steps(*list(tours.tour_steps("my talk"))[1:])
    assert titles("my talk") == "acb"


def test_a_tour_is_loaded_once_and_never_merged_with_another():
    for _ in range(2):
        tours.add_steps("talk", [step("a"), step("b")], must_be_new=True)
    tours.delete_tour("talk")
    tours.add_steps("talk", [step("c")])
    assert restore_twice() == "talk (2)"
    with pytest.raises(InputError, match="exists"):
        tours.rename_tour("talk", "talk (2)")
    assert (titles("talk"), titles("talk (2)")) == ("c", "ab")


@pytest.mark.parametrize(
    ("kind", "name"), [("question set", "mine"), ("run", "kept"), ("graph", "chain"), ("tour", "Mine")]
)
def test_everything_named_is_renamed_deleted_and_restored(stored_work, kind, name):
    handling = KINDS[kind]
    handling.rename(name, "new name")
    assert handling.names() == [handling.current_name(name)] == ["new name"]
    handling.delete("new name")
    assert handling.names() == []
    assert restore_twice() is None and handling.names() == ["new name"]


def test_a_tour_follows_its_renamed_run(stored_work, sample):
    tours.add_steps("talk", [replace(step("a"), question=sample.dev[0], text_model="kept")])
    with pytest.raises(InputError, match="built-in"):
        KINDS["run"].rename("kept", "ACP")
    KINDS["run"].rename("kept", "Ann's run (2)")
    (shown,) = tours.tour_steps("talk").values()
    assert (shown.model, shown.text_model) == ("acp", "Ann's run (2)") and "otter" in slide(sample, shown)


def spoil_a_row(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE notes SET tags = '[' WHERE number = 7")


def spoil_a_page(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:-8192] + b"\xff" * 4096 + whole[-4096:])


@pytest.mark.parametrize(
    ("spoil", "least"),
    [
        (spoil_a_row, 29),
        (spoil_a_page, 26),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), 26),
        (lambda path: path.write_bytes(b"not a database" * 20), 0),
    ],
)
def test_a_repair_saves_what_can_be_read_and_keeps_the_damaged_file(spoil, least):
    for number in range(30):
        notebook.add_note(QUESTION, f"{number} {'x' * 900}")
    whole = notes()
    assert not is_damaged()
    spoil(notebook_file())
    damaged = notebook_file().read_bytes()
    with pytest.raises(DamagedNotebook, match="Repair the notebook"):
        notes()
    assert is_damaged()
    kept, count = repair()
    assert kept.read_bytes() == damaged and not is_damaged() and repair() is None
    assert least <= count == len(notes()) < 30 and all(note in whole for note in notes())
