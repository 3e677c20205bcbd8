"""The reader's answer in plain terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from hopscope.core.systems.srlgrn.cached_model import Chosen, Outcome, Reader, Request
from hopscope.core.systems.srlgrn.problems import Fact, Problem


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
