"""A theory with its statements: what every encoder reads."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.systems.prover.logic import Proof
from hopscope.core.systems.prover.pasted import split_theory
from hopscope.core.systems.prover.tokens import tokenise

MAX_SENTENCES = 60
MAX_WORDS, MAX_SENTENCE_CHARACTERS = 60, 400
MAX_CHARACTERS = 20_000


class Query(NamedTuple):
    """A statement, with its gold labels if it has any."""

    statement: str
    answer: bool | None = None
    proofs: tuple[Proof, ...] = ()
    depth: int = 0


@dataclass(frozen=True)
class Problem:
    id: str
    sentences: tuple[str, ...]
    queries: tuple[Query, ...]
    rules: frozenset[int] = frozenset()
    """Which sentences are rules. It is a label: no encoder reads it."""

    @classmethod
    def ask(cls, theory: str, statement: str) -> Self:
        """From text as people type it. Facts and rules need no marks."""
        if len(theory) > MAX_CHARACTERS:
            raise InputError(f"the theory has {len(theory):,} characters; the limit is {MAX_CHARACTERS:,}")
        sentences = split_theory(theory)
        if not sentences:
            raise InputError("the theory is empty; write a fact or a rule on each line")
        if len(sentences) > MAX_SENTENCES:
            raise InputError(f"the theory has {len(sentences):,} sentences; the limit is {MAX_SENTENCES}")
        for number, sentence in enumerate(sentences, 1):
            _check_length(f"sentence {number}", sentence)
        return cls("asked", sentences, (Query(checked_statement(statement)),))


def checked_statement(statement: str) -> str:
    if not any(map(str.isalnum, statement)):
        raise InputError("the statement is empty")
    _check_length("the statement", statement)
    return tidy(statement)


def _check_length(name: str, sentence: str) -> None:
    if len(sentence) > MAX_SENTENCE_CHARACTERS or len(tokenise(sentence)) > MAX_WORDS:
        raise InputError(
            f"{name} is too long; the limit is {MAX_WORDS} words and {MAX_SENTENCE_CHARACTERS} characters"
        )
