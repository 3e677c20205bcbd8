"""Which examples share a batch, in training and after it.

>>> packed(["a", "b", "cc", "dddd"], len, 2)
[['a', 'b'], ['cc'], ['dddd']]
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
_BATCHES_SORTED_TOGETHER = 50


def plan_epochs(
    count: int, size: int, epochs: float, seed: int, lengths: Sequence[int] = ()
) -> list[list[int]]:
    """Shuffled batches of places. Given `lengths`, a batch holds like ones, which wastes less on padding."""
    plan: list[list[int]] = []
    for epoch in range(math.ceil(epochs)):
        random = np.random.default_rng([seed, epoch])
        order = random.permutation(count)
        if lengths:
            runs = np.arange(count) // (size * _BATCHES_SORTED_TOGETHER)
            order = order[np.lexsort((np.array(lengths)[order], runs))]
        plan += [order[start : start + size].tolist() for start in random.permutation(range(0, count, size))]
    return plan[: math.ceil(epochs * math.ceil(count / size))]


def packed(items: Iterable[Item], length: Callable[[Item], int], tokens: int) -> list[list[Item]]:
    """Cut items, the shortest first, into batches of about `tokens` once padded."""
    batches: list[list[Item]] = []
    for item in items:
        if not batches or len(batches[-1]) * length(item) > tokens:
            batches.append([])
        batches[-1].append(item)
    return batches


def sliced(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def by_length(lengths: Iterable[int]) -> dict[int, list[int]]:
    """The places of each length but 0. A batch of one length needs no padding."""
    places = defaultdict(list)
    for place, length in enumerate(lengths):
        if length:
            places[length].append(place)
    return places
