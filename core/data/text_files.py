"""Open users' files, compressed or not, and turn what goes wrong into one clear line."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hopscope.core.contract.errors import InputError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATORS = ",;\t|"
MAX_TEXT_BYTES = 1_000_000_000
Record = dict[str, Any]


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except EOFError:
        raise InputError(f"{path} is cut off: the compressed data ends early") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def check_size(path: Path, size: int | None = None) -> None:
    """Of the file as stored, unless the size of what has been unpacked is given."""
    if path.is_file() and (size or path.stat().st_size) > MAX_TEXT_BYTES:
        raise InputError(f"{path.name} holds over {MAX_TEXT_BYTES / 1e9:g} GB of text, which is the limit")


def read_text(path: Path) -> str:
    with opened(path) as file:
        check_size(path)
        held = io.BytesIO()
        # A small compressed file can hold more text than there is memory.
        while held.write(file.read(1 << 20)):
            check_size(path, held.tell())
        held.seek(0)
        return io.TextIOWrapper(held, encoding="utf-8-sig").read()


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Say where in a file an input error arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}, line {line}: {error}") from None


def field_name(name: str) -> str:
    """Field names match whatever their case and spacing.

    >>> field_name(" Answer Key"), field_name("answer_key")
    ('answerkey', 'answerkey')
    """
    return "".join(filter(str.isalnum, name.lower()))


def first_field(record: Record, *names: str) -> Any:
    """The first of these fields that is filled in, or None."""
    return next((record[name] for name in names if record.get(name) not in (None, "")), None)


def is_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def json_records(text: str, path: Path) -> Iterator[tuple[int, Record]]:
    """Each object, with its line, from JSON Lines or from one JSON list of objects."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while True:
        start = position
        while start < len(text) and text[start] in " \t\n,[]":
            start += 1
        if start == len(text):
            return
        line += text.count("\n", position, start)
        try:
            record, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = "cut off or not valid JSON" + (f" ({error.msg})" if hasattr(error, "msg") else "")
            raise InputError(f"{path.name}, line {line}: {cause}") from None
        if not isinstance(record, dict):
            raise InputError(f"{path.name}, line {line}: expected a JSON object")
        yield line, {field_name(name): value for name, value in record.items()}
        line += text.count("\n", start, position)


def table_rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path.name}, line {reader.line_num}: {error}") from None


def table_records(
    text: str, path: Path, is_header: Callable[[set[str]], bool]
) -> list[tuple[int, Record]] | None:
    """The rows below the header, which may stand under a title. None if there is no such header."""
    for separator in SEPARATORS:
        rows = table_rows(text, separator, path)
        for _, (_, cells) in zip(range(20), rows, strict=False):
            header = [field_name(cell) for cell in cells]
            if is_header(set(header)):
                return _records_under(header, rows, path)
    return None


def _records_under(
    header: list[str], rows: Iterator[tuple[int, list[str]]], path: Path
) -> list[tuple[int, Record]]:
    if repeated := sorted({name for name in header if name and header.count(name) > 1}):
        raise InputError(f"{path.name} has two columns named {repeated[0]!r}")
    records = []
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"{path.name}, line {line}: more cells than columns; quote text with separators")
        if [field_name(cell) for cell in cells] != header:
            records.append((line, dict(zip(header, cells, strict=False))))
    return records
