"""Keep the pairs that suggestions are measured on out of COMET's training data.

Phrases match whatever their articles, prepositions, endings and word order.

>>> gist("in the Kitchen cabinets") == gist("kitchen_cabinet")
True
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from hopscope.core.contract import Question
from hopscope.core.language.words import STOP_WORDS, lemma, split_words
from hopscope.core.systems.comet.facts import Fact

Gist = frozenset[str]
Pair = frozenset[Gist]


@lru_cache(maxsize=100_000)
def gist(text: str) -> Gist:
    words = split_words(text)
    content = [word for word in words if word.text not in STOP_WORDS] or words
    return frozenset(_stem(lemma(word.lemma)) for word in content)


def _stem(word: str) -> str:
    """The tuples have "shop" and "person" for "shopping" and "people", which the lemmatiser leaves."""
    word = "person" if word == "people" else word
    stem = word.removesuffix("ing") if len(word) > 5 else word
    stem = stem.removesuffix("e") if len(stem) > 3 else stem
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


def pair(first: str, second: str) -> Pair:
    return frozenset({gist(first), gist(second)})


def question_pairs(questions: Iterable[Question]) -> set[Pair]:
    """The question concept with every choice, right or wrong, and with every run of a choice's words."""
    return {
        pair(question.concept, part)
        for question in questions
        if question.concept
        for choice in question.choices
        for part in _runs([word.text for word in split_words(choice.text)])
    }


def _runs(words: list[str]) -> list[str]:
    return [" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)]


def without_pairs(facts: Sequence[Fact], questions: Iterable[Question]) -> list[Fact]:
    withheld = question_pairs(questions)
    return [fact for fact in facts if pair(fact.subject, fact.object) not in withheld]
