"""The first rules: the bodies of the paths that join a triple's ends without using its edge.

Walks from both ends meet in the middle. A body's weight is the chance that a random walk along it
lands on the tail, summed over the triples, so a rule that fans out widely earns little.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array, expand, row_starts
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, both_ways
from hopscope.core.systems.rnnlogic.path_counts import Body, Hide

WALKS_PER_QUERY, QUERIES_PER_BATCH = 400, 64


class Walks(NamedTuple):
    query: Array
    entity: Array
    code: Array
    """The relations walked, each plus 1, as the digits of one number."""
    weight: Array


class Miner:
    def __init__(self, graph: KnowledgeGraph, length: int, hide: Hide, draw: np.random.Generator) -> None:
        self.graph, self.length, self.draw, self.base = graph, length, draw, graph.relation_count + 1
        self.compared = [0, 1, 2] if hide == "edge" else [0, 2]
        edges = both_ways(graph.facts)
        self.edges = edges[np.lexsort((edges[:, 1], edges[:, 0]))]
        self.starts = row_starts(self.edges[:, 0], graph.size)

    def mine(self, queries: Array, limit: int) -> dict[Body, float]:
        """The heaviest bodies for these triples of one relation, the best first."""
        batches = np.array_split(queries, len(queries) // QUERIES_PER_BATCH + 1)
        codes, weights = _summed([_summed(list(self._paths(batch))) for batch in batches])
        best = np.argsort(-weights, kind="stable")[:limit]
        return dict(zip(map(self._body, codes[best].tolist()), weights[best].tolist(), strict=True))

    def first_steps(self, queries: Array, limit: int) -> list[Body]:
        """The empty body, and the single steps that these heads most often have.

        No path to an answer need follow them, for they may count against one: nobody is their own mother.
        """
        _, places = expand(self.starts, np.unique(queries[:, 0]))
        steps = np.unique(self.edges[places, 0] * self.base + self.edges[places, 1]) % self.base
        relations, counts = np.unique(steps[steps != queries[0, 1]], return_counts=True)
        return [(), *((step,) for step in relations[np.argsort(-counts, kind="stable")[:limit]].tolist())]

    def _paths(self, queries: Array) -> Iterator[tuple[Array, Array]]:
        numbers = np.arange(len(queries))
        ahead, behind = (
            Walks(numbers, queries[:, end], 0 * numbers, np.ones(len(numbers))) for end in (0, 2)
        )
        for length in range(1, self.length + 1):
            if length % 2:
                ahead = self._step(ahead, queries, None)
            else:
                behind = self._step(behind, queries, length // 2 - 1)
            near, far = _meetings(
                *(walks.query * self.graph.size + walks.entity for walks in (ahead, behind))
            )
            codes = ahead.code[near] * self.base ** (length // 2) + behind.code[far]
            yield codes, ahead.weight[near] * behind.weight[far]

    def _step(self, walks: Walks, queries: Array, steps_back: int | None) -> Walks:
        """Past a query's share of walks, evenly spaced edges stand for the rest."""
        degrees = self.starts[walks.entity + 1] - self.starts[walks.entity]
        share = np.maximum(WALKS_PER_QUERY // np.bincount(walks.query)[walks.query], 1)
        taken = np.minimum(degrees, share)
        bounds = np.concatenate([[0], np.cumsum(taken)])
        owner, turn = expand(bounds, np.arange(len(taken)))
        stride = degrees[owner] / taken[owner]
        offsets = (turn - bounds[owner] + self.draw.random(len(taken))[owner]) * stride
        edges = self.edges[self.starts[walks.entity[owner]] + offsets.astype(np.int64)]
        own = both_ways(queries).reshape(2, -1, 3)[:, walks.query[owner]]
        is_other = (edges != own)[..., self.compared].any(axis=2).all(axis=0)
        (start, relation, end), owner, stride = edges[is_other].T, owner[is_other], stride[is_other]
        if steps_back is None:
            code, fan = walks.code[owner] * self.base + relation + 1, self.graph.degrees(start, relation)
        else:
            code = walks.code[owner] + ((relation ^ 1) + 1) * self.base**steps_back
            fan = self.graph.degrees(end, relation ^ 1)
        return Walks(walks.query[owner], end, code, walks.weight[owner] * stride / fan)

    def _body(self, code: int) -> Body:
        return (*self._body(code // self.base), code % self.base - 1) if code else ()


def _meetings(first: Array, second: Array) -> tuple[Array, Array]:
    """Every pair of places at which the two hold the same value."""
    order = np.argsort(second)
    bounds = second[order].searchsorted(first[:, None] + np.arange(2))
    owner, places = expand(bounds.ravel(), 2 * np.arange(len(first)))
    return owner, order[places]


def _summed(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    codes, weights = map(np.concatenate, zip(*parts, strict=True))
    distinct, places = np.unique(codes, return_inverse=True)
    return distinct, np.bincount(places, weights, len(distinct))
