"""Write a meaning in English, in one of many ways, and record which words say what."""

from collections.abc import Sequence

from hopscope.core.language.words import ARTICLES
from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.cast import Cast
from hopscope.core.systems.prover.clauses import Clause, TaggedSentence
from hopscope.core.systems.prover.logic import ANYONE, Literal, Meaning
from hopscope.core.systems.prover.tokens import with_s

_AFTER_IS = ("adjective", "noun", "state")


class _Writer:
    def __init__(self, cast: Cast) -> None:
        self.terms, self.draw = cast.terms, cast.draw
        self.words: list[str] = []
        self.clauses: list[Clause] = []
        self.named: dict[str, tuple[int, ...]] = {}
        self.variable = self.draw.choices(["they", "it", "he", "she", "you", "x"], [8, 9, 2, 2, 1, 1])[0]
        self.is_introduced = False

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def say(self, *words: str) -> tuple[int, ...]:
        """The places of the words that carry meaning."""
        start = len(self.words)
        self.words += filter(None, words)
        *rest, last = range(start, len(self.words)) or [start]
        return (*(n for n in rest if self.words[n] not in (*ARTICLES, "'s")), last)

    def one_of(self, *options: str) -> str:
        self.say(*(chosen := self.draw.choice(options)).split())
        return chosen

    def kind(self, literal: Literal) -> str:
        return self.terms[literal.predicate].kind

    def record(self, literal: Literal, is_condition: bool, predicate: tuple[int, ...]) -> None:
        subject = self.named.get(literal.subject, ())
        self.clauses.append(Clause(predicate[0], is_condition, literal.negated, subject, predicate))

    def subject(self, name: str) -> bool:
        """Whether it takes a plural verb."""
        if name == ANYONE and self.variable in ("you", "x"):
            self.is_introduced = True
            return self.one_of(self.variable) == "you"
        if name == ANYONE and not self.is_introduced:
            self.is_introduced = True
            if self.variable == "it":
                self.one_of(*["something"] * 6, "anything", "a thing", "it")
            else:
                self.one_of(*["someone"] * 6, "somebody", "anyone", "a person")
            return False
        if name == ANYONE:
            return self.one_of(self.variable) == "they"
        term = self.terms[name]
        is_alone = [*self.named] == [name] and not self.is_introduced and term.kind == "one"
        if is_alone and self.chance(0.35):
            self.one_of("it", "he", "she")
        else:
            self.named[name] = self.say(*term.words)
        return term.kind == "many"

    def verb_phrase(
        self,
        literal: Literal,
        is_condition: bool,
        is_plural: bool,
        with_helper: bool = True,
        denied: bool = False,
    ) -> None:
        """The helper is "is" or "can". `denied` means that "no", as in "no bird", has said "not"."""
        kind, words = self.terms[literal.predicate]
        says_not = literal.negated and not denied
        negation, never = ("not", "never") if says_not else ("", "")
        filler = self.draw.choice(lexicon.FILLERS) if not says_not and self.chance(0.05) else ""
        if kind in _AFTER_IS:
            present = "am" if self.words[-1] == "i" else "are" if is_plural else "is"
            if with_helper and self.chance(0.04):
                self.say(self.draw.choice(lexicon.MODALS), negation, "be")
            else:
                past = "were" if is_plural else "was"
                verb = past if self.chance(0.03) else present
                self.say(verb if with_helper else "", never if self.chance(0.04) else negation)
            self.say(filler)
            if kind == "noun" and is_plural and (self.words[-2] != "they" or self.chance(0.3)):
                words = (with_s(words[0]),)
            elif kind == "noun":
                self.one_of("a", "a", "an")
        elif kind == "fixed":
            self.say(never, filler)
        elif not with_helper:
            self.say(filler)
        elif self.chance(0.35 if len(words) == 1 else 0.1):
            self.say("can" if self.chance(0.7) else self.draw.choice(lexicon.MODALS), negation, filler)
        elif says_not and words[0] == "have" and len(words) > 1 and self.chance(0.3):
            rest = words[2:] if words[1] in ARTICLES else words[1:]
            have = self.say("have" if is_plural else "has")
            self.say("no")
            return self.record(literal, is_condition, have + self.say(*rest))
        elif says_not and self.chance(0.95):
            self.say("did" if self.chance(0.03) else "do" if is_plural else "does", "not")
        else:
            self.say(never, filler)
            words = words if is_plural else (with_s(words[0]), *words[1:])
        is_person = kind == "adjective" and with_helper and self.chance(0.03)
        self.say("a" if is_person and not is_plural else "")
        self.record(literal, is_condition, self.say(*words))
        if is_person:
            self.one_of(*(["people", "things"] if is_plural else ["person", "thing"]))

    def series(self, literals: Sequence[Literal], is_condition: bool, is_plural: bool | None = None) -> None:
        """Literals joined by "and". With `is_plural`, the first one's subject has been said."""
        uses_commas, waiting = self.chance(0.5), list(literals)
        before = None
        while waiting:
            literal = waiting.pop(0)
            if before and waiting and uses_commas:
                self.say(",")
            elif before:
                self.say("," if self.chance(0.1) else "")
                self.say("but" if literal.negated and self.chance(0.3) else "and")
            goes_on = before is not None and before.subject == literal.subject and self.chance(0.55)
            if is_plural is None or (before and not goes_on):
                is_plural = self.subject(literal.subject)
            if goes_on and before and self._shares_verb(before, literal):
                said = self.say(*self.terms[literal.predicate].words[1:])
                last = self.clauses[-1]
                self.clauses.append(last._replace(anchor=said[0], predicate=(last.predicate[0], *said)))
            elif waiting and self._describes(literal, waiting[0]) and self.chance(0.5):
                self.say(*(["are"] if is_plural else ["is", "a"]))
                self.record(literal, is_condition, self.say(*self.terms[literal.predicate].words))
                (noun,) = self.terms[(literal := waiting.pop(0)).predicate].words
                self.record(literal, is_condition, self.say(with_s(noun) if is_plural else noun))
            else:
                shares_is = goes_on and before and {self.kind(before), self.kind(literal)} <= {*_AFTER_IS}
                # As in "can swim and fly".
                shares_can = goes_on and self.words[self.clauses[-1].anchor - 1] in lexicon.MODALS
                is_bare = shares_is or (shares_can and self.kind(literal) == "verb" and not literal.negated)
                self.verb_phrase(literal, is_condition, is_plural, not (is_bare and self.chance(0.85)))
            before = literal

    def _shares_verb(self, first: Literal, second: Literal) -> bool:
        """As in "has wings and a tail"."""
        one, other = (self.terms[literal.predicate].words for literal in (first, second))
        is_pair = self.kind(first) == self.kind(second) == "verb" and one[0] == other[0]
        has_objects = all(len(words) > 1 and words[1] not in lexicon.PREPOSITIONS for words in (one, other))
        return is_pair and has_objects and not (first.negated or second.negated)

    def _describes(self, first: Literal, second: Literal) -> bool:
        is_pair = (self.kind(first), self.kind(second)) == ("adjective", "noun")
        return is_pair and first.subject == second.subject and not (first.negated or second.negated)

    def fact(self, conclusions: Sequence[Literal]) -> None:
        self.variable = "they"
        first, *rest = conclusions
        if first.subject == ANYONE:
            self.is_introduced = True
            if first.negated and not rest and self.chance(0.5):
                self.one_of("nobody", "nothing")
                return self.verb_phrase(first, False, False, denied=True)
            whole = self.one_of("everyone", "everything", "everybody", "it", "it", "all things", "all people")
            self.series(conclusions, False, whole.startswith("all"))
        elif len(rest) == 1 and rest[0][1:] == first[1:] and rest[0].subject:
            self.say("both" if self.chance(0.2) else "")
            subjects = [self.say(*self.terms[first.subject].words)]
            self.say("and")
            subjects.append(self.say(*self.terms[rest[0].subject].words))
            self.verb_phrase(first, False, True)
            shared = self.clauses.pop()
            self.clauses += [shared._replace(anchor=subject[-1], subject=subject) for subject in subjects]
        elif rest and all(one.subject == first.subject for one in rest) and self.chance(0.15):
            self.series([first], False)
            self.say(".", self.draw.choice(["he", "she"]))
            self.series(rest, False, False)
        else:
            self.series(conclusions, False)

    def question(self, claim: Literal) -> None:
        kind, words = self.terms[claim.predicate]
        self.one_of(*(["is"] if kind in _AFTER_IS else ["does", "does", "can", "will", "did"]))
        self.named[claim.subject] = self.say(*self.terms[claim.subject].words)
        self.say("not" if claim.negated else "", "a" if kind == "noun" else "")
        self.record(claim, False, self.say(*words))

    def conditional(self, meaning: Meaning) -> None:
        conditions, conclusions = meaning
        if self.chance(0.08) and self.exception(conditions, "unless"):
            self.say(",")
            return self.series(conclusions, False)
        if self.chance(0.85):
            self.one_of(*["if"] * 8, "when", "whenever")
            first, *rest = conditions
            if rest and self._is_kind(first) and rest[0].subject == ANYONE and self.chance(0.5):
                self.one_of("a", "an")
                self.record(first, True, self.say(*self.terms[first.predicate].words))
                self.is_introduced, self.variable = True, self.draw.choice(["it", "they", "she"])
                self.series(rest, True, False)
            else:
                self.series(conditions, True)
            self.one_of("then", "then", "then", ", then", ",")
            return self.series(conclusions, False)
        self.series(conclusions, False)
        if not self.exception(conditions):
            self.one_of("if", "if", ", if", "when", "whenever")
            self.series(conditions, True)

    def exception(self, conditions: Sequence[Literal], *openings: str) -> bool:
        if len(conditions) != 1 or not conditions[0].negated:
            return False
        self.one_of(*openings or ("unless", ", unless"))
        self.verb_phrase(conditions[0], True, self.subject(conditions[0].subject), denied=True)
        return True

    def _is_kind(self, literal: Literal) -> bool:
        return literal.subject == ANYONE and self.kind(literal) == "noun" and not literal.negated

    def shortened(self, literal: Literal) -> bool:
        """If it can, say "with wings" for "that have wings", or "in the box" for "that are in the box"."""
        kind, words = self.terms[literal.predicate]
        if words[0] == "have" and len(words) > 1:
            self.record(literal, True, self.say("without" if literal.negated else "with", *words[1:]))
        elif (
            kind == "state"
            and not literal.negated
            and {*words[:2]} & {*lexicon.PREPOSITIONS}
            and len(words) > 2
            and words[0] not in ARTICLES
        ):
            self.record(literal, True, self.say(*words))
        else:
            return False
        return True

    def general(self, meaning: Meaning) -> None:
        """As in "All big dogs that bark are loud"."""
        conditions, conclusions = meaning
        noun = next(filter(self._is_kind, conditions), None)
        adjectives = [
            c for c in conditions if self.kind(c) == "adjective" and not c.negated and self.chance(0.85)
        ]
        rest = [one for one in conditions if one != noun and one not in adjectives]
        denied = len(conclusions) == 1 and conclusions[0].negated and self.chance(0.4)
        self.is_introduced, self.variable = True, self.draw.choice(["it", "they"])
        if noun or adjectives or self.chance(0.4):
            is_plural = self.chance(0.75)
            options = (
                [*["all", ""] * 8, "all the"]
                if is_plural
                else ["every", "every", "each", "any", "a", "a", "an"]
            )
            self.one_of(*(["no"] if denied else options))
            for place, adjective in enumerate(adjectives):
                if place:
                    self.one_of(",", ",", ",", "and", "")
                self.record(adjective, True, self.say(*self.terms[adjective.predicate].words))
            (head,) = self.terms[noun.predicate].words if noun else [self.draw.choice(["thing", "person"])]
            said = self.say(with_s(head) if is_plural else head)
            if noun:
                self.record(noun, True, said)
            if len(rest) == 1 and rest[0].negated and not denied and self.chance(0.4):
                self.variable = "they" if is_plural else "it"
                self.series(conclusions, False, is_plural)
                self.exception(rest)
                return
            if rest and self.chance(0.4) and self.shortened(rest[0]):
                rest.pop(0)
            if rest:
                self.one_of("who", "that", "that", "which")
        else:
            is_plural = False
            wholes = ["anyone who", "everyone who", "someone who", "anybody who", "everybody who", "whoever"]
            wholes += ["anything that", "everything that", "something that", "whatever"]
            self.one_of(*(["nobody who", "nothing that"] if denied else wholes))
        for place, literal in enumerate(rest):
            self.say("and" if place else "")
            shares_is = place and {self.kind(rest[place - 1]), self.kind(literal)} <= {*_AFTER_IS}
            self.verb_phrase(literal, True, is_plural, not (shares_is and self.chance(0.8)))
        if denied:
            self.verb_phrase(conclusions[0], False, is_plural, denied=True)
        else:
            self.series(conclusions, False, is_plural)


def write(meaning: Meaning, cast: Cast, may_ask: bool = False) -> TaggedSentence:
    writer, claim = _Writer(cast), meaning.claim
    if may_ask and claim and claim.subject and writer.kind(claim) != "fixed" and writer.chance(0.15):
        writer.question(claim)
    elif not meaning.conditions:
        writer.fact(meaning.conclusions)
    elif not any(one.subject for side in meaning for one in side) and writer.chance(0.55):
        writer.general(meaning)
    else:
        writer.conditional(meaning)
    return TaggedSentence(tuple(writer.words), tuple(sorted(writer.clauses)))
