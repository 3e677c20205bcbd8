"""Match the rows of a file of predictions to questions: by id, or by the wording that they repeat."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hopscope.core.analysis.imported_paths import read_paths
from hopscope.core.analysis.imported_scores import probabilities_in, score_sources
from hopscope.core.contract import Choice, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.answers import plain_text
from hopscope.core.data.fields import PART, Fields, Unclear, some_of
from hopscope.core.data.layouts import PREDICTION_ROLES, Roles, names_any
from hopscope.core.data.questions import choices_in, question_roles, question_text
from hopscope.core.data.records import Shape, Table, choose_part, open_table
from hopscope.core.data.text_files import Record, at_line

MAX_PREDICTIONS = 2_000_000
_MAX_REPEATS = 20


@dataclass
class Row:
    question: Question
    choices: tuple[Choice, ...]
    """As the model saw them, which may be in another order than the question's."""
    cells: Record
    scores: dict[str, list[float]]
    """Probabilities, by the field that they come from."""
    paths: str | None
    line: int = field(compare=False)

    @property
    def labels(self) -> list[str]:
        """For each of `choices`, the question's label."""
        if [c.text for c in self.choices] == [c.text for c in self.question.choices]:
            return self.question.labels
        unused = list(self.question.choices)
        texts = (choice.text.lower() for choice in self.choices)
        return [unused.pop([own.text.lower() for own in unused].index(text)).label for text in texts]


def prediction_table(path: Path, questions: Sequence[Question], fields: Fields) -> Table:
    ids = {question.id.lower() for question in questions}

    def is_header(keys: set[str]) -> bool:
        is_named = names_any(keys, PREDICTION_ROLES["id"] + "|filteredresps", fields.get("id"))
        return len(keys) > 1 and (is_named or names_any(keys, "prediction", fields.get("prediction")))

    def is_data(cells: list[str]) -> bool:
        return any(cell.lower() in ids for cell in cells) or [len(cell) for cell in cells[1:]] == [1]

    return open_table(path, Shape(is_header, is_data, MAX_PREDICTIONS), fields.get(PART))


class Matched:
    """A file's rows for these questions, and the ids that it has too many of."""

    def __init__(self, roles: Roles, questions: Sequence[Question]) -> None:
        self._roles, table = roles, roles.table
        self._by_id = {question.id.lower(): question for question in questions} | {q.id: q for q in questions}
        self._by_wording = defaultdict(list)
        for question in questions:
            self._by_wording[_wording(question.text, question.choices)].append(question)
        self._asked = _asked_roles(table)
        self._narrow_ids()
        self.unknown: list[str] = []
        self.repeated: dict[str, None] = {}
        self._found: dict[str, list[Row]] = defaultdict(list)
        self._sources = score_sources(roles)
        parts: dict[str, None] = {}
        for line, record in table:
            part = plain_text(roles.cell(PART, record)) if PART in roles.names else ""
            if len(parts) < 100:
                parts[part] = None
            if not part or part == (roles.chosen.get(PART) or next(iter(parts))):
                self._add(line, record)
        if any(parts):
            choose_part(table.path, list(parts), roles.chosen.get(PART))
        self.rows = [row for rows in self._found.values() for row in rows]
        if not self.rows:
            seen = f" (it has {some_of(self.unknown, 2)})" if self.unknown else ""
            raise InputError(
                f"{table.path.name} has no id of these questions{seen}", "for another split, give --questions"
            )

    def _narrow_ids(self) -> None:
        """Of the fields named like an id, or else of all, those that hold ids of these questions."""
        roles = self._roles
        if "id" in roles.chosen:
            return
        is_log = roles.layout.name == "lm-evaluation-harness"  # Its `doc_id` only counts the rows.
        named = [name for name in roles.names["id"] if not (is_log and name == "doc_id")]
        holders = {
            name
            for record in roles.table.head(200)
            for name, cell in record.items()
            if (name in named or (isinstance(cell, str) and not is_log)) and self._question(cell)
        }
        roles.names["id"] = [name for name in named if name in holders] or named[:1]
        if not named and not is_log:
            roles.names["id"] = [name for name in roles.table.names if name in holders]
            if not roles.table.has_header:
                roles.names["id"] = roles.names["id"][:1] or roles.table.names[:1]
        if not self._asked and roles.table.names:
            roles.require("id")

    def _question(self, cell: Any) -> Question | None:
        said = plain_text(cell)
        return self._by_id.get(said) or self._by_id.get(said.lower())

    def _add(self, line: int, record: Record) -> None:
        table, given = self._roles.table, plain_text(self._roles.cell("id", record))
        question, shown = self._question(given), self._shown(record)
        alike = self._by_wording.get(_wording(*shown), []) if shown else []
        if alike and question not in alike and "id" not in self._roles.chosen:
            question = next((q for q in alike if q.id not in self._found), alike[0])
        if question is None:
            self.unknown.append(given[:80] or f"{table.unit} {line}")
            return
        is_same = shown and _wording("", shown[1]) == _wording("", question.choices)
        choices = shown[1] if shown and is_same else question.choices
        cells = {name: _cell(value) for name, value in record.items()}
        with at_line(table.path, line, table.unit):
            found = {", ".join(source): probabilities_in(record, source, choices) for source in self._sources}
            paths = read_paths(record)
            scores = {name: values for name, values in found.items() if values}
            row = Row(question, choices, cells, scores, json.dumps(paths) if paths else None, line)
            versions = self._found[question.id]
            if versions:
                self.repeated[question.id] = None
            if row not in versions:
                versions.append(row)
            if len(versions) > _MAX_REPEATS:
                raise InputError(f"the id {question.id} is repeated in over {_MAX_REPEATS} rows; keep one")

    def _shown(self, record: Record) -> tuple[str, tuple[Choice, ...]] | None:
        if self._asked:
            asked = _unwrapped(record)
            with suppress(InputError):
                return question_text(self._asked, asked), choices_in(self._asked, asked)
        return None


def _cell(value: Any) -> Any:
    """What could be an answer. The harness wraps a reply in a list."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, str | int | float) else None


def _wording(text: str, choices: Sequence[Choice]) -> tuple[str, ...]:
    return text.lower(), *sorted(choice.text.lower() for choice in choices)


def _as_asked(name: str) -> str:
    """The harness keeps the question under `doc`, and Inspect its text under `input`."""
    return re.sub(r"^input$", "question", name.removeprefix("doc."))


def _unwrapped(record: Record) -> Record:
    return {_as_asked(name): value for name, value in record.items()}


def _asked_roles(table: Table) -> Roles | None:
    """The roles of a file that repeats each question, if it does."""
    try:
        return question_roles(replace(table, names=list(dict.fromkeys(map(_as_asked, table.names)))), {})
    except Unclear:
        return None
