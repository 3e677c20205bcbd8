"""Split a sentence into words, and tell when two words are the same but for number.

>>> tokenise("Bob doesn't chase well-fed cats, does he?")
['bob', 'does', 'not', 'chase', 'well-fed', 'cats', ',', 'does', 'he']
>>> phrase(["chases", "the", "mice"]) == phrase(["chase", "a", "mouse"])
True
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from hopscope.core.language.words import ARTICLES

ENDINGS = ("", "s", "ing", "ed", "ly", "er")
UNCOUNTED = ("fish", "sheep", "deer")
_TOKEN = re.compile(r"[^\W_]+(?:(?:-|(?<=\d)[.,](?=\d)|'(?!s\b))[^\W_]+)*|'s\b|,|\.(?=\s+\w)")
_SINGULAR = re.compile(r"(?:^|\b(?:if|then) )(\w+s) (?:is|was|has|does)(?:\b|n.t)", re.IGNORECASE)
_CONTRACTIONS = [
    (re.compile(short), full)
    for short, full in (
        (r"[’‘ʼ]", "'"),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"\bi'm\b", "i am"),
        (r"\b(it|he|she|that|who)'s\b", r"\1 is"),
        (r"\bno[ -]one\b", "nobody"),
        (r"\b(mrs?|ms|dr|st)\.", r"\1"),
        (r"&", " and "),
    )
]
IRREGULAR = {
    "men": "man",
    "women": "woman",
    "children": "child",
    "people": "person",
    "mice": "mouse",
    "geese": "goose",
    "feet": "foot",
    "teeth": "tooth",
    "oxen": "ox",
    "wolves": "wolf",
    "elves": "elf",
    "dwarves": "dwarf",
    "calves": "calf",
    "knives": "knife",
    "thieves": "thief",
    "wives": "wife",
    "has": "have",
}


def tokenise(sentence: str) -> list[str]:
    text = unicodedata.normalize("NFKC", sentence).casefold()
    for short, full in _CONTRACTIONS:
        text = short.sub(full, text)
    return _TOKEN.findall(text)


def ends_in_s(word: str) -> bool:
    """Whether it looks like a plural noun, or like a verb after "she"."""
    return word in IRREGULAR or (len(word) > 3 and word[-1] == "s" and word[-2] not in "siu")


def ending(word: str) -> int:
    if ends_in_s(word):
        return 1
    return next((n for n, end in enumerate(ENDINGS) if n > 1 and word[2:].endswith(end)), 0)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Not a lemma: "bored" and "boring" must stay apart, and invented words must work."""
    single = IRREGULAR.get(word) or (word[:-1] if ends_in_s(word) else word)
    return re.sub(r"(?<=[sxzho])e$", "", re.sub(r"ie$", "y", single))


def phrase(words: Iterable[str]) -> str:
    """The name of a subject or a predicate. A last "a" is a letter, as in "switch A"."""
    *rest, last = list(words) or [""]
    if rest and rest[0] in ("with", "without"):  # Birds with wings have wings.
        rest[0] = "have"
    return " ".join(stem(word) for word in (*(w for w in rest if w not in ARTICLES), last) if word != "'s")


def singular_names(theory: Sequence[str], statements: Sequence[str] = ()) -> list[str]:
    """Both, with the -s taken off names that would pass for plurals. Their stems stay the same.

    >>> singular_names(["Waddles is a duck.", "Ducks can swim."], ["Waddles can swim."])
    ['Waddle is a duck.', 'Ducks can swim.', 'Waddle can swim.']
    """
    names = {name.casefold() for text in theory for name in _SINGULAR.findall(text)}
    names = {name for name in names if stem(name[:-1]) == stem(name)}

    def shortened(word: re.Match[str]) -> str:
        return word[0][:-1] if word[0].casefold() in names else word[0]

    return [re.sub(r"\w+", shortened, text) if names else text for text in (*theory, *statements)]


def with_s(word: str) -> str:
    """
    >>> [with_s(word) for word in ("fly", "watch", "man", "play")]
    ['flies', 'watches', 'men', 'plays']
    """
    if word in UNCOUNTED:
        return word
    for many, one in IRREGULAR.items():
        if one == word:
            return many
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
