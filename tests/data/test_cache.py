from dataclasses import replace

import pytest

from hopscope.core import InputError
from hopscope.core.data.sources import SAMPLE, DataFolder, choose_data, remember
from hopscope.core.runtime import cache, code_version
from hopscope.core.runtime.cache import Shelf


def shout(shelf, words, calls):
    return shelf.get(
        words, str, lambda batch: calls.extend(batch) or [w.upper().encode() for w in batch], "", 2
    )


def test_results_are_computed_once_for_each_version(empty_home):
    calls = []
    assert shout(Shelf("words", "1"), ["a", "b", "a"], calls) == [b"A", b"B", b"A"]
    shout(Shelf("words", "1"), ["b", "c"], calls)
    shout(Shelf("words", "2"), ["a"], calls)
    assert calls == ["a", "b", "c", "a"]


def test_a_damaged_cache_rebuilds_itself(empty_home):
    shout(Shelf("words", "1"), ["a"], [])
    (empty_home / "cache/results/words.sqlite").write_bytes(b"not a database" * 100)
    assert shout(Shelf("words", "1"), ["a"], []) == [b"A"]


def test_a_change_to_the_code_or_the_precision_computes_afresh(empty_home, monkeypatch):
    calls, shelf = [], Shelf("words", "1", "hopscope.core.models.scores")
    shout(shelf, ["a"], calls)
    shout(replace(shelf, precision="cuda torch.bfloat16"), ["a"], calls)
    read = code_version._source
    monkeypatch.setattr(code_version, "_source", lambda name: read(name) + ("#" if "arrays" in name else ""))
    monkeypatch.setattr(cache, "code_version", code_version.code_version.__wrapped__)
    shout(shelf, ["a"], calls)
    assert calls == ["a"] * 3


def test_data_is_chosen_by_option_then_variable_then_memory(tmp_path, monkeypatch):
    assert choose_data() == SAMPLE
    remember(DataFolder(tmp_path / "old"))
    assert choose_data().path == tmp_path / "old"
    monkeypatch.setenv("HOPSCOPE_DATA", str(tmp_path / "variable"))
    assert choose_data().path == tmp_path / "variable"
    assert choose_data("sample") == SAMPLE
    with pytest.raises(InputError, match="does not exist"):
        choose_data().split("dev")
