"""Set runs against each other, and a run's confidence against its accuracy."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.analysis.runs import Run
from hopscope.core.measures.statistics import Estimate, mcnemar, mean_estimate, rate_estimate

CALIBRATION_BINS = 10


@dataclass
class Comparison:
    """Ids of the answered questions that both runs cover, by which run is right."""

    both: list[str]
    only_first: list[str]
    only_second: list[str]
    neither: list[str]

    @property
    def size(self) -> int:
        return sum(map(len, vars(self).values()))

    @property
    def p_value(self) -> float:
        return mcnemar(len(self.only_first), len(self.only_second))

    @property
    def gain(self) -> Estimate:
        """The first run's accuracy minus the second's, with a paired interval."""
        counts = [len(self.only_first), len(self.only_second), len(self.both) + len(self.neither)]
        return mean_estimate(np.repeat([1.0, -1.0, 0.0], counts))


def compare(first: Run, second: Run) -> Comparison:
    cells: dict[tuple[bool, bool], list[str]] = {(a, b): [] for a in (True, False) for b in (True, False)}
    for question_id, mark in first.marks.items():
        if question_id in second.marks:
            cells[mark, second.marks[question_id]].append(question_id)
    return Comparison(*cells.values())


@dataclass
class CalibrationBin:
    ids: list[str]
    confidence: float
    accuracy: Estimate


def calibration(run: Run) -> list[CalibrationBin]:
    """Answers in bins of equal width, by the probability that the run gave them."""
    bins: dict[int, dict[str, float]] = {}
    for outcome in run.outcomes:
        if outcome.probabilities and outcome.is_right is not None:
            confidence = outcome.probabilities[outcome.question.labels.index(outcome.prediction)]
            bins.setdefault(min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1), {})[
                outcome.question.id
            ] = confidence
    return [
        CalibrationBin(
            list(members),
            sum(members.values()) / len(members),
            rate_estimate(sum(run.marks[i] for i in members), len(members)),
        )
        for _, members in sorted(bins.items())
    ]


def calibration_error(bins: list[CalibrationBin]) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy."""
    return sum(len(b.ids) * abs(b.confidence - b.accuracy.value) for b in bins) / sum(
        len(b.ids) for b in bins
    )
