"""Read another model's predictions: a leaderboard CSV, or JSON Lines with labels or per-choice scores."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hopscope.core.analysis.imported_paths import read_paths
from hopscope.core.analysis.runs import Outcome, Run
from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.fields import Fields
from hopscope.core.data.questions import find_label
from hopscope.core.data.text_files import (
    SEPARATORS,
    Record,
    at_line,
    field_name,
    first_field,
    is_json,
    json_records,
    read_text,
    table_records,
    table_rows,
)
from hopscope.core.models.scores import best, log_softmax
from hopscope.core.runtime.files import file_digest

ID_FIELDS = ("id", "qid", "questionid", "exampleid", "qno", "uid")
PREDICTION_FIELDS = (
    *("prediction", "pred", "predicted", "predictedlabel", "predlabel", "predictedanswer", "predanswer"),
    *("predictedchoice", "chosenanswer", "modelanswer", "modelprediction", "ypred", "guess"),
)
# These often hold the gold answer, so they count only where nothing else is given.
LAST_RESORT_FIELDS = ("answer", "label", "choice", "output", "response")
PROBABILITY_FIELDS = ("probabilities", "probs", "probability", "prob", "p")
SCORE_FIELDS = ("scores", "choicescores", "logits", "logprobs", "logprobabilities", "loglikelihoods")
SCORE_FIELDS_OF_A_CHOICE = ("score", "logit", "logprob", "")


@dataclass
class Import:
    run: Run
    split_size: int
    unknown: list[str]
    repeated: list[str]
    unanswered: list[str]

    @property
    def notices(self) -> list[str]:
        covered = len(self.run.outcomes)
        found = [f"The file covers {covered:,} of the {self.split_size:,} questions."] * (
            covered < self.split_size
        )
        lists = {
            "Left out, as their ids are unknown": self.unknown,
            "Counted once, as they are repeated with the same prediction": self.repeated,
            "Left out, as they have no prediction": self.unanswered,
        }
        return found + [f"{title} ({len(ids):,}): {some_of(ids)}." for title, ids in lists.items() if ids]


def some_of(ids: Sequence[str], count: int = 10) -> str:
    return ", ".join(ids[:count]) + (f" and {len(ids) - count:,} more" if len(ids) > count else "")


def read_predictions(path: Path, questions: Sequence[Question], fields: Fields | None = None) -> Import:
    known = {question.id.lower(): question for question in questions} | {q.id: q for q in questions}
    rows: list[tuple[int, Record, Question]] = []
    unknown = []
    for line, record in _records(path, known):
        given = first_field(record, *ID_FIELDS)
        if given is None:
            raise InputError(
                f"{path.name}, line {line}: there is no id (looked for {', '.join(ID_FIELDS[:3])})"
            )
        if question := known.get(str(given).strip()) or known.get(str(given).strip().lower()):
            rows.append((line, record, question))
        else:
            unknown.append(str(given))
    if not rows:
        seen = f" (it has {some_of(unknown, 2)})" if unknown else ""
        raise InputError(
            f"{path.name} has no id of these questions{seen}", "for another split, give --questions"
        )

    first_index = _first_index(rows, path)
    outcomes: dict[str, Outcome] = {}
    repeated, unanswered = [], []
    for line, record, question in rows:
        with at_line(path, line):
            outcome = _outcome(record, question, first_index)
            if outcome is None:
                unanswered.append(question.id)
            elif outcomes.setdefault(question.id, outcome) is not outcome:
                if outcomes[question.id].prediction != outcome.prediction:
                    raise InputError(f"the id {question.id} is repeated with another prediction; keep one")
                repeated.append(question.id)
    if not outcomes:
        raise InputError(
            f"{path.name} has no prediction (looked for prediction, pred, answer, label and scores)"
        )
    manifest = {"model": "imported", "file": path.name, "file_hash": file_digest(path)}
    run = Run(path.stem, [outcomes[q.id] for q in questions if q.id in outcomes], manifest)
    return Import(run, len(questions), unknown, list(dict.fromkeys(repeated)), unanswered)


def _records(path: Path, known: dict[str, Question]) -> list[tuple[int, Record]]:
    text = read_text(path)
    if is_json(text):
        return list(json_records(text, path))
    records = table_records(text, path, lambda names: len(names) > 1 and bool(names & set(ID_FIELDS)))
    if records is not None:
        return records
    # The leaderboard's form has no header: an id, then a label. Other rows at the top are a title.
    tables = [list(table_rows(text, separator, path)) for separator in SEPARATORS]
    tables += [[(line, cells[:2][::-1] + cells[2:]) for line, cells in rows] for rows in tables]
    rows = max(
        tables, key=lambda rows: (sum(c[0].lower() in known for _, c in rows), sum(len(c) for _, c in rows))
    )
    start = next(
        (n for n, (_, c) in enumerate(rows) if c[0].lower() in known or (len(c) > 1 and len(c[1]) == 1)), 0
    )
    for line, cells in rows[start:]:
        if any(cells[2:]):
            raise InputError(
                f"{path.name}, line {line}: a file with more columns than id and label needs a header"
            )
    return [(line, dict(zip(("id", "prediction"), cells, strict=False))) for line, cells in rows[start:]]


def _said(record: Record, has_scores: bool) -> Any:
    fields = PREDICTION_FIELDS
    if not has_scores and not any(name in record for name in fields):
        return first_field(record, *LAST_RESORT_FIELDS)
    return first_field(record, *fields)


def _as_index(said: Any, question: Question) -> int | None:
    named = {*question.labels, *(choice.text for choice in question.choices)}
    is_number = re.fullmatch(r"\d(\.0)?", str(said)) and str(said) not in named
    return int(float(said)) if is_number else None


def _first_index(rows: list[tuple[int, Record, Question]], path: Path) -> int:
    """Whether numbered predictions count from 0 or from 1."""
    numbers = []
    for line, record, question in rows:
        with at_line(path, line):
            index = _as_index(_said(record, _probabilities(record, question) is not None), question)
        numbers += [] if index is None else [(index, len(question.choices))]
    from_zero, from_one = any(n == 0 for n, _ in numbers), any(n == count for n, count in numbers)
    if numbers and from_zero == from_one:
        raise InputError(
            f"{path.name}: cannot tell whether its numbers count choices from 0 or 1; use letters"
        )
    return int(from_one)


def _outcome(record: Record, question: Question, first_index: int) -> Outcome | None:
    probabilities = _probabilities(record, question)
    said = _said(record, probabilities is not None)
    if said is None:
        if probabilities is None:
            return None
        said = question.labels[best(np.array(probabilities))]
    elif (index := _as_index(said, question)) is not None and index - first_index < len(question.labels):
        said = question.labels[index - first_index]
    paths = read_paths(record)
    return Outcome(
        question,
        find_label(said, question.choices),
        probabilities,
        paths=json.dumps(paths) if paths else None,
    )


def _probabilities(record: Record, question: Question) -> list[float] | None:
    for name in (*PROBABILITY_FIELDS, *SCORE_FIELDS, *SCORE_FIELDS_OF_A_CHOICE):
        if (values := _per_choice(record, name, question)) is None:
            continue
        try:
            scores = np.array([float(str(value).replace(",", ".")) for value in values])
        except ValueError:
            if name == "":
                return None  # Columns A to E may hold the choices' texts.
            raise InputError(f"the {name} are not all numbers") from None
        if len(scores) != len(question.choices) or np.isnan(scores).any() or not math.isfinite(scores.max()):
            raise InputError(
                f"the scores must be {len(question.choices)} finite numbers, one for each choice"
            )
        sums_to_one = name in ("scores", "choicescores", "score", "") and abs(scores.sum() - 1) < 0.03
        is_share = scores.min() >= 0 and scores.sum() > 0 and (name in PROBABILITY_FIELDS or sums_to_one)
        return list((scores / scores.sum() if is_share else np.exp(log_softmax(scores))).tolist())
    return None


def _per_choice(record: Record, name: str, question: Question) -> list[Any] | None:
    """One value a choice: from a list, a map by label, columns such as `score_A`, or the choices."""
    labels, given = [field_name(label) for label in question.labels], record.get(name)
    if isinstance(given, str) and given.startswith("["):
        return given.strip("[]").replace(",", " ").split()
    if isinstance(given, list):
        return given
    if isinstance(given, dict):
        by_label = {field_name(key): value for key, value in given.items()}
        return [
            by_label.get(label, by_label.get(field_name(c.text)))
            for label, c in zip(labels, question.choices, strict=True)
        ]
    if all(name + label in record for label in labels):
        return [record[name + label] for label in labels]
    choices = record.get("choices")
    if isinstance(choices, list) and choices and all(isinstance(c, dict) and name in c for c in choices):
        return [choice[name] for choice in sorted(choices, key=lambda choice: str(choice.get("label", "")))]
    return None
