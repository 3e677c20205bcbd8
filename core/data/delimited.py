"""The rows of CSV and TSV text. A stray quote never swallows the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import MAX_ROW_LENGTH, opened_text, row_too_long

SEPARATORS = "\t;|,"
Rows = Iterator[tuple[int, list[str]]]
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))


def delimited_rows(path: Path, separator: str) -> Rows:
    """Each row that is not empty, with its line."""
    with opened_text(path) as file:
        taken: list[str] = []
        put_back: deque[str] = deque()
        number, width = 1, 3

        def lines() -> Iterator[str]:
            length = 0
            while line := put_back.popleft() if put_back else file.readline(MAX_ROW_LENGTH + 1):
                length = len(line) + (length if taken else 0)
                if length > MAX_ROW_LENGTH:
                    if taken:
                        put_back.appendleft(line)
                        return  # To the parser, the quote is never closed.
                    raise row_too_long(path, number)
                taken.append(line)
                yield line

        def parser() -> Iterator[list[str]]:
            return csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)

        rows = parser()
        while True:
            try:
                cells = next(rows)
                is_stray = len(taken) > 1 and _are_rows(taken, separator, min(width, len(cells)))
            except StopIteration:
                return
            except csv.Error:
                is_stray = True
            if is_stray:
                cells = _without_quoting(taken, separator, path, number)
                put_back.extendleft(reversed(taken[1:]))
                del taken[1:]
                rows = parser()
            if any(cells := [cell.strip(" \t\n\xa0\ufeff") for cell in cells]):
                width = len(cells)
                yield number, cells
            number += len(taken)
            taken.clear()


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether each line inside a pair of quotes is a whole row. The commas of prose have a space after."""
    is_spaced = f"{separator} " in lines[0].partition('"')[0]
    between_cells = re.compile(re.escape(separator) + ("" if is_spaced else "(?! )"))
    return all(len(between_cells.findall(line)) >= max(width - 1, 1) for line in lines if line.strip())


def _without_quoting(lines: list[str], separator: str, path: Path, number: int) -> list[str]:
    """Tab-separated files seldom quote, so there the mark is text."""
    if separator == "\t":
        return lines[0].split(separator)
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise InputError(f'{path.name}, line {number}: a quote (") is not closed; remove it, or close it')
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
