"""Ragged-array steps that the graph code shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def row_starts(sorted_rows: Array, row_count: int) -> Array:
    """Where each row's entries begin, as in a CSR matrix.

    >>> row_starts(np.array([0, 0, 2]), 3).tolist()
    [0, 2, 2, 3]
    """
    return np.concatenate([[0], np.cumsum(np.bincount(sorted_rows, minlength=row_count))])


def expand(starts: Array, rows: Array) -> tuple[Array, Array]:
    """Every entry of the given rows: which of `rows` it belongs to, and its position.

    >>> [part.tolist() for part in expand(np.array([0, 2, 2, 3]), np.array([2, 0]))]
    [[0, 1, 1], [2, 0, 1]]
    """
    first = starts[rows]
    counts = starts[rows + 1] - first
    owner = np.repeat(np.arange(len(rows)), counts)
    return owner, np.arange(len(owner)) + (first - np.cumsum(counts) + counts)[owner]


def rank_in_group(sorted_groups: Array) -> Array:
    """Each entry's place among its equals.

    >>> rank_in_group(np.array([4, 4, 7])).tolist()
    [0, 1, 0]
    """
    return np.arange(len(sorted_groups)) - np.searchsorted(sorted_groups, sorted_groups)


def distinct(codes: Array) -> tuple[Array, Array]:
    """The sorted distinct values of small whole numbers, and each one's place among them. It never sorts.

    >>> [part.tolist() for part in distinct(np.array([7, 2, 7]))]
    [[2, 7], [1, 0, 1]]
    """
    is_used = np.zeros(codes.max(initial=0) + 1, bool)
    is_used[codes] = True
    values = np.flatnonzero(is_used)
    places = np.empty(len(is_used), np.int64)
    places[values] = np.arange(len(values))
    return values, places[codes]


def examples_of(places: Array, count: int) -> Array:
    """For each distinct value, one entry that has it."""
    entries = np.empty(count, np.int64)
    entries[places] = np.arange(len(places))
    return entries


def find_sorted(sorted_values: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted value stands, and whether it is really there. `sorted_values` is not empty.

    >>> [part.tolist() for part in find_sorted(np.array([3, 8]), np.array([8, 9]))]
    [[1, 1], [True, False]]
    """
    places = np.minimum(sorted_values.searchsorted(wanted), len(sorted_values) - 1)
    return places, sorted_values[places] == wanted
