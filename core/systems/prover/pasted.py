r"""Cut a theory into sentences, whether it comes a sentence a line, as a list or as a paragraph.

>>> split_theory("Facts:\n- Bob is red.  Anne is big\n\n2) Red things are\nround.")
('Bob is red.', 'Anne is big', 'Red things are round.')
"""

import re
import unicodedata

from hopscope.core.contract.question import tidy
from hopscope.core.language.sentences import split_sentences

_DECORATION = re.compile(r'\x1b\[[\d;]*m|[\ufeff\u200b\u00ad"“”`|]|\*\*')
_BULLET = r"[-*+•◦▪‣·●○–—>\uf0b7](?!\d)|\[[ x]\]"
_NUMBER = r"\(?(?:\d+|[a-z])\)|[a-z]\.(?= )|\d+[.:,](?!\d)|\[\d+\]|\d+(?= (?-i:[A-Z]))"
_LABEL = r"(?:(?:fact|rule|premise|sentence|triple)s? ?\d*|[frps]\d+) ?[.:,)]"
_MARKER = re.compile(rf"(?:(?:{_BULLET}|{_NUMBER}|{_LABEL}) ?)*", re.IGNORECASE)
_HEADING = re.compile(
    r"#.*|//.*|(?!if |when ).*:|\W*+(?:facts?|rules?|theory|premises|facts and rules)?\W*", re.IGNORECASE
)
_UNFINISHED = re.compile(r"(?::|\b(?:if|then|and|is|are|the|not))$", re.IGNORECASE)
_STOPS = (".", "!", "?")


def split_theory(text: str) -> tuple[str, ...]:
    plain = _DECORATION.sub("", unicodedata.normalize("NFC", text))
    lines = [" ".join(tidy(line).split()).rstrip("; ") for line in plain.splitlines()]
    sentences: list[str] = []
    for block in re.split(r"\n\n+", "\n".join(lines)):
        for line in _unwrapped([line for line in block.split("\n") if not _HEADING.fullmatch(line)]):
            for part in _sentences(line):
                # "He" means nothing without the sentence before, so the two are read as one.
                if sentences and re.match(r"s?he\b", part, re.IGNORECASE):
                    sentences[-1] = f"{sentences[-1].rstrip('.')}. {part}"
                else:
                    sentences.append(part)
    return tuple(sentences)


def _unmarked(text: str) -> str:
    return _MARKER.sub("", text, count=1)


def _unwrapped(lines: list[str]) -> list[str]:
    """Lines without their bullets, joined where a sentence runs on into the next.

    Wrapped prose ends in a full stop, so lines that never reach one are a list.
    """
    lines = [line.rstrip(",") if line.endswith((".,", ",,")) else line for line in lines]
    last_stop = max((place for place, line in enumerate(lines) if line.endswith(_STOPS)), default=-1)
    is_paragraph = any(re.search(r"[a-z]{3}\. [A-Z].*[\w,]$", _unmarked(line)) for line in lines[:-1])
    joined: list[str] = []
    for place, line in enumerate(lines):
        before = joined[-1] if joined else "."
        is_wrapped = is_paragraph or (before[0].isupper() and line[0].islower())
        runs_on = _UNFINISHED.search(before) or (is_wrapped and place <= last_stop)
        if runs_on and _unmarked(line) == line and not before.endswith(_STOPS):
            joined[-1] = f"{re.sub(':$', ',', before)} {line}"
        elif _unmarked(line):
            joined.append(_unmarked(line))
    return joined


def _sentences(line: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2}\.)(?=[A-Z][a-z])", " ", line)
    parts = (part for sentence in split_sentences(spaced) for part in re.split(r"[;•]", sentence))
    return [kept for part in parts if any(map(str.isalpha, kept := _unmarked(part.strip(" ,"))))]
