"""Every path by which rules lead from a head to a few tails, as one table.

Paths are traced back from the tails through the grounding's frontiers, so none is a dead end.
With the table, the score after any cut is a count of the rows that are left.
"""

from collections.abc import Sequence

import numpy as np

from hopscope.core.arrays import Array, expand, find_sorted
from hopscope.core.contract import Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph
from hopscope.core.systems.rnnlogic.path_counts import Trie, frontiers

MAX_PATHS = 5_000_000
NO_EDGE = -1


def edge_codes(graph: KnowledgeGraph, starts: Array, relations: Array, ends: Array) -> Array:
    """One number for a fact, whichever way it is walked."""
    heads, tails = np.where(relations & 1, ends, starts), np.where(relations & 1, starts, ends)
    return np.asarray((relations.astype(np.int64) // 2 * graph.size + heads) * graph.size + tails)


class PathTable:
    def __init__(self, graph: KnowledgeGraph, trie: Trie, head: int, tails: Sequence[int]) -> None:
        self.graph, self.trie, self.head = graph, trie, head
        self.shape = len(tails), len(trie.bodies)
        # The last level is never stepped back into.
        reached = (matrix.tocoo() for matrix in frontiers(graph, trie.levels[:-1], np.array([head])))
        self._reached = [np.sort(np.append(m.row.astype(np.int64) * graph.size + m.col, -1)) for m in reached]
        parts, first_rule = [], 0
        for length, level in enumerate(trie.levels):
            tail, rule = np.indices((len(tails), len(level.ends))).reshape(2, -1)
            origin, edges = self._trace(length, level.ends[rule], np.array(tails, np.int64)[tail])
            parts.append(((tail * len(trie.bodies) + first_rule + rule)[origin], edges))
            first_rule += len(level.ends)
        groups, edges = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(groups, kind="stable")
        self.groups: Array = groups[order]
        """Each path's cell in a table of [tails, rules]."""
        self.edges: Array = edges[order]
        """[paths, steps] of edge codes, padded with NO_EDGE."""

    def _trace(self, length: int, prefixes: Array, entities: Array) -> tuple[Array, Array]:
        """The paths that end so, and for each, which of the given ends it has."""
        graph, origin = self.graph, np.arange(len(entities))
        edges = np.full((len(entities), max(1, len(self.trie.levels) - 1)), NO_EDGE)
        if not length:
            return origin[entities == self.head], edges[entities == self.head]
        for step in reversed(range(length)):
            level = self.trie.levels[step + 1]
            relations, parents = level.relations[prefixes], level.parents[prefixes].astype(np.int64)
            if step or length == 1:
                if graph.degrees(entities, relations ^ 1).sum() > MAX_PATHS:
                    raise InputError(
                        f"there are over {MAX_PATHS:,} paths to trace for these answers, which is the limit"
                    )
                owner, places = expand(graph.matrix.indptr, (relations ^ 1) * graph.size + entities)
                starts = graph.matrix.indices[places]
                is_live = find_sorted(self._reached[step], parents[owner] * graph.size + starts)[1]
                owner, starts = owner[is_live], starts[is_live].astype(np.int64)
            else:  # What is in the first frontier came from the head.
                owner, starts = np.arange(len(entities)), np.full(len(entities), self.head)
            edges = edges[owner]
            edges[:, step] = edge_codes(graph, starts, relations[owner], entities[owner])
            origin, prefixes, entities = origin[owner], parents[owner], starts
        return origin, edges

    def counts(self, paths: Array) -> Array:
        """[tails, rules]: how many of these paths each has."""
        return np.bincount(self.groups[paths], minlength=self.shape[0] * self.shape[1]).reshape(self.shape)

    def of(self, tail: int, rule: int) -> Array:
        group = tail * self.shape[1] + rule
        return np.arange(*self.groups.searchsorted([group, group + 1]))

    def using(self, codes: Array) -> Array:
        """The paths that use any of these edges."""
        ordered, owners = self._by_edge
        bounds = ordered.searchsorted(codes[:, None] + np.arange(2))
        return np.unique(owners[expand(bounds.ravel(), 2 * np.arange(len(codes)))[1]])

    def codes_at(self, entity: int) -> Array:
        """The table's edges that touch an entity."""
        size, codes = self.graph.size, self._distinct
        return np.asarray(codes[(codes % size == entity) | (codes // size % size == entity)])

    def codes(self, path: int) -> list[int]:
        return [code for code in self.edges[path].tolist() if code != NO_EDGE]

    def triple(self, code: int) -> Triple:
        row, tail = divmod(code, self.graph.size)
        relation, head = divmod(row, self.graph.size)
        return self.graph.triple(head, 2 * relation, tail)

    @lazy
    def _by_edge(self) -> tuple[Array, Array]:
        order = np.argsort(self.edges, axis=None)
        return self.edges.ravel()[order], order // self.edges.shape[1]

    @lazy
    def _distinct(self) -> Array:
        ordered = self._by_edge[0]
        return np.asarray(ordered[np.diff(ordered, prepend=NO_EDGE) > 0])
