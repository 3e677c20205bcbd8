"""Read PropBank's `.gold_conll` files: a word a line, and a bracketed column for each predicate.

>>> column_tags(["(ARG0*", "*)", "(V*)", "*"])
['B-ARG0', 'I-ARG0', 'B-V', 'O']
>>> widest_phrases(["(S(NP*", "*)", "(VP*))"])
([2, 1, 2], [0, 0, 0])
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.fetched import require_fetched
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.text_files import at_line, read_text

_WORD, _PART_OF_SPEECH, _PARSE, _ROLESET, _FIRST_FRAME = 3, 4, 5, 7, 8


@dataclass(frozen=True)
class Annotated:
    words: list[str]
    parts_of_speech: list[str]
    phrase_ends: list[int]
    phrase_starts: list[int]
    frames: dict[int, list[str]]
    """Every word's tag, for the predicate at each place."""


def read_split(data: DataFolder, split: str) -> list[Annotated]:
    return read_annotated(require_fetched(data, f"srl/*{split}.gold_conll", "srl"))


def read_annotated(path: Path) -> list[Annotated]:
    lines = [(n, line.split()) for n, line in enumerate(read_text(path).split("\n"), 1) if line[:1] != "#"]
    sentences = []
    for is_filled, group in groupby(lines, lambda line: bool(line[1])):
        if is_filled:
            numbers, rows = zip(*group, strict=True)
            with at_line(path, numbers[0]):
                sentences.append(_sentence(rows))
    if not sentences:
        raise InputError(f"{path} holds no sentences")
    return sentences


def _sentence(rows: Sequence[list[str]]) -> Annotated:
    if len({len(row) for row in rows}) > 1 or len(rows[0]) < _FIRST_FRAME:
        raise InputError(f"each word of a sentence needs the same columns, at least {_FIRST_FRAME}")
    columns = [list(column) for column in zip(*rows, strict=True)]
    predicates = [place for place, roleset in enumerate(columns[_ROLESET]) if roleset != "-"]
    if len(predicates) != len(columns) - _FIRST_FRAME:
        raise InputError("the sentence needs one column of roles for each predicate")
    frames = dict(zip(predicates, map(column_tags, columns[_FIRST_FRAME:]), strict=True))
    return Annotated(columns[_WORD], columns[_PART_OF_SPEECH], *widest_phrases(columns[_PARSE]), frames)


def column_tags(cells: Sequence[str]) -> list[str]:
    tags, role = [], ""
    for cell in cells:
        if cell.startswith("("):
            role = cell.strip("(*)")
            tags.append(f"B-{role}")
        else:
            tags.append(f"I-{role}" if role else "O")
        if cell.endswith(")"):
            role = ""
    return tags


def widest_phrases(cells: Sequence[str]) -> tuple[list[int], list[int]]:
    """For each word: where the widest phrase that it opens ends, and where the widest it closes starts."""
    ends, starts, unclosed = list(range(len(cells))), list(range(len(cells))), []
    for place, cell in enumerate(cells):
        unclosed += [place] * cell.count("(")
        if cell.count(")") > len(unclosed):
            raise InputError("the parse closes a bracket that it never opened")
        for _ in range(cell.count(")")):
            starts[place] = unclosed.pop()
            ends[starts[place]] = place
    return ends, starts
