"""What all viewers share, and the model and questions that this viewer has chosen."""

import gc
import inspect
import os
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from hopscope.core.amr.propbank import Sense, find_senses
from hopscope.core.analysis.public import Report, Run, load_run, run_file, saved_runs, text_alone
from hopscope.core.contract import NO_EDITS, Edits, Explanation, InputError, Question
from hopscope.core.data.public import (
    COMMONSENSEQA,
    DATASETS,
    DataFolder,
    Dataset,
    choose_folder,
    find_dataset,
    read_questions,
    remember,
    upload_file,
    upload_names,
)
from hopscope.core.explain.public import Faithfulness
from hopscope.core.models.public import DEFAULT_MODEL, Additive, model_title, system_title, text_model_names
from hopscope.core.picture.public import View
from hopscope.core.runtime.public import file_stamp, holding
from hopscope.core.tours.public import Step, guided_tour
from hopscope.core.workspace import Workspace
from hopscope.dashboard.state import address

TEXT_ALONE = "text-alone"
"""A control beside the graph model's own: the text model with no graph."""
_FEW_QUESTIONS = 100
_opening = threading.Lock()


def workspace() -> Workspace:
    with holding(_opening, "Opening the data"):
        return _open(choose_folder())


@lru_cache(maxsize=2)
def _open(folder: Path) -> Workspace:
    names = inspect.signature(Workspace).parameters.keys() - {"data"}
    options = {name: os.environ.get(f"HOPSCOPE_{name.upper()}") for name in names}
    if options["dataset"] and find_dataset(options["dataset"]) not in DataFolder(folder).datasets:
        options["dataset"] = None  # The viewer has moved on to a folder without it.
    opened = Workspace(folder, **{name: value for name, value in options.items() if value})
    opened.check()
    # Or each full collection walks all of torch's objects, and a click now and then waits 100 ms for it.
    gc.freeze()
    remember(opened.data)
    return opened


def use_data(folder: Path | str) -> None:
    """Switch every viewer to this folder, if it can be read."""
    with _opening:
        data = _open(choose_folder(folder)).data
    remember(data)
    os.environ["HOPSCOPE_DATA"] = str(data.path)


def question_sets() -> dict[str, str]:
    """By name, the title of each dataset and upload."""
    data = workspace().data
    titles = {dataset.name: "Sample" if data.is_sample else dataset.title for dataset in data.datasets}
    return titles | {name: name for name in upload_names()}


def senses() -> dict[str, Sense]:
    return find_senses(workspace().data)


@dataclass(frozen=True)
class Setup:
    model: str
    text_model: str
    weight: float | None
    question_set: str
    """A dataset's name, for its dev set, or an upload's."""

    @classmethod
    def from_address(cls) -> Self:
        try:
            weight = float(address.get("weight")) if address.get("weight") else None
        except ValueError:
            raise InputError("the weight in the address is not a number") from None
        model = address.get("model", DEFAULT_MODEL)
        if any(name.endswith(".safetensors") for name in (model, address.get("text"))):
            raise InputError("the dashboard takes models by name, not by path")
        question_set = address.get("set", workspace().data.dataset.name)
        if question_set not in DATASETS and question_set not in upload_names():
            raise InputError(f"there are no uploaded questions named {question_set!r}")
        if question_set != COMMONSENSEQA.name:
            address.update(set=question_set)  # So that a link opens the same questions on any server.
        return cls(model, address.get("text") or text_model_names(model)[0], weight, question_set)

    def with_models(self, model: str, text_model: str) -> "Setup":
        return replace(self, model=model, text_model=text_model, weight=None)

    @property
    def parameters(self) -> dict[str, str]:
        """Those that open this system."""
        weight = "" if self.weight is None else f"{self.weight:g}"
        is_saved = workspace().is_saved_run(self.model)
        return {"model": self.model, "text": "" if is_saved else self.text_model, "weight": weight}

    @property
    def title(self) -> str:
        if workspace().is_saved_run(self.model):
            return self.model
        text_model = None if self.text_model == self.model else self.text_model
        return system_title(model_title(self.model), text_model, self.weight)

    @property
    def is_sample(self) -> bool:
        return workspace().data.is_sample

    @property
    def dataset(self) -> Dataset | None:
        """None for an upload."""
        return DATASETS.get(self.question_set)

    @property
    def saved_runs(self) -> list[str]:
        """Those that answer some of these questions."""
        questions = self._question_file
        return [name for name in saved_runs() if _answers_any(name, file_stamp(run_file(name)), questions)]

    @property
    def questions(self) -> dict[str, Question]:
        return _questions(self._question_file)

    @property
    def system(self) -> Additive | None:
        """None for a saved run."""
        is_saved = workspace().is_saved_run(self.model)
        return None if is_saved else workspace().system(self.model, self.text_model, self.weight)

    def explain(self, question: Question, edits: Edits = NO_EDITS) -> Explanation:
        return workspace().explain(question, self.model, self.text_model, edits, self.weight)

    def step(self, question: Question, edits: Edits, view: View, title: str = "", caption: str = "") -> Step:
        return Step(title, caption, question, self.model, self.text_model, self.weight, edits, view)

    def run(self, control: str | None = None) -> Run:
        if control == TEXT_ALONE:
            return text_alone(self.run())
        return _run(workspace(), self, control, self._version)

    def is_ready(self, control: str | None = None) -> bool:
        """Whether its run is at hand, so that showing it starts no long job and no download."""
        system, questions = self.system, list(self.questions.values())
        if system is None:
            return True
        if not self.has_scored(self.text_model):
            return False
        if control == TEXT_ALONE:
            control = None
        is_quick = len(questions) <= _FEW_QUESTIONS and (self.dataset or not system.missing_downloads())
        return bool(is_quick) or system.reasoner.has_scored(questions, control)

    @property
    def report(self) -> Report:
        return self.report_under(None)

    def report_under(self, control: str | None) -> Report:
        return _report(workspace(), self, control, self._version)

    @property
    def faithfulness(self) -> Faithfulness:
        return _faithfulness(workspace(), self, self._version)

    @property
    def guided_tour(self) -> list[Step]:
        """With the weaker text model, beside which the graph visibly matters.

        It is told on the dev set until both of its models have run on an upload.
        """
        told = self
        if not self.dataset and not all(self.with_models(m, "none").is_ready() for m in ("acp", "mhgrn")):
            told = replace(self, question_set=workspace().data.dataset.name)
        told = told.with_models("acp", "flan-t5-base" if told.has_scored("flan-t5-base") else "none")
        return _guided_tour(workspace(), told, told._version)

    def ready_text_models(self) -> list[str]:
        """Those that have scored these questions already, so that showing them starts no long job."""
        return list(filter(self.has_scored, text_model_names()))

    def has_scored(self, text_model: str) -> bool:
        return workspace().has_scored(text_model, list(self.questions.values()))

    @property
    def _version(self) -> object:
        """Changes when the run, the model, the questions or the graph do, though their names stay."""
        model = file_stamp(run_file(self.model)) if self.model in saved_runs() else self.system
        return model, self._question_file, workspace().tools.store().version

    @property
    def _question_file(self) -> tuple[Path, str]:
        if self.dataset:
            path = replace(workspace().data, dataset=self.dataset).split("dev")
        else:
            path = upload_file(self.question_set)
        return path, file_stamp(path)


@lru_cache(maxsize=8)
def _questions(file: tuple[Path, str]) -> dict[str, Question]:
    return {question.id: question for question in read_questions(file[0])}


@lru_cache(maxsize=256)
def _answers_any(run: str, stamp: str, file: tuple[Path, str]) -> bool:
    try:
        return bool(load_run(run, list(_questions(file).values())).outcomes)
    except InputError:
        return True  # A damaged run stays listed, and says so when it is opened.


@lru_cache(maxsize=32)
def _run(opened: Workspace, setup: Setup, control: str | None, version: object) -> Run:
    return opened.evaluate(
        setup.model, setup.text_model, list(setup.questions.values()), control, setup.weight
    )


@lru_cache(maxsize=8)
def _report(opened: Workspace, setup: Setup, control: str | None, version: object) -> Report:
    return Report(setup.run(control), opened.tools.store(), None if control else setup.system)


@lru_cache(maxsize=8)
def _faithfulness(opened: Workspace, setup: Setup, version: object) -> Faithfulness:
    return opened.faithfulness(setup.model, setup.text_model, list(setup.questions.values()), setup.weight)


@lru_cache(maxsize=4)
def _guided_tour(opened: Workspace, setup: Setup, version: object) -> list[Step]:
    return guided_tour(opened, list(setup.questions.values()), setup.text_model)
