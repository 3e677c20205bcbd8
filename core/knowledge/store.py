"""ConceptNet as memory-mapped arrays. It opens at once, and keeps every original triple.

A concept's id is the rank of its name's hash, so a look-up is one binary search and no table has
to be loaded. Two indexes list each concept's links: one for all relations, and one without the
dictionary relations.
"""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from hopscope.core.arrays import Array, expand, find_sorted, row_starts
from hopscope.core.contract import Edge, Triple
from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.knowledge.dump import read_dump
from hopscope.core.knowledge.schema import Schema
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import cache_folder, digest, file_digest, file_stamp, replacing

_SHARED = ("hashes", "names", "name_starts", "heads", "relations", "tails", "weights")
_INDEX = ("starts", "neighbours", "triples")


class Links(NamedTuple):
    """Parallel arrays: which of the asked concepts, its neighbour, and the triple between them."""

    owner: Array
    neighbour: Array
    triple: Array


class Store:
    def __init__(self, arrays: dict[str, Array], version: str, schema: Schema) -> None:
        self.arrays, self.version, self.schema = arrays, version, schema
        self._starts, self._names = arrays["starts"], arrays["names"].data

    @property
    def triple_count(self) -> int:
        return len(self.arrays["triples"]) // 2

    def ids(self, names: Sequence[str]) -> Array:
        """Each name's id, or -1 where the concept is unknown or has no links."""
        ids, is_known = find_sorted(self.arrays["hashes"], _hashes(names))
        return np.where(is_known & (self._starts[ids + 1] > self._starts[ids]), ids, -1)

    def names(self, ids: Array) -> list[str]:
        starts = self.arrays["name_starts"]
        bounds = zip(starts[ids].tolist(), starts[ids + 1].tolist(), strict=True)
        return [str(self._names[start:end], "utf-8") for start, end in bounds]

    def all_names(self) -> list[str]:
        return self.names(np.arange(len(self.arrays["hashes"])))

    def degrees(self, ids: Array) -> Array:
        return np.where(ids >= 0, self._starts[ids + 1] - self._starts[ids], 0)

    def positions(self, ids: Array) -> tuple[Array, Array]:
        """For each link of these concepts: which of them has it, and its place in the index."""
        return expand(self._starts, ids)

    def links(self, ids: Array) -> Links:
        owner, position = self.positions(ids)
        return Links(owner, self.arrays["neighbours"][position], self.arrays["triples"][position])

    def edges(self, triples: Array) -> list[Edge]:
        heads, tails = self.names(self.arrays["heads"][triples]), self.names(self.arrays["tails"][triples])
        relations, weights = (
            self.arrays["relations"][triples].tolist(),
            self.arrays["weights"][triples].tolist(),
        )
        return [
            Edge(
                Triple(head, self.schema.names[relation], tail),
                head,
                tail,
                weight=round(weight, 3) if weight >= 0 else None,
            )
            for head, relation, tail, weight in zip(heads, relations, tails, weights, strict=True)
        ]

    def around(self, concept: str) -> list[Edge]:
        """All of a concept's triples, those to well-connected concepts first."""
        ids = self.ids([concept])
        links = self.links(ids[ids >= 0])
        return self.edges(links.triple[np.argsort(-self.degrees(links.neighbour), kind="stable")])

    def between(self, first: str, second: str) -> list[Edge]:
        ids = self.ids([first, second])
        if ids.min() < 0:
            return []
        links = self.links(ids[:1])
        return self.edges(links.triple[links.neighbour == ids[1]])

    def without(self, is_unwanted: Callable[[str, str], bool], name: str) -> "Store":
        """A copy that lacks the triples whose head and tail pass this test."""
        used = np.unique(self.arrays["triples"])
        ends = (self.names(self.arrays[column][used]) for column in ("heads", "tails"))
        kept = used[~np.fromiter(map(is_unwanted, *ends), bool, len(used))]
        return Store(self.arrays | _index(self.arrays, kept), digest(self.version, name), self.schema)

    def shuffled(self, column: str, seed: int = 0) -> "Store":
        """A copy with its `tails` or its `relations` dealt out at random. Every degree is kept."""
        used = np.unique(self.arrays["triples"])
        values = self.arrays[column].copy()
        values[used] = np.random.default_rng(seed).permutation(values[used])
        arrays = self.arrays | {column: values}
        return Store(arrays | _index(arrays, used), digest(self.version, column, seed), self.schema)


def open_store(
    dump: Path,
    all_relations: bool = False,
    read: Callable[[Path], pa.Table] = read_dump,
    *how: object,
    schema: Schema = CONCEPTNET,
) -> Store:
    """The store for this dump. It is built on first use, and again if it is damaged.

    `how` is whatever else decides what `read` gives.
    """
    layout = digest(schema.names, [relation.dictionary for relation in schema.relations])
    version = digest(layout, content_hash(dump), *how)
    folder = cache_folder() / "conceptnet" / f"{version}.{code_version(__name__)}"
    try:
        return _load(folder, all_relations, schema)
    except (OSError, ValueError, EOFError):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"):
        try:
            return _load(folder, all_relations, schema)  # Another process may have built it meanwhile.
        except (OSError, ValueError, EOFError):
            for stale in folder.parent.glob(f"{version}.*"):  # Damaged, or built by other code.
                shutil.rmtree(stale, ignore_errors=True)
            for draft in folder.parent.glob(".draft-*"):  # Left by a build that was killed.
                shutil.rmtree(draft)
            _build(read(dump), folder, schema)
    return _load(folder, all_relations, schema)


def content_hash(dump: Path) -> str:
    """Remembered, since hashing the official dump takes a second."""
    (known,) = Shelf("file-hashes", "sha256").get(
        [file_stamp(dump)], str, lambda _: [file_digest(dump).encode()], "", 1
    )
    return known.decode()


def _load(folder: Path, all_relations: bool, schema: Schema) -> Store:
    scope = "all" if all_relations else "commonsense"
    files = {name: name for name in _SHARED} | {name: f"{scope}-{name}" for name in _INDEX}
    arrays = {
        name: np.asarray(np.load(folder / f"{file}.npy", mmap_mode="r")) for name, file in files.items()
    }
    return Store(arrays, f"{folder.stem}-{scope}", schema)


def _build(table: pa.Table, folder: Path, schema: Schema) -> None:
    is_dictionary = np.array([relation.dictionary for relation in schema.relations])
    names = pc.unique(pa.chunked_array(table["head"].chunks + table["tail"].chunks))
    hashes = _hashes(names.to_pylist())
    order = np.argsort(hashes)
    names = names.take(order)
    heads, tails = (pc.index_in(table[end], names).to_numpy() for end in ("head", "tail"))
    relations = table["relation"].to_numpy().astype(np.uint8)
    rows = np.lexsort((relations, tails, heads))
    arrays = {
        "hashes": hashes[order],
        "name_starts": np.frombuffer(names.buffers()[1], np.int32, len(names) + 1),
        "names": np.frombuffer(names.buffers()[2], np.uint8),
        "heads": heads[rows],
        "relations": relations[rows],
        "tails": tails[rows],
        "weights": table["weight"].fill_null(-1).to_numpy()[rows],
    }
    scopes = {
        "all": np.arange(len(rows)),
        "commonsense": np.flatnonzero(~is_dictionary[arrays["relations"]]),
    }
    for scope, used in scopes.items():
        arrays |= {f"{scope}-{name}": values for name, values in _index(arrays, used).items()}
    with replacing(folder) as draft:
        draft.mkdir()
        for name, values in arrays.items():
            np.save(draft / f"{name}.npy", values)


def _index(arrays: dict[str, Array], used: Array) -> dict[str, Array]:
    heads, tails = arrays["heads"][used], arrays["tails"][used]
    owners, neighbours = np.concatenate([heads, tails]), np.concatenate([tails, heads])
    order = np.lexsort((neighbours, owners))
    return {
        "starts": row_starts(owners[order], len(arrays["hashes"])),
        "neighbours": neighbours[order],
        "triples": np.tile(used.astype(np.int32), 2)[order],
    }


def _hashes(names: Iterable[str]) -> Array:
    digests = (hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest() for name in names)
    return np.frombuffer(b"".join(digests), "<u8")
