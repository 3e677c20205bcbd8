"""From the reader's output to answers in words."""

from collections.abc import Iterable

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.systems.srlgrn.inputs import Passage
from hopscope.core.systems.srlgrn.names import mentions, normalise
from hopscope.core.systems.srlgrn.network import ANSWER_TYPES

MAX_ANSWER_TOKENS, CANDIDATES = 30, 4
ABSENT = -40.0
"""The log-probability of an answer that no sentence spells."""
_SPANS_TRIED = 60


class Answers:
    def __init__(self, passage: Passage, types: Array, edges: Array) -> None:
        self.passage, self.types, self.edges = passage, types, edges

    def score(self, answer: str) -> float:
        """The log-probability of these words, summed over the places that spell them."""
        if answer.lower() in ANSWER_TYPES[1:]:
            return float(self.types[ANSWER_TYPES.index(answer.lower())])
        spans = [
            self.edges[first, 0] + self.edges[last, 1] for first, last in self.passage.occurrences(answer)
        ]
        return float(np.logaddexp.reduce([ABSENT, *(self.types[0] + span for span in spans)]))

    def best(self) -> list[str]:
        """The likeliest answers, less any that only lengthens or shortens a better one."""
        answers = dict.fromkeys([*self._spans(), *ANSWER_TYPES[1:]])
        return distinct_answers(sorted(answers, key=self.score, reverse=True))

    def _spans(self) -> list[str]:
        passage = self.passage
        firsts, lasts = np.nonzero(np.triu(passage.edges[:, :1] & passage.edges[:, 1]))
        is_valid = (lasts - firsts < MAX_ANSWER_TOKENS) & (passage.owners[firsts] == passage.owners[lasts])
        firsts, lasts = firsts[is_valid], lasts[is_valid]
        order = np.argsort(-self.edges[firsts, 0] - self.edges[lasts, 1], kind="stable")[:_SPANS_TRIED]
        texts = map(passage.text, firsts[order], lasts[order])
        return [text for text in texts if normalise(text) and len(text) <= MAX_CHOICE_LENGTH]


def distinct_answers(ranked: Iterable[str]) -> list[str]:
    found: list[str] = []
    for answer in ranked:
        if len(found) < CANDIDATES and not any(holds_the_other(answer, other) for other in found):
            found.append(answer)
    return found


def holds_the_other(first: str, second: str) -> bool:
    """Whether one answer is part of the other. "No" is an answer of its own, whatever span holds the word."""
    first, second = normalise(first), normalise(second)
    is_span = not {first, second} & set(ANSWER_TYPES[1:])
    return first == second or (is_span and (mentions(first, second) or mentions(second, first)))
