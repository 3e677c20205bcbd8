from concurrent.futures import ThreadPoolExecutor

import pytest

from hopscope.core import InputError
from hopscope.core.data import trash
from hopscope.core.data.cabinet import Cabinet, NameTaken
from hopscope.core.runtime.files import checked_name, name_from

CABINET = Cabinet("list", "lists", ".txt", lambda: ["usual"])


def save(name, text, overwrite=False):
    with CABINET.saving(name, overwrite) as draft:
        draft.write_text(text)


def contents():
    return {name: CABINET.path(name).read_text() for name in CABINET.names()}


@pytest.mark.parametrize("name", ["my run", "run (2)", "Ann's v1.5", "größe", "実験 1", "a+b", "console"])
def test_names_that_people_use_are_kept_as_typed(name):
    save(name, "x")
    assert contents() == {name: "x"}


@pytest.mark.parametrize(
    "name",
    ["", "../up", "a/b", "a\\b", "a:b", ".a", " a", "a ", "a  b", "a\n", "a.", "NUL", "com1.x", "a" * 61],
)
def test_a_name_that_some_system_cannot_store_is_refused_and_never_suggested(name):
    with pytest.raises(InputError, match="cannot be a name"):
        save(name, "x")
    assert not contents()
    if name not in ("NUL", "com1.x"):
        assert checked_name(name_from(f"{name}.csv"))


def test_a_name_that_only_windows_refuses_still_opens_and_can_be_changed():
    save("first", "x")
    CABINET.path("first").rename(CABINET.path("aux"))
    CABINET.rename("aux", "helper")
    assert contents() == {"helper": "x"}


def test_a_taken_name_is_refused_in_any_case_but_the_same_again_is_harmless():
    save("Mine", "x")
    save("Mine", "x")
    for name in ("Mine", "mine"):
        with pytest.raises(NameTaken, match="'Mine' exists"):
            save(name, "y")
    with pytest.raises(InputError, match="built-in"):
        save("Usual", "y", overwrite=True)
    assert contents() == {"Mine": "x"} and not trash.entries()


def test_of_many_saves_under_one_name_one_succeeds():
    with ThreadPoolExecutor(6) as pool:
        tries = {str(n): pool.submit(save, "mine", str(n)) for n in range(6)}
    assert [text for text, tried in tries.items() if not tried.exception()] == [contents()["mine"]]


def test_what_is_replaced_or_deleted_comes_back_beside_its_successor():
    save("mine", "old")
    save("Mine", "new", overwrite=True)
    assert contents() == {"Mine": "new"}
    assert CABINET.restore(*trash.entries()) == "mine (2)"
    CABINET.delete("Mine")
    CABINET.delete("Mine")
    assert contents() == {"mine (2)": "old"}
    CABINET.restore(*trash.entries())
    assert contents() == {"Mine": "new", "mine (2)": "old"} and not trash.entries()


def test_old_names_lead_to_the_new_one_until_they_are_used_again():
    save("a", "x")
    save("other", "y")
    for old, new in (("a", "b"), ("b", "B"), ("B", "c d")):
        CABINET.rename(old, new)
    with pytest.raises(NameTaken):
        CABINET.rename("c d", "OTHER")
    assert [CABINET.current_name(name) for name in ("a", "b", "never")] == ["c d", "c d", "never"]
    save("a", "z")
    assert CABINET.current_name("a") == "a" and contents() == {"a": "z", "c d": "x", "other": "y"}
