"""A run: one system's predictions on a set of questions. Saved runs are Parquet with a manifest."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hopscope.core.arrays import Array
from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.cabinet import Cabinet
from hopscope.core.measures.statistics import Estimate, rate_estimate
from hopscope.core.models.additive import Additive
from hopscope.core.models.reasoner import CONTROLS
from hopscope.core.models.registry import TEXT_MODELS, model_names, model_title
from hopscope.core.models.scores import best, softmax
from hopscope.core.models.titles import system_title, text_title
from hopscope.core.runtime.files import digest
from hopscope.core.runtime.hub import HubModel
from hopscope.core.runtime.lazy import lazy

FORMAT = 2
NO_ANSWER = ""
"""The prediction of an imported model that gave none that can be read. It is wrong. New in format 2."""
_SCORES = pa.list_(pa.float64())
_SCHEMA = pa.schema(
    {"id": pa.string(), "question": pa.string(), "prediction": pa.string()}
    | dict.fromkeys(("probabilities", "text_scores", "graph_scores"), _SCORES)
    | {"paths": pa.string()}
)


@dataclass
class Outcome:
    question: Question
    prediction: str
    probabilities: list[float] | None = None
    text_scores: list[float] | None = None
    graph_scores: list[float] | None = None
    paths: str | None = None
    """An imported model's scored paths, as JSON."""

    @property
    def is_right(self) -> bool | None:
        return None if self.question.answer is None else self.prediction == self.question.answer

    def pick(self, scores: list[float] | None) -> str | None:
        """The label that these scores would choose alone."""
        return None if scores is None else self.question.labels[best(np.array(scores))]


@dataclass
class Run:
    name: str
    outcomes: list[Outcome]
    manifest: dict[str, Any] = field(default_factory=dict)

    @lazy
    def by_id(self) -> dict[str, Outcome]:
        return {outcome.question.id: outcome for outcome in self.outcomes}

    @property
    def predictions(self) -> dict[str, str | None]:
        return {outcome.question.id: outcome.prediction or None for outcome in self.outcomes}

    @property
    def unanswered(self) -> list[str]:
        return [outcome.question.id for outcome in self.outcomes if outcome.prediction == NO_ANSWER]

    @lazy
    def marks(self) -> dict[str, bool]:
        """Right or wrong, for each question that has an answer."""
        return {o.question.id: o.is_right for o in self.outcomes if o.is_right is not None}

    @property
    def accuracy(self) -> Estimate | None:
        return rate_estimate(sum(self.marks.values()), len(self.marks)) if self.marks else None


def evaluate(system: Additive, questions: Sequence[Question], control: str | None = None) -> Run:
    reasoner, outcomes = system.reasoner, []
    for question, scores in zip(questions, system.score_questions(questions, control), strict=True):
        probabilities = softmax(scores.total)
        text, graph = (None if term is None else term.tolist() for term in (scores.text, scores.graph))
        if system.text_model == "none":
            text = None
        outcomes.append(
            Outcome(question, question.labels[best(probabilities)], probabilities.tolist(), text, graph)
        )
    settings = {
        "model": reasoner.title,
        "text_model": system.text_model,
        "weight": system.weight,
        "control": control,
    }
    hashes = {"text_version": system.text.version, "questions": digest([q.model_input for q in questions])}
    text_model = None if system.text is reasoner.own_text else system.text_model
    name = system_title(reasoner.title, text_model, system.weight)
    if control:
        name += f", {CONTROLS[control].lower()}"
    return Run(name, outcomes, settings | reasoner.provenance | hashes)


def text_alone(run: Run) -> Run:
    """What the run's text model answers with no graph."""
    outcomes = [
        Outcome(o.question, str(o.pick(o.text_scores)), np.exp(o.text_scores).tolist())
        for o in run.outcomes
        if o.text_scores is not None
    ]
    text_model = str(run.manifest.get("text_model"))
    is_own = model_title(text_model) == run.manifest.get("model")
    return Run(f"The text model of {run.name}" if is_own else f"{text_title(text_model)} alone", outcomes)


RUNS = Cabinet("run", "runs", ".parquet", lambda: (*model_names(), *TEXT_MODELS), "--overwrite replaces it")
run_file, saved_runs = RUNS.path, RUNS.names


def save_run(run: Run, name: str, overwrite: bool = False) -> Run:
    rows = [vars(o) | {"id": o.question.id, "question": digest(o.question.model_input)} for o in run.outcomes]
    manifest = run.manifest | {"format": FORMAT, "has_scores": bool(_scores_of(rows))}
    table = pa.Table.from_pylist(rows, _SCHEMA.with_metadata({"hopscope": json.dumps(manifest)}))
    # Saving the same results again loses nothing.
    is_repeat = name in saved_runs() and not overwrite and _read(name)[0] == table.to_pylist()
    with RUNS.saving(name, overwrite or is_repeat) as draft:
        pq.write_table(table, draft)
    return replace(run, name=name, manifest=manifest)


def load_run(name: str, questions: Sequence[Question]) -> Run:
    """The saved run on those of the questions that it answered. Both id and wording must match."""
    rows, manifest = _read(name)
    saved = {(row.pop("id"), row.pop("question")): row for row in rows}
    matches = ((question, saved.get((question.id, digest(question.model_input)))) for question in questions)
    return Run(name, [Outcome(question, **row) for question, row in matches if row], manifest)


def _read(name: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    try:
        table = pq.ParquetFile(run_file(name)).read()
        manifest = json.loads((table.schema.metadata or {})[b"hopscope"])
    except (OSError, KeyError, ValueError):
        raise InputError(f"the run {run_file(name)} is missing or damaged") from None
    if manifest["format"] > FORMAT:
        raise InputError(f"the run {name!r} has format {manifest['format']}; it needs a newer Hopscope")
    return table.to_pylist(), manifest


def _scores_of(rows: list[dict[str, Any]]) -> dict[str, list[float]]:
    """By question, if every answer has them."""
    scores = {row["question"]: row["probabilities"] for row in rows if row["prediction"] != NO_ANSWER}
    return scores if all(scores.values()) else {}


class SavedScores:
    """A saved run's probabilities, serving as the text term."""

    hub_models: Sequence[HubModel] = ()

    def __init__(self, name: str) -> None:
        self.name, self._scores = name, _scores_of(_read(name)[0])
        if not self._scores:
            raise InputError(f"{name!r} has labels but no per-choice scores, so it cannot be the text term")
        self.version = digest(self._scores)

    def has_scored(self, questions: Sequence[Question]) -> bool:
        return True

    def covers(self, question: Question) -> bool:
        return digest(question.model_input) in self._scores

    def score(self, questions: Sequence[Question]) -> list[Array]:
        if missing := [question.id for question in questions if not self.covers(question)]:
            raise InputError(
                f"{self.name!r} has no scores for {missing[0]} as worded; choose another text model"
            )
        return [np.log(np.maximum(self._scores[digest(q.model_input)], 1e-9)) for q in questions]


def has_scores(name: str) -> bool:
    """Whether a saved run can serve as the text term."""
    try:
        return bool(json.loads(pq.read_schema(run_file(name)).metadata[b"hopscope"])["has_scores"])
    except (OSError, KeyError, TypeError, ValueError):
        return False
