"""The choice that a language model's reply states. Where it states none or several, nothing is guessed.

>>> from hopscope.core.contract import Choice
>>> choices = (Choice("A", "desert"), Choice("B", "river"))
>>> [stated_label(reply, choices) for reply in ("The answer is (B).", "B, I think.", "A river.", "A or B")]
[['B'], ['B'], [], []]
"""

import re
from typing import Any
from unicodedata import normalize

from hopscope.core.data.answers import READERS, Choices, by_label, by_text

_THOUGHT = re.compile(r"(?s)^.*</think>|<think>.*")
_MARKUP = re.compile(r"\\(?:text(?:bf)?|math(?:rm|bf))|[*`${}\"“”]|\\[()\[\]]")
_STATEMENT = re.compile(
    r"(?i)(?:(?<!wrong )(?<!incorrect )\banswer|\b(?:correct|best|right|final) (?:choice|option))"
    r"(?: to (?:the|this|your) question)?(?:(?: is| would be| should be| must be|>) ?:?| ?[:=])\s*"
    r"|\\boxed|\bI(?: would|'d|'ll)? (?:choose|pick|go with) "
)
_WORD = r"(?i:(?:option|choice|letter) )?"
_LEADING = re.compile(
    rf"{_WORD}(?:[(\[]([A-Ha-h1-8])[)\]]|([A-H])\b(?![-'’]\w|\.\w)|([a-h1-8])(?=\)|\.?\s*$))"
)
_SEVERAL = re.compile(r"[.)]?\s*(?:,|/|&|,? ?(?:or|and)\b)\s*\(?[A-H]\b(?! [a-z])")
_VERDICT = re.compile(r"\(?\b([A-H])\)? is (?:the )?(?:correct|right|best)\b")
_DENIAL = re.compile(r"(?i)\b(?:not|no|wrong|incorrect)\b|n['’]t\b")
_LAST_WORDS = 4000


def stated_label(cell: Any, choices: Choices) -> list[str]:
    if (exact := by_label(cell, choices)) or not isinstance(cell, str) or by_text(cell, choices):
        return exact
    reply, is_statement = _conclusion(cell)
    if _text_of(reply, choices):
        return []
    if lead := _LEADING.match(reply):
        rest = reply[lead.end() :]
        named = by_label(lead[lead.lastindex or 0], choices)
        line = rest.partition("\n")[0]
        has_own_text = bool(set(named) & set(_text_of(line.lstrip(" .):-–"), choices)))
        is_word = lead[0] == "A" and re.match(r" (?!because|since|as\b)\w", rest) and not has_own_text
        is_list = not is_statement and re.search(r"\n\s*\(?[A-H][.)]", rest)
        if _SEVERAL.match(rest) or is_list or re.match(r"\)? (?:is not|isn|is (?:wrong|incorrect))", rest):
            return _sole(_VERDICT.findall(reply), choices)
        if not is_word:
            return named
    bracketed = [] if _DENIAL.search(reply) else re.findall(r"\(([A-H])\)", reply)
    return _sole(_VERDICT.findall(reply) or bracketed, choices)


def stated_text(cell: Any, choices: Choices) -> list[str]:
    exact = by_text(cell, choices)
    return _text_of(_conclusion(cell)[0], choices) if not exact and isinstance(cell, str) else exact


FREE_TEXT_READERS = READERS | {"labels": stated_label, "texts": stated_text}


def _conclusion(reply: str) -> tuple[str, bool]:
    """What follows the last "the answer is", or else the whole reply."""
    *before, last = _STATEMENT.split(_MARKUP.sub("", _THOUGHT.sub("", normalize("NFKC", reply))))
    return last.strip()[:_LAST_WORDS], bool(before)


def _text_of(reply: str, choices: Choices) -> list[str]:
    words = re.split(r"[.!]\s|\n|<", reply, maxsplit=1)[0].strip(" .!'")
    if by_label(words, choices):
        return []
    return by_text(words, choices) or by_text(re.sub(r"(?i)^(?:an?|the) ", "", words), choices)


def _sole(letters: list[str], choices: Choices) -> list[str]:
    return by_label(letters[0], choices) if len(set(letters)) == 1 else []
