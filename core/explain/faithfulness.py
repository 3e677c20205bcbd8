"""Does attention point at the edges that the answer rests on?

For each question, the edges of the predicted choice's graph are ranked by attention, by effect
and at random. *Deletion* cuts the top k; *insertion* keeps only the top k. Both rerun the model
and record the predicted choice's probability. Ranking by effect is the ceiling for one cut, not a
result; several cuts together can beat it, where parallel paths hide each other.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import NO_EDITS, Question, Scorer
from hopscope.core.contract.errors import InputError
from hopscope.core.explain.case import DECIMALS, Case
from hopscope.core.measures.statistics import Estimate, mean_estimate, rank_correlation, ratio_estimate
from hopscope.core.models.scores import best
from hopscope.core.runtime.cache import Shelf

SIZES = (0, 1, 2, 3, 5, 10, 20)
ORDERS = ("attention", "effect", "random")
HEADLINE_SIZE = 3
RANDOM_DRAWS = 5


@dataclass
class Faithfulness:
    ids: list[str]
    """The questions measured: those whose predicted choice has at least one edge."""
    deletion: dict[str, Array]
    insertion: dict[str, Array]
    """By order: [questions, sizes]."""
    correlations: Array
    size_correlations: Array
    """For each question, Spearman's correlation of attention with effect, and with its size; or NaN."""

    def falls(self, order: str) -> Array:
        """How far each question's probability falls when the order's top three edges are cut."""
        falls: Array = self.deletion[order][:, 0] - self.deletion[order][:, SIZES.index(HEADLINE_SIZE)]
        return falls

    @property
    def ratio(self) -> Estimate | None:
        return ratio_estimate(self.falls("attention"), self.falls("random"))

    @property
    def correlation(self) -> Estimate | None:
        return _mean_where_defined(self.correlations)

    @property
    def size_correlation(self) -> Estimate | None:
        return _mean_where_defined(self.size_correlations)


def _mean_where_defined(values: Array) -> Estimate | None:
    defined = values[~np.isnan(values)]
    return mean_estimate(defined) if len(defined) else None


def headline(measured: Faithfulness) -> list[str]:
    if not measured.ids:
        return ["No predicted choice has an edge to cut."]
    by_attention, by_effect, at_random = (100 * measured.falls(order).mean() for order in ORDERS)
    ratio = measured.ratio
    times = "Random cuts do too little for a ratio to be stable."
    if ratio:
        times = f"That is {ratio.value:.1f} times as much (95% interval {ratio.low:.1f} to {ratio.high:.1f})."
    return [
        "Cutting the top three edges by attention lowers the predicted choice's probability by "
        f"{by_attention:.1f} "
        f"points on average; three random edges, by {at_random:.1f}.",
        times,
        f"Ranking by each edge's own effect, which knows the answer, gives {by_effect:.1f} points.",
    ]


def correlation_sentence(measured: Faithfulness) -> str:
    signed, size = measured.correlation, measured.size_correlation
    if not signed or not size:
        return "Attention or effect is constant, so they have no rank correlation."
    return (
        f"Over all edges, the mean rank correlation of attention with effect is {signed.value:.2f} "
        f"(95% interval {signed.low:.2f} to {signed.high:.2f}), and with the effect's size {size.value:.2f}."
    )


def _shelf(scorer: Scorer) -> Shelf:
    return Shelf("faithfulness", scorer.version, __name__)


def count_measured(scorer: Scorer, questions: Sequence[Question]) -> int:
    found = _shelf(scorer).find(map(Question.key, questions))
    return sum(question.key() in found for question in questions)


def measure_faithfulness(scorer: Scorer, questions: Sequence[Question]) -> Faithfulness:
    if not scorer.offers.attention:
        raise InputError(f"{scorer.title} has no attention to test")

    def compute(batch: Sequence[Question]) -> list[dict[str, Any] | None]:
        return [_measure(case) for case in Case.open_many(scorer, batch, [NO_EDITS] * len(batch))]

    results = _shelf(scorer).get_json(questions, Question.key, compute, "Cutting edges and scoring again", 16)
    measured = [result for result in results if result]
    curves = np.array([result["curves"] for result in measured]).reshape(-1, 2, len(ORDERS), len(SIZES))
    return Faithfulness(
        ids=[question.id for question, result in zip(questions, results, strict=True) if result],
        deletion={order: curves[:, 0, place] for place, order in enumerate(ORDERS)},
        insertion={order: curves[:, 1, place] for place, order in enumerate(ORDERS)},
        correlations=np.array([result["correlation"] for result in measured], float),
        size_correlations=np.array([result["size_correlation"] for result in measured], float),
    )


def _measure(case: Case) -> dict[str, Any] | None:
    (whole,) = case.probabilities([()])
    choice = best(whole)
    draw = np.random.default_rng(zlib.crc32(case.question.key().encode()))
    # Shuffled first, so that ties in a ranking fall at random.
    edges = draw.permutation(case.edges_of(case.question.labels[choice]))
    if not len(edges) or case.trace is None:
        return None
    attention = case.trace.attention[choice, edges]
    effects = (whole[choice] - case.probabilities([(edge,) for edge in edges.tolist()])[:, choice]).round(
        DECIMALS
    )
    ranked = [edges[np.argsort(-values, kind="stable")] for values in (attention, effects)]
    orders = [order.tolist() for order in (*ranked, *(draw.permutation(edges) for _ in range(RANDOM_DRAWS)))]
    cuts = [order[:size] for order in orders for size in SIZES] + [
        order[size:] for order in orders for size in SIZES
    ]
    curves = case.probabilities(cuts)[:, choice].reshape(2, len(orders), len(SIZES))
    curves = np.concatenate([curves[:, :2], curves[:, 2:].mean(1, keepdims=True)], 1)
    return {
        "curves": curves.round(DECIMALS).tolist(),
        "correlation": rank_correlation(attention, effects),
        "size_correlation": rank_correlation(attention, np.abs(effects)),
    }
