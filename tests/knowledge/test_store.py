import gzip
from collections import Counter

import numpy as np
import pytest
from builders import dump_text, make_store

from hopscope.core import InputError, Triple
from hopscope.core.knowledge.store import open_store


def test_the_official_layout_keeps_original_english_triples(tmp_path):
    rows = [
        '/a/[]\t/r/HasA\t/c/en/farmer/n/wn/x\t/c/en/tractor\t{"surfaceText": "\\"", "weight": 1.5}',
        '/a/[]\t/r/HasA\t/c/en/farmer\t/c/en/tractor/n\t{"weight": 3.0}',
        '/a/[]\t/r/IsA\t/c/en/farmer\t/c/en/person\t{"weight": 1.0, "weightUnknown": true}',
        '/a/[]\t/r/Synonym\t/c/en/farmer\t/c/fr/fermier\t{"weight": 1.0}',
        '/a/[]\t/r/ExternalURL\t/c/en/farmer\thttp://example.org/farmer\t{"weight": 1.0}',
        '/a/[]\t/r/RelatedTo\t/c/en/farmer\t/c/en/café\t{"weight": 1.0}',
    ]
    path = tmp_path / "assertions.csv.gz"
    path.write_bytes(gzip.compress("\n".join(rows).encode()))
    found = {edge.triple: edge.weight for edge in open_store(path).around("farmer")}
    assert found == {Triple("farmer", "HasA", "tractor"): 3.0, Triple("farmer", "IsA", "person"): None}
    assert [edge.triple for edge in open_store(path, all_relations=True).around("café")] == [
        ("farmer", "RelatedTo", "café")
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(dump_text(*(f"a{n} IsA b{n}" for n in range(999))).encode())[:-200]),
        ("a.csv", dump_text("a IsA b", "c IsA d").encode()[:-6]),
        ("a.csv", dump_text("a IsA b", "c IsA d").encode()[:-24]),
        ("a.csv", b"<html>Access denied</html>"),
        ("a.csv.gz", b"<html>Access denied</html>"),
        ("a.csv", b""),
    ],
    ids=range(6),
)
def test_a_bad_dump_is_named_and_leaves_no_store(tmp_path, empty_home, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        open_store(tmp_path / name)
    assert not [path for path in (empty_home / "cache/conceptnet").iterdir() if path.is_dir()]


def test_a_damaged_store_is_built_again(tmp_path, empty_home):
    make_store(tmp_path, "otter AtLocation river")
    next(empty_home.glob("cache/conceptnet/*/tails.npy")).write_bytes(b"")
    assert len(make_store(tmp_path, "otter AtLocation river").around("river")) == 1


def test_shuffling_is_seeded_and_keeps_degrees(sample):
    store = sample.tools.store()
    shuffled, ids = store.shuffled("tails"), store.ids(store.all_names())
    assert np.array_equal(shuffled.degrees(ids), store.degrees(ids))
    assert np.array_equal(shuffled.arrays["tails"], store.shuffled("tails").arrays["tails"])
    assert (shuffled.arrays["tails"] != store.arrays["tails"]).mean() > 0.9
    assert Counter(store.shuffled("relations").arrays["relations"]) == Counter(store.arrays["relations"])
