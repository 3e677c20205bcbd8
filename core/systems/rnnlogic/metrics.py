"""Filtered ranks, with ties taken in expectation.

Two entities tied first:

>>> expected_measures(np.array([0]), np.array([2]))[0].tolist()
[0.75, 0.5, 1.0, 1.0, 1.5]
"""

import numpy as np

from hopscope.core.arrays import Array

MEASURES = ("mrr", "hits@1", "hits@3", "hits@10", "mean_rank")


def expected_measures(above: Array, tied: Array) -> Array:
    """[queries, MEASURES], where the rank is equally likely to be any of `above + 1` to `above + tied`."""
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, (above + tied).max() + 1))])
    hits = (np.clip(cutoff - above, 0, tied) / tied for cutoff in (1, 3, 10))
    return np.stack(
        [(harmonic[above + tied] - harmonic[above]) / tied, *hits, above + (tied + 1) / 2], axis=1
    )


def place(scores: Array, is_reached: Array, answer: int, known: Array) -> tuple[int, int]:
    """How many candidates beat the answer, and how many share its place. Unreached, it could be anywhere."""
    if not is_reached[answer]:
        return 0, len(scores)
    is_rival = is_reached.copy()
    is_rival[known] = False
    is_rival[answer] = False
    rivals = scores[is_rival]
    return int((rivals > scores[answer]).sum()), int((rivals == scores[answer]).sum()) + 1
