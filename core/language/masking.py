"""Mask offensive words in what people see. The models still read them.

>>> mask("scunthorpe has no bull_shit")
'scunthorpe has no bull_s•••'
"""

import codecs
import re
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from hopscope.core.runtime.files import ASSETS

MASK = "•"
revealed: ContextVar[bool] = ContextVar("revealed", default=False)

_LINES = (ASSETS / "masked-words.txt").read_text(encoding="utf-8").splitlines()
_WORDS = (codecs.decode(line, "rot13").replace("*", "[a-z]*") for line in _LINES if not line.startswith("#"))
_OFFENSIVE = re.compile("|".join(_WORDS), re.IGNORECASE)
_LONGEST_LABEL = 200
_WORD, _LONGEST_WORD = re.compile("[A-Za-z]{3,}"), 40


def is_offensive(text: str) -> bool:
    return any(_masked(word) != word for word in set(_WORD.findall(text)))


@lru_cache(maxsize=50_000)
def _masked(word: str) -> str:
    return (
        word[0] + MASK * (len(word) - 1)
        if len(word) <= _LONGEST_WORD and _OFFENSIVE.fullmatch(word)
        else word
    )


def mask(text: str) -> str:
    """The length is kept, so that places in the text stay true."""
    if revealed.get():
        return text
    return (_mask_label if len(text) <= _LONGEST_LABEL else _mask_text)(text)


def _mask_text(text: str) -> str:
    return _WORD.sub(lambda word: _masked(word[0]), text) if is_offensive(text) else text


# A page repeats a few hundred labels a few thousand times.
_mask_label = lru_cache(maxsize=20_000)(_mask_text)


def mask_all(value: Any) -> Any:
    """Mask every text in nested dicts and lists, keys included."""
    if isinstance(value, dict):
        return {mask_all(key): mask_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_all(item) for item in value]
    return mask(value) if isinstance(value, str) else value
