"""A multiple-choice question. Choices are told apart by label, since their texts may repeat.

>>> Question.ask("Where do otters live?", ["river", "desert"]).choice("B").text
'desert'
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from hopscope.core.contract.errors import InputError

LABELS = "ABCDEFGH"
MAX_QUESTION_LENGTH = 1000
MAX_CHOICE_LENGTH = 200


@dataclass(frozen=True)
class Choice:
    label: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    title: str
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """`answer` and `concept` serve analysis. No model reads them."""

    id: str
    text: str
    choices: tuple[Choice, ...]
    answer: str | None = None
    concept: str | None = None
    context: tuple[Paragraph, ...] = ()
    """Text that comes with the question, for a model that reads its answer there."""
    is_open: bool = False
    """Nobody gave it choices. They are the answers that a model found, so one is enough."""

    def __post_init__(self) -> None:
        check_question_text(self.text)
        if not self.is_open:
            _check_count(len(self.choices))
        for choice in self.choices:
            _check_text(f"choice {choice.label}", choice.text, MAX_CHOICE_LENGTH)
        if len(set(self.labels)) < len(self.choices):
            raise InputError(f"two choices share a label: {', '.join(self.labels)}")
        if self.answer is not None and self.answer not in self.labels:
            raise InputError(f"the answer {self.answer!r} is not one of {', '.join(self.labels)}")

    @classmethod
    def ask(cls, text: str, choices: Sequence[str]) -> Self:
        """A new question, its choices labelled from A."""
        _check_count(len(choices))
        labelled = tuple(Choice(label, tidy(text)) for label, text in zip(LABELS, choices, strict=False))
        return cls("asked", tidy(text), labelled)

    @property
    def labels(self) -> list[str]:
        return [choice.label for choice in self.choices]

    @property
    def model_input(self) -> list[str]:
        """All that a model may read, and so all that a cached result depends on."""
        return [self.text, *(choice.text for choice in self.choices)]

    def key(self) -> str:
        """For caches."""
        return json.dumps([*self.model_input, *([p.title, *p.sentences] for p in self.context)])

    def choice(self, label: str) -> Choice:
        return self.choices[self.labels.index(label)]


def tidy(text: str) -> str:
    r"""Text as if typed plainly: odd spaces and control characters become spaces.

    >>> tidy("sea\xa0water\x00")
    'sea water'
    """
    return re.sub(r"[\s\x00-\x1f]", " ", text).strip()


def check_question_text(text: str) -> None:
    _check_text("the question", text, MAX_QUESTION_LENGTH)


def _check_count(count: int) -> None:
    if not 2 <= count <= len(LABELS):
        raise InputError(f"a question needs 2 to {len(LABELS)} choices, not {count}")


def _check_text(name: str, text: str, limit: int) -> None:
    if not text.strip():
        raise InputError(f"{name} is empty")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {limit:,}")
