"""Open users' files, compressed or not, and turn what goes wrong into one clear line."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from hopscope.core.contract.errors import InputError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
MAX_TEXT_BYTES = 1_000_000_000
MAX_ROW_LENGTH = 2_000_000
"""Characters. Parsed, a row can take thirty times its length, so this bounds what any file costs."""
Record = dict[str, Any]


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except EOFError:
        raise InputError(f"{path.name} is cut off: the compressed data ends early") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{path.name} is not UTF-8 text; save it as UTF-8 (in Excel, pick “CSV UTF-8” or .xlsx)"
        ) from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path.name}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def opened_text(path: Path) -> Iterator[IO[str]]:
    with opened(path) as file:
        yield io.TextIOWrapper(file, encoding="utf-8-sig")


def check_size(path: Path, size: int | None = None) -> None:
    """Of the file as stored, unless the size of what has been unpacked is given."""
    if path.is_file() and (size or path.stat().st_size) > MAX_TEXT_BYTES:
        raise InputError(f"{path.name} holds over {MAX_TEXT_BYTES / 1e9:g} GB of text, which is the limit")


def count_lines(path: Path) -> int:
    """Refuses a file that is too large: a small compressed one can hold more text than there is memory."""
    lines = 0
    with opened(path) as file:
        check_size(path)
        while block := file.read(1 << 20):
            check_size(path, file.tell())
            lines += block.count(b"\n")
    return lines


def read_text(path: Path) -> str:
    count_lines(path)
    with opened_text(path) as file:
        return file.read()


@contextmanager
def at_line(path: Path, line: int, unit: str = "line") -> Iterator[None]:
    """Say where in a file an input error arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}, {unit} {line}: {error}", error.advice) from None


def row_too_long(path: Path, line: int) -> InputError:
    return InputError(f"{path.name}, line {line}: a row has at most {MAX_ROW_LENGTH:,} characters")


def field_name(name: str) -> str:
    """Field names match whatever their case and spacing.

    >>> field_name(" Answer Key"), field_name("answer_key")
    ('answerkey', 'answerkey')
    """
    return "".join(filter(str.isalnum, name.lower()))


def first_field(record: Record, *names: str) -> Any:
    """The first of these fields that is filled in, or None."""
    return next((record[name] for name in names if record.get(name) not in (None, "")), None)
