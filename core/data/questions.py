"""Read multiple-choice questions, in any of the layouts in `layouts.py` or in one that the user names."""

import ast
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from hopscope.core.contract import LABELS, Choice, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.answers import LABELLED, READERS, Cells, plain_text, read_column
from hopscope.core.data.fields import PART, VALUES, Fields, Reading, Unclear, parse_fields
from hopscope.core.data.layouts import QUESTION_ROLES, Roles, names_any
from hopscope.core.data.records import Shape, Table, open_table
from hopscope.core.data.text_files import Record, at_line, field_name, read_text

MAX_QUESTIONS = 250_000
_CHOICE_COLUMNS = "|choices?|options?|answer|ans|opt?|ending"
_choice = lru_cache(maxsize=4096)(Choice)


def read_questions(path: Path | str, fields: Fields | None = None) -> list[Question]:
    return read_question_file(Path(path), fields)[0]


def question_table(path: Path, fields: Fields) -> Table:
    def is_header(keys: set[str]) -> bool:
        return names_any(keys, QUESTION_ROLES["question"] + "|qtext|goal|sent1", fields.get("question"))

    def is_data(cells: list[str]) -> bool:
        return len(cells) > 3 and len(cells[-1]) == 1 and " " in cells[0] and cells[1:3] != ["A", "B"]

    return open_table(path, Shape(is_header, is_data, MAX_QUESTIONS), fields.get(PART))


def read_question_file(path: Path, fields: Fields | None = None) -> tuple[list[Question], Reading]:
    chosen = parse_fields(fields, [*QUESTION_ROLES, VALUES, PART])
    table = question_table(path, chosen)
    roles = question_roles(table, chosen)
    questions, lines, ids = list[Question](), list[int](), set[str]()
    answers: dict[str, list[Any]] = {name: [] for name in roles.names["answer"]}
    for line, record in table:
        given_id, concept = (plain_text(roles.cell(role, record)) for role in ("id", "concept"))
        text = question_text(roles, record)
        with at_line(path, line, table.unit):
            question = Question(
                given_id or f"row-{len(ids) + 1}", text, choices_in(roles, record), concept=concept or None
            )
            if question.id in ids:
                raise InputError(f"the id {question.id!r} is used twice")
        ids.add(question.id)
        questions.append(question)
        lines.append(line)
        for name, cells in answers.items():
            cell = record.get(name)
            cells.append(cell if isinstance(cell, int | float | None) else plain_text(cell)[:500])
    if not questions:
        raise InputError(f"{path.name} holds no questions")
    if not answers and "answer" not in chosen:
        answers = _labels_beside(path, len(questions))
    for place, answer in enumerate(_golds(roles, answers, questions, lines)):
        questions[place] = replace(questions[place], answer=answer)
    return questions, Reading(path.name, roles.fields)


def question_roles(table: Table, chosen: Fields) -> Roles:
    roles = Roles(table, "questions", QUESTION_ROLES, chosen)
    if not table.has_header and len(table.names) != 6:
        roles.names = {role: names if role in chosen else [] for role, names in roles.names.items()}
    roles.names["question"] = [name for name in roles.names["question"] if f"{name}.stem" not in table.names]
    roles.require("question")
    if "choices" not in chosen and "choices" not in roles.layout.fields:
        ways = [[name] for name in roles.names["choices"]] or roles.series(_CHOICE_COLUMNS)
        if len(ways) > 1:
            raise roles.unclear("choices", [",".join(way) for way in ways])
        roles.names["choices"] = ways[0] if ways else []
    roles.require("choices")
    return roles


def question_text(roles: Roles, record: Record) -> str:
    context, text = roles.cell("context", record), roles.cell("question", record)
    if not isinstance(text, str):
        return ""
    parts = [*context, text] if isinstance(context, list) else [context, text]
    return " ".join(filter(None, map(plain_text, parts)))


def choices_in(roles: Roles, record: Record) -> tuple[Choice, ...]:
    cells = [record.get(name) for name in roles.names["choices"]]
    if len(cells) == 1:
        return as_choices(cells[0])
    return as_choices({chr(ord("A") + place): cell for place, cell in enumerate(cells)})


def as_choices(given: Any) -> tuple[Choice, ...]:
    """From a list of texts or of objects, a map by label, or parallel lists; or any of these in a cell.

    >>> as_choices("['A) river', 'B) desert']")
    (Choice(label='A', text='river'), Choice(label='B', text='desert'))
    """
    if isinstance(given, str) and len(given) < 10_000:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            given = ast.literal_eval(given)
    try:
        if isinstance(given, dict) and "text" in given:
            pairs = list(zip(given.get("label", LABELS[: len(given["text"])]), given["text"], strict=True))
        elif isinstance(given, dict):
            pairs = [(label, text) for label, text in given.items() if text not in (None, "")]
        elif isinstance(given, list) and all(isinstance(text, str) for text in given):
            pairs = [(chr(ord("A") + place), text) for place, text in enumerate(given[:100])]
        else:
            pairs = [(choice["label"], choice["text"]) for choice in given]
    except (KeyError, TypeError, ValueError):
        raise InputError("each choice needs a label and a text") from None
    labels, texts = [plain_text(label).upper() for label, _ in pairs], [plain_text(text) for _, text in pairs]
    found = [match for text in texts if (match := LABELLED.fullmatch(text))]
    marks = "".join(match[1] for match in found).upper()
    if len(found) == len(texts) and marks in (LABELS[: len(texts)], "12345678"[: len(texts)]):
        texts = [match[2] for match in found]
    return tuple(map(_choice, labels, texts))


def _labels_beside(path: Path, count: int) -> dict[str, list[Any]]:
    """SocialIQA and PIQA publish the answers to `dev.jsonl` in `dev-labels.lst`."""
    beside = path.with_name(f"{path.name.partition('.')[0]}-labels.lst")
    if not beside.is_file():
        return {}
    labels = read_text(beside).split(maxsplit=count)
    if len(labels) != count:
        raise InputError(
            f"{beside.name} does not hold one answer for each of {path.name}'s {count:,} questions"
        )
    return {beside.name: [int(label) if label in set("012345678") else label for label in labels]}


def _golds(
    roles: Roles, answers: dict[str, list[Any]], questions: list[Question], lines: list[int]
) -> list[str | None]:
    """Of several fields, those that name no choice are something else, and the rest must agree."""
    path, choices = roles.table.path, [question.choices for question in questions]
    # The Hub's test splits have -1 for no answer.
    columns = {
        name: [(None if cell == "" else cell, among) for cell, among in zip(cells, choices, strict=True)]
        for name, cells in answers.items()
        if not set(cells) <= {-1, "-1", "", None}
    }
    if len(columns) > 1:
        columns = {name: cells for name, cells in columns.items() if _names_choices(cells)} or columns
    roles.names["answer"] = list(columns)
    golds: list[list[str]] = [[] for _ in questions]
    for name, cells in columns.items():
        try:
            kind = roles.chosen.get(VALUES, roles.layout.values)
            named = read_column(cells, _first_index(roles, cells), kind)
        except Unclear as error:
            raise error.about(path.name, name) from None
        for place, ((cell, among), labels) in enumerate(zip(cells, named, strict=True)):
            if cell is None:
                continue
            if not labels:
                with at_line(path, lines[place], roles.table.unit):
                    known = ", ".join(choice.label for choice in among)
                    raise InputError(f"{cell!r} is neither a label ({known}) nor the text of a choice")
            golds[place] = [label for label in labels if label in (golds[place] or labels)]
            if not golds[place]:
                raise roles.unclear("answer", list(columns))
    return [labels[0] if labels else None for labels in golds]


def _names_choices(cells: Cells) -> bool:
    return any(read(*cell) for cell in cells for read in READERS.values())


def _first_index(roles: Roles, cells: Cells) -> int | None:
    """Numbered columns count as their names do, and a JSON integer is an index into a list."""
    names = roles.names["choices"]
    if roles.layout.first_index is not None:
        return roles.layout.first_index
    if len(names) > 1:
        return {"0": 0, "1": 1}.get(field_name(names[0])[-1:]) if roles.table.has_header else None
    return 0 if any(isinstance(cell, int) for cell, _ in cells) else None
