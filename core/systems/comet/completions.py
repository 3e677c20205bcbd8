"""What COMET is asked, and what it gives."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

from hopscope.core.contract import Generation
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.graph import Novelty
from hopscope.core.systems.comet.data import find_relation
from hopscope.core.systems.comet.facts import checked_phrase

METHODS = ("greedy", "beam", "top-k")
MAX_WIDTH = 20


class Prompt(NamedTuple):
    subject: str
    relation: str

    @classmethod
    def ask(cls, subject: str, relation: str) -> Self:
        return cls(checked_phrase(subject, "the subject"), find_relation(relation))


@dataclass(frozen=True)
class Decoding:
    method: str = "beam"
    width: int = 5
    """The number of beams, or k."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"there is no decoding {self.method!r}; choose from {', '.join(METHODS)}")
        if not 1 <= self.width <= MAX_WIDTH:
            raise InputError(f"the number of completions must be from 1 to {MAX_WIDTH}, not {self.width}")

    @property
    def count(self) -> int:
        return 1 if self.method == "greedy" else self.width


GREEDY, FIVE_BEAMS = Decoding("greedy"), Decoding()


@dataclass(frozen=True)
class Completion:
    text: str
    score: float
    """The mean log probability of its tokens and the end mark."""
    probability: float
    novelty: Novelty
    tokens: tuple[tuple[str, float], ...]

    @classmethod
    def of(cls, text: str, pieces: list[str], scores: list[float], novelty: Novelty) -> Self:
        tokens = tuple(zip(pieces, map(math.exp, scores), strict=True))
        return cls(text, fmean(scores), math.exp(sum(scores)), novelty, tokens)

    @property
    def generation(self) -> Generation:
        return Generation(self.probability, self.novelty, self.tokens)
