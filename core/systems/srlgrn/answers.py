"""The reader's answer in plain terms, and its scores on questions with known answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from textwrap import wrap

import numpy as np

from hopscope.core.contract.errors import InputError
from hopscope.core.measures.statistics import Estimate, mean_estimate
from hopscope.core.systems.srlgrn.cached_model import Chosen, Outcome, Reader, Request
from hopscope.core.systems.srlgrn.data import HASH_LENGTH, id_hash
from hopscope.core.systems.srlgrn.metrics import Fact, score
from hopscope.core.systems.srlgrn.problems import Problem


@dataclass(frozen=True)
class Answer:
    answer: str
    type: str
    """`span`, `yes` or `no`."""
    probability: float
    """Among all spans, yes and no."""
    support: list[str]
    """The supporting sentences, in the order picked."""
    facts: list[Fact]
    steps: list[float]
    """Each fact's probability at its step, and last the probability of stopping."""
    paragraphs: list[str]
    """The titles chosen, in order."""
    rounds: list[dict[str, float]]
    """For each round of selection, each paragraph's probability."""


def as_answer(problem: Problem, chosen: Chosen, request: Request, outcome: Outcome) -> Answer:
    text, titles = outcome.candidates[0], [paragraph.title for paragraph in problem.paragraphs]
    lines = [request.sentences[place] for place in outcome.chains[0].sentences]
    return Answer(
        answer=text,
        type=text.lower() if text.lower() in ("yes", "no") else "span",
        probability=min(1.0, exp(outcome.scores[text])),
        support=[line.text for line in lines],
        facts=[(line.title, line.place) for line in lines],
        steps=list(outcome.chains[0].steps),
        paragraphs=[titles[place] for place in chosen.selection.chosen],
        rounds=[dict(zip(titles, shares, strict=True)) for shares in chosen.selection.rounds],
    )


def answer_all(reader: Reader, problems: Sequence[Problem]) -> list[Answer]:
    choices = reader.choose(problems)
    requests = [Request(chosen.question, chosen.sentences) for chosen in choices]
    return list(map(as_answer, problems, choices, requests, reader.run(requests)))


@dataclass
class Evaluation:
    answers: dict[str, Answer]
    scores: dict[str, dict[str, float]]
    """By question, the official measures and whether the gold paragraphs were the ones chosen."""
    skipped: int
    """The questions left out because the checkpoint was trained on them."""

    @property
    def means(self) -> dict[str, Estimate]:
        rows = list(self.scores.values())
        return {name: mean_estimate(np.array([row[name] for row in rows])) for name in rows[0]}


def evaluate_reader(reader: Reader, problems: Sequence[Problem]) -> Evaluation:
    seen = set(wrap(reader.trained_on, HASH_LENGTH))
    unseen = [problem for problem in problems if id_hash(problem) not in seen]
    if not unseen:
        raise InputError("the model was trained on all of these questions")
    if unknown := [problem.id for problem in unseen if problem.answer is None]:
        raise InputError(f"the question {unknown[0]} has no answer to score against")
    answers, scores = answer_all(reader, unseen), {}
    for problem, found in zip(unseen, answers, strict=True):
        scores[problem.id] = score(found.answer, set(found.facts), problem.answer or "", problem.support)
        scores[problem.id]["paragraphs_em"] = float(set(found.paragraphs) == {t for t, _ in problem.support})
    return Evaluation(dict(zip(scores, answers, strict=True)), scores, len(problems) - len(unseen))
