"""Read questions: CommonsenseQA's JSON Lines, in the official or the Hugging Face form, or CSV."""

from pathlib import Path
from typing import Any

from hopscope.core.contract import LABELS, Choice, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.data.fields import Fields
from hopscope.core.data.text_files import (
    Record,
    at_line,
    field_name,
    first_field,
    is_json,
    json_records,
    read_text,
    table_records,
)

TEXT_FIELDS = ("stem", "questionstem", "question")
ANSWER_FIELDS = ("answerkey", "answer", "correctanswer", "gold", "label")
CHOICE_PREFIXES = ("", "choice", "option")


def read_questions(path: Path | str, fields: Fields | None = None) -> list[Question]:
    path = Path(path)
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty")
    records = json_records(text, path) if is_json(text) else table_records(text, path, _is_header)
    if records is None:
        raise InputError(f"{path.name} is neither JSON Lines nor a table with the columns question, A and B")
    questions: dict[str, Question] = {}
    for line, record in records:
        with at_line(path, line):
            question = _question(record, f"row-{len(questions) + 1}")
            if question.id in questions:
                raise InputError(f"the id {question.id!r} is used twice")
        questions[question.id] = question
    if not questions:
        raise InputError(f"{path.name} holds no questions")
    return list(questions.values())


def find_label(value: Any, choices: tuple[Choice, ...]) -> str:
    """The choice that a cell names, by its label or by its text.

    >>> choices = (Choice("A", "river"), Choice("B", "desert"))
    >>> find_label("(b)", choices), find_label("River", choices)
    ('B', 'A')
    """
    said = tidy(str(value)).lower()
    named = [c.label for c in choices if c.label.lower() == said.strip("().:")]
    named = named or [c.label for c in choices if c.text.lower() == said]
    if not named:
        labels = ", ".join(choice.label for choice in choices)
        raise InputError(f"{value!r} is neither a label ({labels}) nor the text of a choice")
    return named[0]


def _is_header(names: set[str]) -> bool:
    return bool(names & set(TEXT_FIELDS)) and any(prefix + "a" in names for prefix in CHOICE_PREFIXES)


def _question(record: Record, default_id: str) -> Question:
    if isinstance(nested := record.get("question"), dict):
        record = record | {"question": None} | {field_name(name): value for name, value in nested.items()}
    text = first_field(record, *TEXT_FIELDS)
    if not isinstance(text, str):
        raise InputError("the question's text is missing")
    choices = _choices(record)
    answer, concept = first_field(record, *ANSWER_FIELDS), first_field(record, "questionconcept", "concept")
    given_id = first_field(record, "id", "qid", "questionid")
    return Question(
        id=default_id if given_id is None else str(given_id).strip(),
        text=tidy(text),
        choices=choices,
        answer=None if answer is None or not choices else find_label(answer, choices),
        concept=None if concept is None else str(concept).strip(),
    )


def _choices(record: Record) -> tuple[Choice, ...]:
    given = first_field(record, "choices", "options")
    try:
        if given is None:
            cells = (first_field(record, *(p + label.lower() for p in CHOICE_PREFIXES)) for label in LABELS)
            pairs = [(label, cell) for label, cell in zip(LABELS, cells, strict=True) if cell is not None]
            if pairs and first_field(record, *(prefix + "i" for prefix in CHOICE_PREFIXES)):
                raise InputError(f"a question takes at most {len(LABELS)} choices, A to {LABELS[-1]}")
        elif isinstance(given, dict):
            pairs = list(zip(given["label"], given["text"], strict=True))
        elif isinstance(given, list) and all(isinstance(choice, str) for choice in given):
            return Question.ask("?", given).choices
        else:
            pairs = [(choice["label"], choice["text"]) for choice in given]
    except (KeyError, TypeError, ValueError):
        raise InputError("each choice needs a label and a text") from None
    return tuple(Choice(str(label).strip().upper(), "" if t is None else tidy(str(t))) for label, t in pairs)
