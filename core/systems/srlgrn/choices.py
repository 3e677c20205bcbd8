"""The few answers that an explanation weighs against each other."""

from collections.abc import Sequence
from math import log

from hopscope.core.systems.srlgrn.cached_model import Chosen, Outcome, Reader, Request
from hopscope.core.systems.srlgrn.inputs import find_answer
from hopscope.core.systems.srlgrn.network import ANSWER_TYPES
from hopscope.core.systems.srlgrn.spans import distinct_answers

_LIKELY = log(0.01)


def choose_answers(reader: Reader, chosen: Sequence[Chosen]) -> list[list[str]]:
    """The answer, its likely rivals, and what the reader falls back on when no sentence spells the answer.

    A sure reader's own runners-up are mere noise, and a cut could only move probability among them.
    """
    whole = reader.run([Request(one.question, one.sentences) for one in chosen])
    fallbacks = reader.run(list(map(without_answer, chosen, whole)))
    return list(map(_choices, whole, fallbacks))


def without_answer(chosen: Chosen, outcome: Outcome) -> Request:
    rest = (line for line in chosen.sentences if not find_answer(outcome.candidates[0], line.text))
    return Request(chosen.question, tuple(rest))


def _choices(whole: Outcome, fallback: Outcome) -> list[str]:
    answer, *rivals = whole.candidates
    likely = [rival for rival in rivals if whole.scores[rival] > _LIKELY]
    if answer not in ANSWER_TYPES[1:]:
        likely += [text for text in fallback.candidates if fallback.scores[text] > _LIKELY]
    choices = distinct_answers([answer, *likely])
    return choices if len(choices) > 1 else [answer, rivals[0]]
