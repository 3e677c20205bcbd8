"""A plug-in model: each choice scores one for every edge that joins it to a question concept."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph
from hopscope.core.models import Features, GraphModel, Trace, Variant, Walk


class Model(GraphModel):
    title = "Direct links"

    def read(self, graph: Graph, features: Features) -> Array:
        """[choices, edges]: 1 where the edge joins the choice to the question."""
        links = np.zeros((len(graph.concepts), len(graph.edges)))
        for column, edge in enumerate(graph.edges):
            ends = graph.nodes[edge.start], graph.nodes[edge.end]
            for row, label in enumerate(graph.concepts):
                links[row, column] = any(a.spans and label in b.choices for a, b in (ends, ends[::-1]))
        return links

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        return [self.tensor(links @ keep) for links, keep in variants]

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        links = variant.reading * variant.keep
        shares = links / links.sum(1, keepdims=True).clip(min=1)
        return Trace(shares, [[Walk((int(e),), float(row[e])) for e in row.nonzero()[0]] for row in shares])
