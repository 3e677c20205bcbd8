"""What a sentence of a theory means, and the shape of a proof.

A fact is a rule with no conditions. A rule has at most one variable, which is always a subject:

>>> rule = Meaning((Literal(ANYONE, "red"),), (Literal(ANYONE, "like bob"),))
>>> instances([Meaning((), (Literal("anne", "red"),)), rule])[1].conclusions
(Literal(subject='anne', predicate='like bob', negated=False),)
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

ANYONE = ""
NAF = -1
"""The proof node for negation as failure. Every other node is a sentence's place."""
Atom = tuple[str, str]


class Literal(NamedTuple):
    subject: str
    predicate: str
    negated: bool = False

    @property
    def atom(self) -> Atom:
        return self.subject, self.predicate

    @property
    def opposite(self) -> "Literal":
        return Literal(self.subject, self.predicate, not self.negated)

    def about(self, entity: str) -> "Literal":
        return self if self.subject else Literal(entity, self.predicate, self.negated)


class Meaning(NamedTuple):
    conditions: tuple[Literal, ...] = ()
    conclusions: tuple[Literal, ...] = ()

    @property
    def claim(self) -> Literal | None:
        """The one thing that it asserts, if it can serve as a statement."""
        return self.conclusions[0] if len(self.conclusions) == 1 and not self.conditions else None

    def same_as(self, other: "Meaning") -> bool:
        return list(map(set, self)) == list(map(set, other))


class Instance(NamedTuple):
    """A sentence, applied to one entity."""

    sentence: int
    conditions: tuple[Literal, ...]
    conclusions: tuple[Literal, ...]


class Proof(NamedTuple):
    nodes: frozenset[int] = frozenset()
    edges: frozenset[tuple[int, int]] = frozenset()
    """From a node to the rule that uses it."""


def instances(theory: Sequence[Meaning], asked_about: Iterable[str] = ()) -> list[Instance]:
    """Each sentence for each subject, in the order of the sentences.

    A subject that only a statement names gets only the conclusions about itself, so that asking about
    it changes no other answer.
    """
    subjects = (one.subject for meaning in theory for side in meaning for one in side)
    known = dict.fromkeys(filter(None, subjects)) or {ANYONE: None}
    strangers = [subject for subject in dict.fromkeys(asked_about) if subject not in known]
    found = []
    for place, (conditions, conclusions) in enumerate(theory):
        if all(one.subject for one in (*conditions, *conclusions)):
            found.append(Instance(place, conditions, conclusions))
            continue
        general = tuple(one for one in conclusions if not one.subject)
        for entities, concluded in ((known, conclusions), (strangers, general)):
            found += [
                Instance(place, tuple(c.about(e) for c in conditions), tuple(c.about(e) for c in concluded))
                for e in entities
                if concluded
            ]
    return found
