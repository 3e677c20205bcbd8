"""The words and names by which two pieces of text can be matched.

>>> sorted(names_in("by the young Marie Curie in 1898"))
['1898', 'marie curie']
>>> phrase("by the young Marie Curie"), subject("Black Sea (film)")
('young marie curie', 'black sea')
"""

import re
import string
from itertools import dropwhile, groupby

from hopscope.core.language.words import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_PUNCTUATION = str.maketrans("", "", string.punctuation)
_WORD_OR_MARK = re.compile(r"[^\W_]+|[,;:()\"“”?]")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stems_in(text: str) -> set[str]:
    return {word[:6].removesuffix("s") for word in words_in(text) if word not in STOP_WORDS}


def phrase(text: str) -> str:
    """Without case, punctuation and leading function words. Empty for a pronoun."""
    return " ".join(dropwhile(STOP_WORDS.__contains__, words_in(text)))


def subject(title: str) -> str:
    """What running text calls the topic of a title."""
    return phrase(re.sub(r"\s*\(.*\)$|,.*", "", title))


def names_in(text: str) -> set[str]:
    """Each run of capitalised words and numbers."""
    runs = groupby(_WORD_OR_MARK.findall(text), lambda word: word[0].isupper() or word[0].isdigit())
    return {name for is_name, run in runs if is_name and len(name := phrase(" ".join(run))) > 2}


def mentions(text: str, wanted: str) -> bool:
    """Both are lower-case words with single spaces."""
    return bool(wanted) and f" {wanted} " in f" {text} "


def normalise(answer: str) -> str:
    """As HotpotQA compares answers.

    >>> normalise("The Cat.")
    'cat'
    """
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", answer.lower().translate(_PUNCTUATION)).split())
