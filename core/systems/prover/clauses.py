"""A sentence's words, and which of them say what. The generator writes these; the reader predicts them.

>>> TaggedSentence(("bob", "is", "not", "red"), (Clause(3, False, True, (0,), (3,)),)).meaning.claim
Literal(subject='bob', predicate='red', negated=True)
"""

from typing import NamedTuple

from hopscope.core.systems.prover.logic import Literal, Meaning
from hopscope.core.systems.prover.tokens import phrase


class Clause(NamedTuple):
    """A literal, as places among a sentence's words. The variable has no words."""

    anchor: int
    is_condition: bool
    negated: bool
    subject: tuple[int, ...]
    predicate: tuple[int, ...]


class TaggedSentence(NamedTuple):
    words: tuple[str, ...]
    clauses: tuple[Clause, ...]

    @property
    def text(self) -> str:
        return (
            " ".join(self.words).replace(" ,", ",").replace(" .", ".").replace(" 's", "'s").capitalize() + "."
        )

    def literal(self, clause: Clause) -> Literal:
        subject, predicate = ([self.words[n] for n in part] for part in (clause.subject, clause.predicate))
        return Literal(phrase(subject), phrase(predicate), clause.negated)

    @property
    def meaning(self) -> Meaning:
        conditions, conclusions = (
            tuple(dict.fromkeys(self.literal(one) for one in self.clauses if one.is_condition == side))
            for side in (True, False)
        )
        return Meaning(conditions, conclusions)
