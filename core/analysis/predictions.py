"""Read another model's predictions. The gold is never taken for one, and a blank counts as wrong."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hopscope.core.analysis.free_text import FREE_TEXT_READERS
from hopscope.core.analysis.imported_rows import Matched, Row, prediction_table
from hopscope.core.analysis.runs import NO_ANSWER, Outcome, Run
from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.answers import KINDS, READERS, as_number, read_column
from hopscope.core.data.fields import PART, VALUES, Fields, Reading, Unclear, parse_fields, quoted, some_of
from hopscope.core.data.layouts import PREDICTION_ROLES, Roles
from hopscope.core.data.text_files import at_line, field_name
from hopscope.core.models.scores import best
from hopscope.core.runtime.files import file_digest

_GOLD = re.compile(
    r"(doc)?(answerkey|(gold|true|correct|expected|ytrue)(answer|label|option|choice)?|target|groundtruth|reference|gt)"
)
_ANSWER_LIKE = re.compile(
    r".*(answer|label|choice|option|output|response|completion|generation|reply|pred|prediction)s?(idx|index)?"
)
_PREDICTED = re.compile(r"(?i)(?<![a-z])pred(s|icted|ictions?)?(?![a-z])")
_ASKED = "(question)?(stem|text|concept)?|input|prompt"
_CHOICE_COLUMNS = "|choices?|options?|answer|ending|sol|qop"


@dataclass
class Import:
    run: Run
    split_size: int
    unknown: list[str]
    repeated: list[str]
    reading: Reading

    @property
    def fields(self) -> dict[str, str]:
        return self.reading.fields

    @property
    def unanswered(self) -> list[str]:
        return self.run.unanswered

    @property
    def notices(self) -> list[str]:
        covered, found = len(self.run.outcomes), list(self.reading.notices)
        if covered < self.split_size:
            found.append(f"The file covers {covered:,} of the {self.split_size:,} questions.")
        lists = {
            "Left out, as their ids are unknown": self.unknown,
            "Counted once, as they are repeated with the same prediction": self.repeated,
            "Unanswered, and so counted as wrong": self.unanswered,
        }
        return found + [f"{title} ({len(ids):,}): {some_of(ids)}." for title, ids in lists.items() if ids]


def read_predictions(path: Path, questions: Sequence[Question], fields: Fields | None = None) -> Import:
    chosen = parse_fields(fields, [*PREDICTION_ROLES, VALUES, PART])
    roles = Roles(prediction_table(path, questions, chosen), "predictions", PREDICTION_ROLES, chosen)
    matched = Matched(roles, questions)
    rows = matched.rows
    scores = [_probabilities(roles, row) for row in rows]
    roles.names["scores"] = list(dict.fromkeys(name for row in rows for name in row.scores))
    roles.names["prediction"] = _prediction_fields(roles, rows)
    outcomes: dict[str, Outcome] = {}
    for row, said, probabilities in zip(rows, _predictions(roles, rows), scores, strict=True):
        if said is None:
            said = row.question.labels[best(np.array(probabilities))] if probabilities else NO_ANSWER
        outcome = Outcome(row.question, said, probabilities if said else None, paths=row.paths)
        if outcomes.setdefault(row.question.id, outcome).prediction != said:
            with at_line(path, row.line, roles.table.unit):
                raise InputError(f"the id {row.question.id} is repeated with another prediction; keep one")
    reading = Reading(path.name, roles.fields, _other_golds(roles, rows))
    manifest = {
        "model": "imported",
        "file": path.name,
        "file_hash": file_digest(path),
        "fields": roles.fields,
    }
    run = Run(path.stem, [outcomes[q.id] for q in questions if q.id in outcomes], manifest)
    return Import(run, len(questions), matched.unknown, list(matched.repeated), reading)


def _probabilities(roles: Roles, row: Row) -> list[float] | None:
    """In the order of the question's choices. Logits and the probabilities made of them are one reading."""
    if len({best(np.array(values)) for values in row.scores.values()}) > 1:
        raise roles.unclear("scores", list(row.scores))
    if not row.scores:
        return None
    name = min(row.scores, key=lambda name: "log" in name.lower() or "prob" not in name.lower())
    by_label = dict(zip(row.labels, row.scores[name], strict=True))
    return [by_label[label] for label in row.question.labels]


def _prediction_fields(roles: Roles, rows: list[Row]) -> list[str]:
    named, file = roles.names["prediction"], roles.table.path.name
    if "prediction" in roles.chosen:
        return named
    if roles.names["scores"]:
        return [name for name in named if any(row.cells.get(name) is not None for row in rows)]
    if named:
        return [name for name in named if _share(name, rows)] or named
    others = {
        *roles.names["id"],
        *roles.matching(_ASKED),
        *(n for run in roles.series(_CHOICE_COLUMNS) for n in run),
    }
    free = [name for name in roles.table.names if name not in others]
    if (
        not roles.table.has_header
        and len(filled := [n for n in free if any(row.cells.get(n) != "" for row in rows)]) < 2
    ):
        return filled or free[:1]  # A leaderboard's second column.
    fitting = [name for name in free if _could_be_answers(name, rows)]
    if said := [name for name in fitting if _PREDICTED.search(name)]:
        return said
    golds = [name for name in fitting if _GOLD.fullmatch(field_name(name)) or _is_gold(name, rows)]
    if found := [name for name in fitting if name not in golds]:
        return found
    cause = (
        f"{quoted(golds)} is the gold, by its name or in every row"
        if golds
        else f"it has {quoted(roles.table.names)}"
    )
    raise Unclear(f"{file} has no prediction: {cause}", "prediction")


def _share(name: str, rows: list[Row]) -> float:
    """Of the rows, those in which this field could name a choice."""
    readers = FREE_TEXT_READERS.values()
    return sum(any(read(row.cells.get(name), row.choices) for read in readers) for row in rows) / len(rows)


def _could_be_answers(name: str, rows: list[Row]) -> bool:
    """Numbers are as likely to be counts or marks, unless their name says otherwise."""
    if _ANSWER_LIKE.fullmatch(field_name(name)):
        return _share(name, rows) > 0
    return all(as_number(row.cells.get(name)) is None for row in rows) and _share(name, rows) >= 0.5


def _is_gold(name: str, rows: list[Row]) -> bool:
    """Whether some way of reading the field gives the gold in every row."""
    scored = [row for row in rows if row.question.answer]
    ways = (_column(name, scored, kind) for kind in KINDS)
    return bool(scored) and any(way == [row.question.answer for row in scored] for way in ways)


def _column(name: str, rows: list[Row], kind: str | None) -> list[str]:
    """The question's label for each row. A text that the gold shares with another choice is the gold."""
    cells = [(row.cells.get(name), row.choices) for row in rows]
    found = []
    for row, shown in zip(rows, read_column(cells, None, kind, FREE_TEXT_READERS), strict=True):
        named = [
            label for label, choice in zip(row.labels, row.choices, strict=True) if choice.label in shown
        ]
        gold = row.question.answer
        found.append(gold if gold and gold in named else next(iter(named), NO_ANSWER))
    return found


def _predictions(roles: Roles, rows: list[Row]) -> list[str | None]:
    """None where the row has nothing, not even an unreadable answer."""
    names = roles.names["prediction"]
    if not names and not roles.names["scores"]:
        roles.require("prediction")
    if not any(row.scores or row.cells.get(name) not in (None, "") for row in rows for name in names or [""]):
        cause = f"{roles.table.path.name} has no prediction: {quoted(names)} is blank, or holds lists"
        raise Unclear(cause, "prediction")
    columns = {}
    for name in names:
        try:
            columns[name] = _column(name, rows, roles.chosen.get(VALUES))
        except Unclear as error:
            if len(names) > 1:
                raise roles.unclear("prediction", names) from None
            raise error.about(roles.table.path.name, name) from None
    found: list[str | None] = []
    for place, row in enumerate(rows):
        said = {name: columns[name][place] for name in names if name in row.cells}
        if len({row.question.choice(label).text if label else None for label in said.values()}) > 1:
            raise roles.unclear("prediction", list(said))
        is_blank = all(row.cells[name] in (None, "") for name in said)
        found.append(None if is_blank else next(iter(said.values())))
    return found


def _other_golds(roles: Roles, rows: list[Row]) -> list[str]:
    """A file whose own gold is not ours was made for other questions, or for choices in another order."""
    rows = [row for row in rows if row.question.answer]
    return [
        f"Its field {name!r} is not these questions’ gold in every row. Were the choices in another order?"
        for name in roles.matching(_GOLD.pattern)
        if name not in roles.names["prediction"]
        and all(
            isinstance(row.cells.get(name), str) and READERS["labels"](row.cells[name], row.choices)
            for row in rows
        )
        and rows
        and not _is_gold(name, rows)
    ]
