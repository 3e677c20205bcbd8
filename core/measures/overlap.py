"""Precision, recall and F1.

>>> found = overlap("ab", "bcde")
>>> found.precision, found.recall, round(found.f1, 3)
(0.5, 0.25, 0.333)
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Overlap(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def overlap(found: Iterable[Hashable], gold: Iterable[Hashable]) -> Overlap:
    """Repeats count. Where a side is empty, both measures are 0."""
    ours, theirs = Counter(found), Counter(gold)
    shared = (ours & theirs).total()
    return Overlap(shared / (ours.total() or 1), shared / (theirs.total() or 1))
