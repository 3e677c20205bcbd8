"""Count the paths along which rules lead from a head to each entity.

The rules' bodies form a prefix trie, and each of its levels is one sparse product for all queries.

>>> from hopscope.core.contract import Triple
>>> graph = KnowledgeGraph.of([Triple("a", "r", "b"), Triple("c", "r", "b")])
>>> count_paths(graph, Trie([(0,), (0, 1)]), np.array([0])).toarray().tolist()
[[0.0, 1.0, 0.0], [1.0, 0.0, 1.0]]
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from hopscope.core.arrays import Array, expand
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph

Body = tuple[int, ...]
"""Relations, in the order walked. The empty body leads from the head to itself."""
Hide = Literal["edge", "pair"]
"""What a training triple is grounded without: its own edge, or all edges between its ends."""
_FIRST_BATCH, _COUNTS_PER_BATCH, _PAIRS_PER_BATCH = 4, 1_000_000, 4_000_000


def in_order(bodies: Sequence[Body] | set[Body]) -> list[Body]:
    """Short before long, which is how a trie yields them."""
    return sorted(set(bodies), key=lambda body: (len(body), body))


class Level(NamedTuple):
    """The prefixes of one length."""

    parents: Array
    relations: Array
    ends: Array
    """The prefixes that are whole bodies."""


class Trie:
    def __init__(self, bodies: Sequence[Body]) -> None:
        """`bodies` are distinct and `in_order`."""
        self.bodies = bodies
        self.levels: list[Level] = []
        places: dict[Body, int] = {(): 0}
        for length in range(max(map(len, bodies), default=0) + 1):
            prefixes = sorted({body[:length] for body in bodies if len(body) >= length})
            places |= {prefix: place for place, prefix in enumerate(prefixes)}
            columns = (
                [places[prefix[:-1]] for prefix in prefixes],
                [prefix[-1] for prefix in prefixes if prefix],
                [places[body] for body in bodies if len(body) == length],
            )
            self.levels.append(Level(*(np.array(column, np.int32) for column in columns)))


class Hidden(NamedTuple):
    """For each query, edges from its head to a tail, which its paths use in neither direction."""

    tails: Array
    relations: Array
    """[queries, relations], true only where the graph has that edge."""


def hiding(graph: KnowledgeGraph, triples: Array, hide: Hide) -> Hidden:
    heads, relations, tails = triples.T
    if hide == "pair":
        return Hidden(tails, graph.joining(heads, tails))
    return Hidden(tails, relations[:, None] == np.arange(graph.relation_count))


def _rows(prefixes: Array, query_count: int) -> Array:
    return np.ravel(prefixes[:, None] * query_count + np.arange(query_count, dtype=np.int32))


def frontiers(
    graph: KnowledgeGraph, levels: Sequence[Level], heads: Array, hidden: Hidden | None = None
) -> list[csr_array]:
    """For each level, [prefixes * queries, entities]: the paths that have come so far."""
    count = len(heads)
    starts = np.ones(count, np.float32), heads.astype(np.int32), np.arange(count + 1, dtype=np.int32)
    reached = [csr_array(starts, shape=(count, graph.size))]
    for level in levels[1:]:
        before = reached[-1][_rows(level.parents, count)]
        # Moving a row's entries to its relation's block lets one product serve every relation.
        shifts = np.repeat(level.relations * graph.size, np.diff(before.indptr[::count]))
        moved = csr_array(
            (before.data, before.indices + shifts, before.indptr), (before.shape[0], graph.matrix.shape[0])
        )
        reached.append(moved @ graph.matrix)
        if hidden is not None:
            _take_back(before, reached[-1], level.relations, heads, hidden)
    return reached


def _take_back(before: csr_array, after: csr_array, relations: Array, heads: Array, hidden: Hidden) -> None:
    """The paths that crossed an edge in this step are just those that stood at its start before it."""
    tails, onward, back = hidden.tails, hidden.relations[:, relations], hidden.relations[:, relations ^ 1]
    back = back & ~(onward & (heads == tails)[:, None])  # A loop is taken back once.
    for is_hidden, starts, ends in ((onward, heads, tails), (back, tails, heads)):
        rows = np.flatnonzero(is_hidden.T)
        crossing, sources = _entries(before, rows, starts[rows % len(heads)])
        rows = rows[crossing]
        arrived, targets = _entries(after, rows, ends[rows % len(heads)])
        after.data[targets] -= before.data[sources[arrived]]
    after.eliminate_zeros()


def _entries(matrix: csr_array, rows: Array, columns: Array) -> tuple[Array, Array]:
    """Which of these cells are stored, and where."""
    owner, places = expand(matrix.indptr, rows)
    is_wanted = matrix.indices[places] == columns[owner]
    return owner[is_wanted], places[is_wanted]


def count_paths(graph: KnowledgeGraph, trie: Trie, heads: Array, hidden: Hidden | None = None) -> csr_array:
    """[rules * queries, entities]"""
    levels = zip(frontiers(graph, trie.levels, heads, hidden), trie.levels, strict=True)
    return vstack([reached[_rows(level.ends, len(heads))] for reached, level in levels], format="csr")


def grounded(
    graph: KnowledgeGraph, trie: Trie, queries: Array, hide: Hide | None = None
) -> Iterator[tuple[Array, csr_array]]:
    """Batches of queries, sized to stay in the cache, each with its counts: [rules, queries * entities]."""
    done, counted = 0, 0
    while done < len(queries):
        size = min(4 * done, _COUNTS_PER_BATCH * done // (counted + 1)) if done else _FIRST_BATCH
        batch = queries[done : done + max(1, min(size, _PAIRS_PER_BATCH // graph.size))]
        counts = count_paths(graph, trie, batch[:, 0], hiding(graph, batch, hide) if hide else None)
        offsets = np.tile(np.arange(len(batch), dtype=np.int32) * graph.size, len(trie.bodies))
        columns = counts.indices + np.repeat(offsets, np.diff(counts.indptr))
        shape = len(trie.bodies), len(batch) * graph.size
        yield batch, csr_array((counts.data, columns, counts.indptr[:: len(batch)].copy()), shape)
        done, counted = done + len(batch), counted + counts.nnz
