"""Sequences that start alike share their first tokens, so that each is computed once.

>>> tree = Tree()
>>> tree.add([(7, 0), (8, 0)]), tree.add([(7, 0), (9, 0)])
([0, 1], [0, 2])
>>> tree.sight().astype(int).tolist()
[[1, 0, 0], [1, 1, 0], [1, 0, 1]]
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array

Step = tuple[int, int]
"""A token, and its role: subject, object or one of the relations."""
ROOT = -1
ROW_WIDTH = 64


class Tree:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.paths: list[list[int]] = []
        self._children: dict[tuple[int, Step], int] = {}

    def __len__(self) -> int:
        return len(self.steps)

    def add(self, steps: Iterable[Step], node: int = ROOT) -> list[int]:
        """Continue from a node, and give the whole path."""
        for step in steps:
            parent, node = node, self._children.setdefault((node, step), len(self))
            if node == len(self):
                self.steps.append(step)
                self.paths.append([*(self.paths[parent] if parent != ROOT else ()), node])
        return self.paths[node]

    def growth(self, steps: Sequence[Step]) -> int:
        """How many nodes `add` would make."""
        node = ROOT
        for shared, step in enumerate(steps):
            if (node, step) not in self._children:
                return len(steps) - shared
            node = self._children[node, step]
        return 0

    def sight(self, first: int = 0) -> Array:
        """For each node from `first` on, which nodes it attends to: itself and its ancestors."""
        seen = np.zeros((len(self) - first, len(self)), bool)
        for row, path in zip(seen, self.paths[first:], strict=True):
            row[path] = True
        return seen


class Example(NamedTuple):
    steps: list[Step]
    targets: list[int]
    """The object's tokens and the end mark. The last steps predict them."""
    weight: float = 1.0


@dataclass
class Row:
    tree: Tree = field(default_factory=Tree)
    examples: list[Example] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    """The node that predicts each target, example after example."""


def pack(examples: Iterable[Example], width: int = ROW_WIDTH) -> list[Row]:
    """Fill rows in order. Attention costs the square of a row's width, so rows are short."""
    rows: list[Row] = []
    for example in examples:
        if not rows or len(rows[-1].tree) + rows[-1].tree.growth(example.steps) > width:
            rows.append(Row())
        rows[-1].examples.append(example)
        rows[-1].sources += rows[-1].tree.add(example.steps)[-len(example.targets) :]
    return rows
