"""The paper's integer program, solved exactly with no solver.

Its objective is a constant plus the sum of 2p - 1 over the edges taken. So take every edge above one
half, then join what is still apart with the likeliest of the others, as Kruskal's algorithm does.

>>> decode({0, 1, 2}, {(0, 2): 0.9, (1, 2): 0.3, (0, 1): 0.1})
Decoded(edges=[(0, 2), (1, 2)], joining=[(1, 2)], is_connected=True)
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

Pair = tuple[int, int]


class Decoded(NamedTuple):
    edges: list[Pair]
    joining: list[Pair]
    """The edges taken only to connect the proof."""
    is_connected: bool
    """False where the program has no solution: two or more nodes, and no rule among them."""


def decode(nodes: Collection[int], allowed: Mapping[Pair, float]) -> Decoded:
    part = {node: node for node in nodes}
    edges, joining = [], []
    for edge in sorted(allowed, key=lambda edge: -allowed[edge]):
        first, second = part[edge[0]], part[edge[1]]
        if allowed[edge] > 0.5 or first != second:
            edges.append(edge)
            if allowed[edge] <= 0.5:
                joining.append(edge)
            part = {node: first if name == second else name for node, name in part.items()}
    return Decoded(edges, joining, len(set(part.values())) <= 1)
