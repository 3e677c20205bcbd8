"""Any file as records: JSON, CSV and TSV, Parquet, Excel, Inspect's archive and MHGRN's decoded answers.

Nothing is held. Each pass reads the file again, so memory does not grow with it.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.data.binary_files import json_members, member_sizes, parquet_rows, sheet_rows, workbook
from hopscope.core.data.delimited import SEPARATORS, Rows, delimited_rows
from hopscope.core.data.fields import PART, Unclear, quoted
from hopscope.core.data.json_stream import JsonStream
from hopscope.core.data.text_files import (
    MAX_ROW_LENGTH,
    Record,
    count_lines,
    field_name,
    opened,
    opened_text,
    row_too_long,
)

MAP_KEY, MAP_VALUE = "map key", "map value"
_MAX_FIELDS, _MAX_NESTED_FIELDS, _HEAD_ROWS = 1000, 200, 50
Records = Iterator[tuple[int, Record]]


class Shape(NamedTuple):
    """How to tell where a table starts, and how long it may be."""

    is_header: Callable[[set[str]], bool]
    """Of a row's cells or an object's keys, each as `field_name` gives it."""
    is_data: Callable[[list[str]], bool] = lambda cells: False
    """Of a row, in a table with no header that is known."""
    max_rows: int = sys.maxsize


@dataclass
class Table:
    path: Path
    names: list[str]
    """Its fields. One inside another is `outer.inner`."""
    read: Callable[[], Records]
    max_rows: int
    unit: str = "line"
    has_header: bool = True

    def __iter__(self) -> Records:
        for count, numbered in enumerate(self.read(), 1):
            check_rows(self.path, count, self.max_rows)
            yield numbered

    def head(self, count: int = _HEAD_ROWS) -> Iterator[Record]:
        return (record for _, record in islice(self, count))


def check_rows(path: Path, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"{path.name} has over {limit:,} rows, which is the limit for such a file")


def column(number: int) -> str:
    return f"column {number}"


def open_table(path: Path, shape: Shape, part: str | None = None) -> Table:
    """What a file is goes by its content, not its name. `part` chooses among sheets or JSON lists."""
    count_lines(path)
    with opened(path) as file:
        start = file.read(4096)
    if start.startswith(b"PAR1"):
        return _of_objects(path, partial(parquet_rows, path), shape, "row")
    if start.startswith(b"PK\x03\x04"):
        return _archive(path, shape, part)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path.name} is an old or locked Excel file; save it as .xlsx, with no password")
    with opened_text(path) as text:
        first = JsonStream(text, path).peek()
    if not first:
        raise InputError(f"{path.name} is empty")
    if first in "{[":
        return _of_objects(path, _json(path, shape, part), shape)
    if re.match(rb"\*{60}\s+id: ", start):
        return _of_objects(path, partial(_decoded, path), shape)
    if re.search(rb"(?m)^(@prefix |(<\S+>|_:\S+)\s+<\S+>\s.*\.\s*$)", start):
        raise InputError(f"{path.name} is N-Triples or Turtle, which is not read; give a table of triples")
    if re.search(rb'(?m)^\[?\{"\w+": ', start):
        raise InputError(f"{path.name} has other text above its JSON; remove that")
    separator = max(SEPARATORS, key=lambda separator: _fit(delimited_rows(path, separator), shape))
    return _of_cells(path, partial(delimited_rows, path, separator), shape)


def table_records(path: Path, is_header: Callable[[set[str]], bool]) -> Records | None:
    """For a table whose columns are fixed: its rows, keyed by `field_name`. None without such a header."""
    table = open_table(path, Shape(is_header))
    keys = {name: field_name(name) for name in table.names}
    if not is_header(set(keys.values())):
        return None
    return ((line, {keys[name]: cell for name, cell in record.items()}) for line, record in table)


def _is_header(cells: Iterable[str], shape: Shape) -> bool:
    return shape.is_header({field_name(cell[:100]) for cell in islice(cells, _MAX_FIELDS)})


def _fit(rows: Rows, shape: Shape) -> tuple[bool, int, int, bool]:
    """Whether there is a known header, how many have one width, that width, and if a quote is open."""
    has_header, widths, is_broken = False, Counter[int](), False
    try:
        for _, cells in islice(rows, _HEAD_ROWS):
            if len(cells) > 1:
                has_header = has_header or _is_header(cells, shape)
                widths[len(cells)] += 1
    except InputError:
        is_broken = True
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return has_header, count, width, is_broken


def _of_cells(path: Path, rows: Callable[[], Rows], shape: Shape, unit: str = "line") -> Table:
    """A title may stand above the header, or above the rows of a table that has none."""
    head = [(line, _trimmed(cells[:_MAX_FIELDS])) for line, cells in islice(rows(), 20)]
    full = [(line, cells) for line, cells in head if sum(map(bool, cells)) > 1] or head
    header = next((row for row in full if _is_header(row[1], shape)), None)
    first_data = next((row for row in full if shape.is_data(row[1])), None)
    if not header and full:
        if first_data:
            above = [row for row in full if row[0] < first_data[0] and len(row[1]) == len(first_data[1])]
            header = above[-1] if above else None
        else:
            header = max(full, key=lambda row: len(row[1]))
    start = header[0] + 1 if header else first_data[0] if first_data else 0
    titles = header[1] if header else [""] * max((len(cells) for _, cells in full), default=0)
    names = [title or column(number) for number, title in enumerate(titles, 1)]
    if twice := [name for name, count in Counter(field_name(n) or n for n in names).items() if count > 1]:
        raise InputError(f"{path.name} has two columns named {twice[0][:80]!r}")

    def read() -> Records:
        for line, cells in dropwhile(lambda row: row[0] < start, rows()):
            if any(cells[len(names) :]):
                raise InputError(
                    f"{path.name}, {unit} {line}: more cells than columns; quote text with separators"
                )
            if cells[: len(titles)] != titles:
                yield line, dict(zip(names, cells + [""] * (len(names) - len(cells)), strict=False))

    return Table(path, names, read, shape.max_rows, unit, bool(header))


def _trimmed(cells: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell, reversed(cells)))[::-1]


def _of_objects(
    path: Path, values: Callable[[], Iterator[tuple[int, Any]]], shape: Shape, unit: str = "line"
) -> Table:
    def read() -> Records:
        for line, value in values():
            if isinstance(value, list):
                value = {column(number): cell for number, cell in enumerate(value[:_MAX_FIELDS], 1)}
            if not isinstance(value, dict):
                raise InputError(f"{path.name}, {unit} {line}: expected a JSON object")
            yield line, dict(islice(_flat(value), _MAX_FIELDS))

    table, names = Table(path, [], read, shape.max_rows, unit), dict[str, None]()
    for _, record in table:
        for name in record:
            if len(names) < (_MAX_NESTED_FIELDS if "." in name else _MAX_FIELDS):
                names[name] = None
    table.names, table.has_header = list(names), column(1) not in names
    return table


def _flat(record: Record, prefix: str = "", depth: int = 3) -> Iterator[tuple[str, Any]]:
    yield from ((prefix + name[:100], value) for name, value in record.items())
    for name, value in record.items() if depth else ():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name[:100]}.", depth - 1)


def _json(path: Path, shape: Shape, part: str | None) -> Callable[[], Iterator[tuple[int, Any]]]:
    """A file of one object is a single record, columns, a wrapper of the rows, or a map by id."""

    def rows() -> Iterator[tuple[int, Any]]:
        with opened_text(path) as file:
            yield from JsonStream(file, path).values()

    def inside(wanted: str | None) -> Iterator[tuple[int, Any]]:
        with opened_text(path) as file:
            stream = JsonStream(file, path)
            for key in stream.keys():  # noqa: SIM118
                if stream.is_at_rows:
                    yield from (row for row in stream.items() if key == wanted)
                    continue
                line, value = stream.line, stream.value()
                if wanted is None:
                    cells = (
                        value
                        if isinstance(value, dict)
                        else {"scores" if isinstance(value, list) else MAP_VALUE: value}
                    )
                    yield line, {MAP_KEY: key} | cells

    lists: dict[str, bool] = {}
    keys: list[str] = []
    with opened_text(path) as file:
        stream = JsonStream(file, path)
        if stream.peek() != "{":
            return rows
        for count, key in enumerate(stream.keys()):
            check_rows(path, count, shape.max_rows)
            keys += [key] if count < _MAX_FIELDS else []
            if not stream.is_at_rows:
                stream.value()
                continue
            for length, (_, row) in enumerate(stream.items()):
                check_rows(path, length, shape.max_rows)
                if key not in lists and len(lists) < _MAX_FIELDS:
                    lists[key] = isinstance(row, dict) and _is_header(row, shape)
        if stream.peek():
            return rows
    if _is_header(keys, shape):
        return partial(_as_columns, rows)
    return partial(inside, _one_part(path, lists, part) if lists else None)


def _as_columns(rows: Callable[[], Iterator[tuple[int, Any]]]) -> Iterator[tuple[int, Any]]:
    """A record as it is, unless it holds a column under each name, as pandas writes by default."""
    for line, record in rows():
        columns = [dict(enumerate(value)) if isinstance(value, list) else value for value in record.values()]
        if all(isinstance(cells, dict) and cells.keys() == columns[0].keys() for cells in columns):
            yield from (
                (line, dict(zip(record, (c[key] for c in columns), strict=True))) for key in columns[0]
            )
        else:
            yield line, record


def _one_part(path: Path, is_known: dict[str, bool], part: str | None) -> str:
    return choose_part(path, [name for name in is_known if is_known[name] or part] or list(is_known), part)


def choose_part(path: Path, parts: list[str], part: str | None) -> str:
    if part in parts or (len(parts) == 1 and not part):
        return part or parts[0]
    cause = f"has no part {part!r}, only {quoted(parts)}" if part else f"has the parts {quoted(parts)}"
    raise Unclear(f"{path.name} {cause}, and one is read at a time", PART, parts)


def _decoded(path: Path) -> Records:
    """What MHGRN's `--mode decode` writes: a rule of stars, then lines such as `id: …`."""
    record: Record = {}
    with opened_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_LENGTH), ""), 1):
            name, _, value = line.partition(": ")
            if name in ("id", "answer", "prediction"):
                record[name] = value.strip()
            if name == "prediction":
                yield number, record
                record = {}


def _archive(path: Path, shape: Shape, part: str | None) -> Table:
    sizes = member_sizes(path)
    if samples := [name for name in sizes if re.fullmatch(r"samples/.+_epoch_\d+\.json", name)]:
        if long := [number for number, name in enumerate(samples, 1) if sizes[name] > MAX_ROW_LENGTH]:
            raise row_too_long(path, long[0])
        return _of_objects(path, partial(json_members, path, samples), shape, "sample")
    if "xl/workbook.xml" not in sizes:
        raise InputError(f"{path.name} is a zip archive; unpack it, and give one of its files")
    with workbook(path) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = {s.title: _fit(sheet_rows(s), shape)[0] for s in shown if next(sheet_rows(s), None)}
    if not sheets:
        raise InputError(f"{path.name} is empty")
    title = _one_part(path, sheets, part)

    def rows() -> Rows:
        with workbook(path) as book:
            yield from sheet_rows(book[title])

    return _of_cells(path, rows, shape, "row")
