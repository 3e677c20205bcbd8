"""A small fixed grammar for the checker. The model never sees what it finds.

It gives None for a sentence that it cannot be sure of.

>>> parse("Big dogs cannot fly.")
Meaning(conditions=(Literal(subject='', predicate='big', negated=False), \
Literal(subject='', predicate='dog', negated=False)), \
conclusions=(Literal(subject='', predicate='fly', negated=True),))
>>> parse("Bob is red or blue.") is None
True
"""

import re
from functools import lru_cache

from hopscope.core.language.words import ARTICLES
from hopscope.core.systems.prover import lexicon
from hopscope.core.systems.prover.logic import ANYONE, Literal, Meaning
from hopscope.core.systems.prover.tokens import UNCOUNTED, ends_in_s, phrase, stem, tokenise

Words = list[str]
_BE = {"is", "are", "am", "was", "were", "be"}
_HELPERS = {"do", "does", "did", *lexicon.MODALS}
_AUXILIARIES = {*_BE, *_HELPERS, "has", "have", "never"}
_NOBODY = {"no", "nobody", "nothing"}
_SOMEONE = {"someone", "something", "somebody", "anyone", "anything", "anybody"}
_EVERYONE = {"everyone", "everything", "everybody"}
_PRONOUNS = {"it", "he", "she", "they"}
_QUANTIFIERS = {"every", "each", "any", "a", "an"}
_RELATIVES = {"who", "that", "which"}
_VERBS = set(map(stem, lexicon.VERBS))
_GRAMMAR = {*lexicon.FUNCTION_WORDS, *lexicon.BEYOND, *_AUXILIARIES, *_EVERYONE, "them", "him"}
_GRAMMAR |= {"so", "too", "still", "being"}
_GRAMMAR -= {*lexicon.PREPOSITIONS, *lexicon.PARTICLES, *ARTICLES, "'s", "i", "you", "we", "thing", "person"}
_LONGEST_PHRASE = 5


class _Unsure(Exception):
    pass


def _require(condition: object) -> None:
    if not condition:
        raise _Unsure


def _first(words: Words, wanted: set[str], start: int = 0) -> int | None:
    return next((place for place in range(start, len(words)) if words[place] in wanted), None)


def _name(words: Words) -> str:
    _require(words and not _GRAMMAR.intersection(words) and len(phrase(words).split()) <= _LONGEST_PHRASE)
    return phrase(words)


def _is_plural(word: str) -> bool:
    return word in UNCOUNTED or (ends_in_s(word) and word not in lexicon.NAMES)


def _verb_place(words: Words) -> int | None:
    """Where the verb starts, if these words begin with a subject."""
    start = 2 if words[0] in ARTICLES else 1
    if words[0] in {*_SOMEONE, *_EVERYONE, *_PRONOUNS, "i", "you", "we"} or words[:2] == ["a", "person"]:
        return start
    if words[0] in {*_AUXILIARIES, "not", *lexicon.PREPOSITIONS}:
        return None
    if (place := _first(words, _AUXILIARIES, start)) is not None:
        _require(not any(map(ends_in_s, words[start : place - 1])))
        return place
    if ends_in_s(words[0]) and stem(words[0]) in _VERBS:
        return None
    if len(words) > start and words[start].endswith("ed"):
        return start
    for place in range(start, len(words)):
        if words[place] in {*lexicon.PREPOSITIONS, *ARTICLES}:
            break
        if ends_in_s(words[place]):
            # In "the dogs chase Bob" it is the subject that ends in -s.
            _require(stem(words[place]) in _VERBS or not set(words[place + 1 :][:1]) & set(lexicon.VERBS))
            return place
    return None


class _Parser:
    """Reads clauses in order, remembering who "it" is and which verb "and" carries on."""

    def __init__(self, is_rule: bool = False) -> None:
        self.is_rule = is_rule
        self.mentioned: list[str] = []
        self.subject: str | None = None
        self.verb, self.is_plural = "", False

    def series(self, words: Words) -> list[Literal]:
        parts = [
            part.split() for part in re.split(r"(?:^| )(?:, and|, but|and|but|,)(?: |$)", " ".join(words))
        ]
        _require(all(parts))
        return [literal for part in parts for literal in self._clause(part)]

    def about_anyone(self, words: Words) -> list[Literal]:
        """A series whose first subject has been read already."""
        end = _first(words, {",", "and", "but"})
        self.subject, self.verb = ANYONE, ""
        self.mentioned.append(ANYONE)
        return self._predicate(words[:end]) + (
            self.series(words[end + 1 + (words[end + 1 : end + 2] == ["and"]) :]) if end else []
        )

    def _clause(self, words: Words) -> list[Literal]:
        if (place := _verb_place(words)) is not None:
            kinds = self._subject(words[:place])
            return kinds + self._predicate(words[place:])
        _require(self.subject is not None)
        if words[0] in _AUXILIARIES or (len(words) > 1 and ends_in_s(words[0])) or stem(words[0]) in _VERBS:
            return self._predicate(words)
        if self.verb == "be":
            return self._predicate(["is", *words])
        _require(self.verb and (self.verb == "have" or words[0] in ARTICLES))
        return self._predicate([self.verb, *words])

    def _subject(self, words: Words) -> list[Literal]:
        kinds = []
        if words == ["x"] or (words == ["you"] and self.is_rule):
            self.subject = ANYONE
        elif words[0] in _PRONOUNS:
            _require(ANYONE in self.mentioned or len(set(self.mentioned)) < 2)
            self.subject = ANYONE if ANYONE in self.mentioned or not self.mentioned else self.mentioned[0]
        elif words[0] in {*_SOMEONE, *_EVERYONE, "a", "an"}:
            _require(ANYONE not in self.mentioned)
            self.subject, kinds = ANYONE, _kinds(words[1:])
        else:
            self.subject = _name(words)
        self.mentioned.append(self.subject)
        return kinds

    def _predicate(self, words: Words) -> list[Literal]:
        rest = list(words)

        def takes(options: set[str]) -> bool:
            return bool(rest and rest[0] in options and rest.pop(0))

        is_copular = takes(_BE)
        if not is_copular:
            takes(_HELPERS)
        negated = takes({"not", "never"})
        is_copular = is_copular or takes({"be"})
        _require(rest)
        if is_copular:
            self.verb = "be"
            if _is_kind(rest):
                kinds = _kinds([word for word in rest if word not in ARTICLES]) or _kinds(
                    [*rest[-1:], "thing"]
                )
                _require(len(kinds) == 1 or not (negated or rest[0].endswith("ing")))
                return [Literal(str(self.subject), kind.predicate, negated) for kind in kinds]
            return [Literal(str(self.subject), _name(rest), negated)]
        if stem(rest[0]) == "have" and rest[1:2] == ["no"]:
            negated = bool(rest.pop(1))
        self.verb = stem(rest[0]) if len(rest) > 1 and not negated else ""
        _require(stem(rest[0]) == "have" or _name(rest[:1]))
        _require(len(rest) == 1 or _name(rest[1:]))
        return [Literal(str(self.subject), phrase(rest), negated)]

    def _end_of_kind(self, words: Words) -> int:
        """A plural kind ends with its -s, and a singular one just before its verb's."""
        for place, word in enumerate(words):
            if word in {*_AUXILIARIES, *_RELATIVES} or (ends_in_s(word) and not self.is_plural):
                return place
            if self.is_plural and _is_plural(word):
                return place + 1
        raise _Unsure

    def _is_main_verb(self, before: str, word: str) -> bool:
        """Whether a relative clause may end between these two words."""
        is_verb = word in _AUXILIARIES or (not self.is_plural and ends_in_s(word) and stem(word) in _VERBS)
        return is_verb and before not in {"and", "but", ",", "not", *_AUXILIARIES - {"has", "have"}}

    def general(self, words: Words) -> tuple[list[Literal], list[Literal]]:
        """As in "All big dogs that bark are loud"."""
        denied = words[0] in _NOBODY
        if words[0] in {*_SOMEONE, *_EVERYONE, "nobody", "nothing"}:
            conditions, rest = [], words[1:]
        else:
            words = words[1:] if words[0] in {*_QUANTIFIERS, "all", "no"} else words
            words = words[1:] if words[:1] == ["the"] else words
            end = self._end_of_kind(words)
            conditions, rest = _kinds(words[:end]), words[end:]
        _require(rest)
        if rest[0] in _RELATIVES:
            starts = [
                place for place in range(2, len(rest)) if self._is_main_verb(*rest[place - 1 : place + 1])
            ]
            _require(len(starts) == 1)
            conditions += self.about_anyone(rest[1 : starts[0]])
            rest = rest[starts[0] :]
        conclusions = self.about_anyone(rest)
        _require(not denied or (len(conclusions) == 1 and not conclusions[0].negated))
        return conditions, [one.opposite if denied else one for one in conclusions]


def _is_kind(words: Words) -> bool:
    """As in "a big dog" or "big dogs"."""
    is_plain = not {*lexicon.PREPOSITIONS, "the"} & set(words) and ARTICLES.isdisjoint(words[1:])
    return is_plain and ((words[0] in ARTICLES and len(words) > 1) or ends_in_s(words[-1]))


def _kinds(words: Words) -> list[Literal]:
    """The conditions in "big, red dogs". Things and people are anyone."""
    names = [_name([word]) for word in words if word not in (",", "and")]
    _require(not {*lexicon.PREPOSITIONS, *ARTICLES} & set(words))
    return [
        Literal(ANYONE, name) for name in (names[:-1] if names[-1:] in (["thing"], ["person"]) else names)
    ]


def _is_plural_kind(words: Words) -> bool:
    """Whether it starts as "dogs are" or "big dogs bark" do, and not as "James is" or "Bob likes dogs"."""
    place = next((n for n, word in enumerate(words[:-1]) if _is_plural(word)), None)
    if place is None or {*_AUXILIARIES, *ARTICLES, *_SOMEONE, *_EVERYONE, *_PRONOUNS, *_NOBODY} & set(
        words[: place + 1]
    ):
        return False
    if words[place + 1] in {"are", "were", "do", "have", *_RELATIVES} or words[place] in ("things", "people"):
        return True
    if words[place + 1] in {"is", "was", "does", "has"} or ends_in_s(words[place + 1]):
        _require(place or words[1] in _AUXILIARIES or stem(words[1]) in _VERBS)
        return False
    if ends_in_s(words[place - 1]) and place:
        return False
    is_verb = words[place + 1] in {*_AUXILIARIES, *lexicon.VERBS}
    return place == 0 or (is_verb and stem(words[place]) not in _VERBS) or words[0] in lexicon.ADJECTIVES


def _main_clause(parser: _Parser, words: Words) -> tuple[list[Literal], list[Literal]]:
    _require(words)
    if words[0] in ("whoever", "whatever"):
        words = ["anyone", "who", *words[1:]]
    parser.is_plural = words[0] == "all" or _is_plural_kind(words[words[0] == "no" :])
    is_relative = words[0] in _SOMEONE and set(words[1:2]) & _RELATIVES
    if parser.is_plural or is_relative or words[0] in {*_QUANTIFIERS, *_NOBODY, *_EVERYONE}:
        return parser.general(words)
    return [], parser.series(words)


def _sentence(words: Words) -> tuple[list[Literal], list[Literal]]:
    openers = {"if", "when", "whenever"}
    parser = _Parser(not {*openers, "unless"}.isdisjoint(words))
    _require(len(words) > 1)
    if words[0] in openers:
        end = _first(words, {"then"})
        _require(end or words.count(",") == 1)
        end = end or words.index(",")
        conditions = parser.series(words[1 : end - (words[end - 1] == ",")])
        parser.subject = None
        return conditions, parser.series(words[end + 1 :])
    if end := _first(words, {*openers, "unless"}):
        conditions, conclusions = _main_clause(parser, words[: end - (words[end - 1] == ",")])
        more = parser.series(words[end + 1 :])
        _require(words[end] != "unless" or len(more) == 1)
        return conditions + [one.opposite if words[end] == "unless" else one for one in more], conclusions
    if words[0] in _BE | _HELPERS:
        return [], parser.series(_as_statement(words))
    _require(words[0] not in _SOMEONE or words[1] in _RELATIVES)
    if len(words) > 4 and words[1] == "and" and words[3] in _AUXILIARIES:
        return [], [one for name in words[0:3:2] for one in _Parser().series([name, *words[3:]])]
    return _main_clause(parser, words)


def _as_statement(words: Words) -> Words:
    """From "is the cat red", but not "is the old cat red", whose subject has no clear end."""
    end = 3 if words[1] in ARTICLES else 2
    rest = words[end:]
    _require(len(rest) == 1 or set(rest[:1]) & {"not", *ARTICLES, *lexicon.VERBS, "have"})
    return [*words[1:end], words[0], *rest]


@lru_cache(maxsize=4096)
def parse(sentence: str) -> Meaning | None:
    try:
        words = [word for word in tokenise(sentence) if word not in lexicon.FILLERS]
        sides = _sentence(re.sub(r" \. (s?he) ", r" and \1 ", " ".join(words)).split())
    except _Unsure:
        return None
    return Meaning(*(tuple(dict.fromkeys(side)) for side in sides))
