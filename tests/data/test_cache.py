import numpy as np
import pytest

from hopscope.core import InputError
from hopscope.core.data.sources import SAMPLE, DataFolder, choose_data, remember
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


def test_the_seed_is_what_the_models_compute(sample, hub_models):
    tools, texts = sample.tools, [question.text for question in sample.dev if ". " not in question.text][:4]
    assert tools.parser.shelf.has_all(texts) and tools.encoder.shelf.has_all(texts)
    assert dict(zip(texts, tools.parser._parse_sentences(texts), strict=True)) == tools.parser.shelf.find(
        texts
    )
    fresh = np.frombuffer(b"".join(tools.encoder._encode(texts)), np.float16).reshape(len(texts), -1)
    np.testing.assert_allclose(fresh, tools.encoder.embed(texts), atol=2e-3)


def test_data_is_chosen_by_option_then_variable_then_memory(tmp_path, monkeypatch):
    assert choose_data() == SAMPLE
    remember(DataFolder(tmp_path / "old"))
    assert choose_data().path == tmp_path / "old"
    monkeypatch.setenv("HOPSCOPE_DATA", str(tmp_path / "variable"))
    assert choose_data().path == tmp_path / "variable"
    assert choose_data("sample") == SAMPLE
    with pytest.raises(InputError, match="does not exist"):
        choose_data().split("dev")
