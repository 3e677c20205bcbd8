"""Estimates with 95% intervals, and tests."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array

Z = NormalDist().inv_cdf(0.975)
SIGNIFICANCE = 0.05


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def rate_estimate(hits: int, count: int) -> Estimate:
    """Wilson's score interval.

    >>> [round(bound, 3) for bound in rate_estimate(8, 10)]
    [0.8, 0.49, 0.943]
    """
    rate, spread = hits / count, Z * Z / count
    centre = (rate + spread / 2) / (1 + spread)
    half = (rate * (1 - rate) * spread + spread**2 / 4) ** 0.5 / (1 + spread)
    return Estimate(rate, min(rate, max(0.0, centre - half)), max(rate, min(1.0, centre + half)))


def mean_estimate(values: Array) -> Estimate:
    """The normal interval of a mean. For paired differences, pass the differences."""
    mean, half = float(values.mean()), float(Z * values.std() / max(len(values) - 1, 1) ** 0.5)
    return Estimate(mean, mean - half, mean + half)


def ratio_estimate(above: Array, below: Array) -> Estimate | None:
    """A ratio of paired means, by a seeded bootstrap. None if the divisor may be zero or less."""
    if len(below) < 2:
        return None
    draw = np.random.default_rng(0)
    samples = (draw.integers(len(below), size=len(below)) for _ in range(1000))
    tops, bottoms = np.array([(above[rows].mean(), below[rows].mean()) for rows in samples]).T
    if np.percentile(bottoms, 2.5) <= 0:
        return None
    low, high = np.percentile(
        np.where(bottoms > 0, tops / np.maximum(bottoms, 1e-12), np.inf), [2.5, 97.5], method="nearest"
    )
    return Estimate(float(above.mean() / below.mean()), float(low), float(high))


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the questions that just one of two runs gets right.

    >>> round(mcnemar(1, 9), 4)
    0.0215
    """
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def rank_correlation(first: Array, second: Array) -> float | None:
    """Spearman's, or None where a side is constant."""
    from scipy.stats import spearmanr

    return float(spearmanr(first, second).statistic) if np.ptp(first) and np.ptp(second) else None


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def rate_text(rate: Estimate) -> str:
    return f"{rate.value:.1%} (95% interval {rate.low:.1%} to {rate.high:.1%})"
