"""Read Li et al.'s ConceptNet tuples and ATOMIC's tables as facts in one spelling.

>>> phrase("  Plows the_field. "), phrase("PersonX eats ___")
('plows the field', 'personx eats ___')
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.data.delimited import SEPARATORS, delimited_rows
from hopscope.core.data.fetched import require_fetched
from hopscope.core.data.records import table_records
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.text_files import at_line, field_name, read_text
from hopscope.core.systems.comet.data import ATOMIC, BASE_OF, CONCEPTNET, Base, find_relation

MAX_PHRASE_LENGTH = 120
NONE = "none"
"""ATOMIC's answer where a relation does not apply."""


class Fact(NamedTuple):
    subject: str
    relation: str
    object: str
    confidence: float = 1.0


def phrase(text: str) -> str:
    return " ".join(re.sub(r"(?<!_)_(?!_)", " ", tidy(text)).lower().split()).rstrip(". ")


def shown(text: str) -> str:
    """
    >>> shown("personx thanks persony")
    'PersonX thanks PersonY'
    """
    return re.sub(r"\bperson([xyz])\b", lambda name: f"Person{name[1].upper()}", text)


def checked_phrase(text: str, name: str) -> str:
    """A phrase that a user typed."""
    if not (wanted := phrase(text)):
        raise InputError(f"{name} is empty")
    if len(wanted) > MAX_PHRASE_LENGTH:
        raise InputError(f"{name} has {len(wanted):,} characters; the limit is {MAX_PHRASE_LENGTH}")
    if re.search("[\ud800-\udfff]", wanted):
        raise InputError(f"{name} is not UTF-8 text")
    return wanted


def read_split(data: DataFolder, base: Base, split: str) -> list[Fact]:
    paths = [require_fetched(data, pattern, base.download) for pattern in base.files[split]]
    return [fact for path in paths for fact in read_facts(path, base)]


def read_facts(path: Path, base: Base) -> list[Fact]:
    """The true ones: a tuple labelled 0 is a corrupted one."""
    read = _read_events if base == ATOMIC else _read_tuples
    facts = [fact for fact in read(path) if fact.subject and fact.object and fact.confidence > 0]
    if not facts:
        raise InputError(f"{path.name} holds no facts")
    return facts


def _read_tuples(path: Path) -> Iterator[Fact]:
    text = read_text(path)
    separator = "\t" if "\t" in text else max(SEPARATORS, key=text.lstrip().partition("\n")[0].count)
    for line, cells in delimited_rows(path, separator):
        with at_line(path, line):
            yield _tuple(cells)


def _tuple(cells: list[str]) -> Fact:
    try:
        name, subject, target, number = [*cells, "1"] if len(cells) == 3 else cells
        confidence = float(number)
    except ValueError:
        raise InputError("expected a relation, two phrases and, if any, a confidence") from None
    if not math.isfinite(confidence):
        raise InputError(f"{number!r} is not a confidence")
    if BASE_OF[relation := find_relation(name)] != CONCEPTNET:
        raise InputError(f"{relation} is not a ConceptNet relation")
    return Fact(phrase(subject), relation, phrase(target), confidence)


def _read_events(path: Path) -> Iterator[Fact]:
    columns = {field_name(relation): relation for relation in ATOMIC.prompts}
    records = table_records(path, lambda names: names >= {"event", *columns})
    if records is None:
        raise InputError(f"{path.name} needs the columns event, {', '.join(ATOMIC.prompts)}")
    for line, record in records:
        event = phrase(record["event"])
        with at_line(path, line):
            for column, relation in columns.items():
                yield from (
                    Fact(event, relation, phrase(text)) for text in _texts(record.get(column), relation)
                )


def _texts(cell: str | None, relation: str) -> list[str]:
    try:
        texts = json.loads(cell) if cell else None
    except (ValueError, RecursionError):
        texts = None
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{relation} is not a JSON list of texts")
    return texts
