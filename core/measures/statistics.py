"""Estimates with 95% intervals, and tests."""

from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array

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
    from scipy.stats import binomtest

    low, high = binomtest(hits, count).proportion_ci(method="wilson")
    return Estimate(hits / count, float(low), float(high))


def mean_estimate(values: Array) -> Estimate:
    """The normal interval of a mean. For paired differences, pass the differences."""
    from scipy.stats import norm, sem

    mean, error = float(values.mean()), float(sem(values)) if len(values) > 1 else 0.0
    return Estimate(mean, *(mean + error * float(bound) for bound in norm.interval(1 - SIGNIFICANCE)))


def ratio_estimate(above: Array, below: Array) -> Estimate | None:
    """A ratio of paired means, by a seeded bootstrap. None if the divisor may be zero or less."""
    from scipy.stats import bootstrap

    if len(below) < 2 or mean_estimate(below).low <= 0:
        return None

    def ratio(tops: Array, bottoms: Array, axis: int = -1) -> Array:
        ratios: Array = tops.mean(axis) / np.maximum(bottoms.mean(axis), 1e-12)
        return ratios

    drawn = bootstrap(
        (above, below), ratio, n_resamples=1000, batch=100, paired=True, method="percentile", rng=0
    )
    return Estimate(float(ratio(above, below)), *map(float, drawn.confidence_interval))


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
