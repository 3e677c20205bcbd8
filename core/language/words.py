"""Words, their places and their lemmas, for grounding and for AMR alignment.

>>> [(word.text, word.lemma) for word in split_words("The otter's pups swam.")]
[('the', 'the'), ('otter', 'otter'), ('pups', 'pup'), ('swam', 'swim')]
"""

import re
from functools import lru_cache
from typing import NamedTuple

import simplemma

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
ARTICLES = frozenset({"a", "an", "the"})
NEGATION = re.compile(
    r"\b(not|no|never|cannot|nobody|nothing|none|neither|without)\b|n['’]t\b", re.IGNORECASE
)
QUESTION_WORDS = ("what", "where", "why", "how", "who", "which", "when")
_FUNCTION_WORDS = """
    about above after again against all also although always am and another any anything are aren't as
    at be because been before being below between both but by can can't cannot could couldn't did didn't
    do does doesn't doing don't done during each either else for from further get gets getting go goes
    going got had has have having he her here hers herself him himself his i if in into is isn't it its
    itself just kind likely lot may me might more most much must my myself no nor not now of off often
    on once one only onto or other others our ours out over own probably same shall she should so some
    somebody someone something sometimes somewhere sort such than that their theirs them themselves then
    there these they thing things this those though through to too type under until up upon us usually
    very was wasn't we went were weren't whether while whom whose will with won't would wouldn't you
    you'd you'll you're you've your yours yourself
"""
STOP_WORDS = ARTICLES.union(QUESTION_WORDS, _FUNCTION_WORDS.split())


class Word(NamedTuple):
    text: str
    lemma: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en").lower()


def is_known(word: str) -> bool:
    return simplemma.is_known(word, lang="en")


def split_words(text: str) -> list[Word]:
    words = []
    for match in _WORD.finditer(text):
        word = match[0].lower().replace("’", "'").removesuffix("'s")
        words.append(Word(word, lemma(word), match.start(), match.end()))
    return words
