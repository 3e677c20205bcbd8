"""JSON Lines, or one JSON list or object of any size, read a value at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import (
    MAX_ROW_LENGTH,
    Record,
    count_lines,
    field_name,
    opened_text,
    row_too_long,
)

_SPACE = re.compile(r"[\s\ufeff]*")
_LIST_OF_ROWS = re.compile(r"\[\s*[\[\]{]")
_DECODER = json.JSONDecoder(strict=False)


class JsonStream:
    """The json module does the parsing, as streaming parsers refuse the -Infinity that it writes."""

    def __init__(self, file: IO[str], path: Path) -> None:
        self._file, self._path, self._text, self._place = file, path, "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            if len(self._text) - self._place < MAX_ROW_LENGTH and (more := self._file.read(MAX_ROW_LENGTH)):
                self._text, self._place = self._text[self._place :] + more, 0
            space = _SPACE.match(self._text, self._place)
            if not space or not space[0]:
                return self._text[self._place : self._place + 1]
            self._move(space.end())

    @property
    def is_at_rows(self) -> bool:
        return self.peek() == "[" and bool(_LIST_OF_ROWS.match(self._text, self._place))

    def value(self) -> Any:
        self.peek()
        try:
            value, end = _DECODER.raw_decode(self._text, self._place)
        except json.JSONDecodeError as error:
            reached = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if reached - self._place > MAX_ROW_LENGTH - 100:
                raise row_too_long(self._path, self.line) from None
            raise self._invalid(error.msg) from None
        except (ValueError, RecursionError):
            raise self._invalid("nested too deeply, or a number too long") from None
        self._move(end)
        return value

    def values(self) -> Iterator[tuple[int, Any]]:
        """Each row with its line: those of a list, or else the values themselves."""
        while self.peek():
            if self.is_at_rows:
                yield from self.items()
            else:
                yield self.line, self.value()
            self._take(",")

    def items(self) -> Iterator[tuple[int, Any]]:
        self._take("[")
        while not self._take("]"):
            yield self.line, self.value()
            self._take(",")

    def keys(self) -> Iterator[str]:
        """The keys of an object. After each, the caller reads its `value` or its `items`."""
        self._take("{")
        while not self._take("}"):
            if not isinstance(key := self.value(), str) or not self._take(":"):
                raise self._invalid("Expecting a name and a colon")
            yield key
            self._take(",")

    def _take(self, mark: str) -> bool:
        if is_next := self.peek() == mark:
            self._place += 1
        return is_next

    def _move(self, place: int) -> None:
        self.line += self._text.count("\n", self._place, place)
        self._place = place

    def _invalid(self, cause: str) -> InputError:
        return InputError(f"{self._path.name}, line {self.line}: cut off or not valid JSON ({cause})")


def json_records(path: Path) -> Iterator[tuple[int, Record]]:
    """For a file whose fields are fixed: each object with its line, keyed by `field_name`."""
    count_lines(path)
    with opened_text(path) as file:
        for line, record in JsonStream(file, path).values():
            if not isinstance(record, dict):
                raise InputError(f"{path.name}, line {line}: expected a JSON object")
            yield line, {field_name(name): value for name, value in record.items()}
