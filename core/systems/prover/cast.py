"""Invent the subjects and predicates of a generated theory."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.tokens import ends_in_s, phrase, with_s


class Term(NamedTuple):
    """The words of a subject (`one` or `many`), or of a predicate.

    A predicate is an `adjective`, a `noun`, a `state` such as "in the box", a `verb` phrase, or one that
    is `fixed` because it is in the past.
    """

    kind: str
    words: tuple[str, ...]


class Cast:
    """Subjects and predicates, by name. Half of their words are invented."""

    def __init__(self, draw: random.Random, other_words: Sequence[str] = ()) -> None:
        self.draw, self.other_words = draw, other_words
        self.terms: dict[str, Term] = {}

    def subject(self) -> str:
        noun, choose = self._word(lexicon.NOUNS), self.draw.choice
        return self._add(
            (30, lambda: Term("one", (self._name(),))),
            (30, lambda: Term("one", ("the", noun))),
            (14, lambda: Term("one", ("the", self._modifier(), noun))),
            (2, lambda: Term("one", ("the", self._modifier(), self._modifier(), noun))),
            (4, lambda: Term("one", (noun,))),
            (3, lambda: Term("one", (self._modifier(), noun))),
            (1, lambda: Term("one", (*choose([("the",), ()]), noun, choose([self._invented(), "a"])))),
            (1, lambda: Term("one", ("the", noun, "of", "the", self._word(lexicon.NOUNS)))),
            (4, lambda: Term("one", (self._name(), self._word(lexicon.NAMES)))),
            (2, lambda: Term("one", (self._word(lexicon.NAMES), "'s", noun))),
            (2, lambda: Term("many", ("the", with_s(noun)))),
            (1, lambda: Term("many", (choose(["i", "we"]),))),
        )

    def listener(self) -> str:
        """Only for facts. In a rule, "you" is anyone."""
        return self._add((1, lambda: Term("many", ("you",))))

    def kind(self) -> str:
        return self._add((1, lambda: Term("noun", (self._word(lexicon.NOUNS, "er"),))))

    def predicate(self) -> str:
        choose, thing = self.draw.choice, self._object
        adjective = self._word(lexicon.ADJECTIVES, "ed", "ing", "y", "ly", "ous", "er")
        noun, verb = self._word(lexicon.NOUNS, "er"), self._word(lexicon.VERBS)
        link = choose(lexicon.PREPOSITIONS)
        return self._add(
            (34, lambda: Term("adjective", (adjective,))),
            (18, lambda: Term("noun", (noun,))),
            (22, lambda: Term("verb", (verb, *thing()))),
            (8, lambda: Term("verb", (verb,))),
            (7, lambda: Term("verb", ("have", *thing()))),
            (5, lambda: Term("verb", (verb, link, *thing()))),
            (1, lambda: Term("verb", (verb, *thing(), link, *thing()))),
            (1, lambda: Term("verb", (verb, self._invented() + "ly"))),
            (2, lambda: Term("fixed", (verb.removesuffix("e") + "ed", *choose([(), thing()])))),
            (1, lambda: Term("fixed", (verb, choose(["the", "a"]), noun))),
            (1, lambda: Term("verb", (verb, adjective))),
            (1, lambda: Term("verb", (verb, choose(lexicon.PARTICLES)))),
            (1, lambda: Term("verb", (self._word(lexicon.VERBS), "to", verb, *choose([(), thing()])))),
            (1, lambda: Term("state", (adjective, "to", verb, *choose([(), thing()])))),
            (1, lambda: Term("state", (self._invented(), *choose([(), (with_s(noun),)]), adjective))),
            (1, lambda: Term("state", ("the", noun))),
            (1, lambda: Term("state", (self._name(), "'s", noun))),
            (1, lambda: Term("verb", (verb, self._name(), "'s", noun))),
            (3, lambda: Term("state", (adjective, link, *thing()))),
            (2, lambda: Term("state", (link, *thing()))),
            (2, lambda: Term("state", (choose(lexicon.PARTICLES),))),
            (2, lambda: Term("state", (verb.removesuffix("e") + "ing", *choose([(), thing()])))),
            (1, lambda: Term("state", (choose(["a", "the"]), noun, link, *thing()))),
        )

    def like(self, predicate: str) -> str:
        """Another object for the same verb, or else any predicate."""
        kind, words = self.terms[predicate]
        if kind != "verb" or len(words) == 1:
            return self.predicate()
        return self._add((1, lambda: Term(kind, (words[0], *self._object()))))

    def _add(self, *options: tuple[int, Callable[[], Term]]) -> str:
        weights, makers = zip(*options, strict=True)
        term = self.draw.choices(makers, weights)[0]()
        self.terms.setdefault(name := phrase(term.words), term)
        return name

    def _object(self) -> tuple[str, ...]:
        noun, article = self._word(lexicon.NOUNS), self.draw.choice(["the", "the", "the", "a", "an"])
        word = self._modifier()
        modifier = (word,) if self.draw.random() < 0.25 else ()
        forms = [(article, *modifier, noun), (*modifier, with_s(noun)), (*modifier, noun), (self._name(),)]
        return self.draw.choices(forms, [6, 2, 1, 2])[0]

    def _name(self) -> str:
        return self._word(lexicon.NAMES, "es", "er", "y")

    def _modifier(self) -> str:
        return self._word(self.draw.choice([lexicon.ADJECTIVES, lexicon.NOUNS]), "ed", "ing")

    def _word(self, known: Sequence[str], *endings: str) -> str:
        luck = self.draw.random()
        if luck < 0.45:
            return self.draw.choice(known)
        if luck < 0.6 and self.other_words and not ends_in_s(word := self.draw.choice(self.other_words)):
            return word
        return self._invented() + (self.draw.choice(endings) if endings and luck > 0.88 else "")

    def _invented(self) -> str:
        return "".join(map(self.draw.choice, ("bdfgklmpvz", "aeiou", "lmnrv", "aiou", "bkmnpt")))
