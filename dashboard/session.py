"""What all viewers share, and the model and questions that this viewer has chosen."""

import gc
import os
import threading
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from hopscope.core.amr.propbank import Sense, find_senses
from hopscope.core.analysis.report import Report
from hopscope.core.analysis.runs import Run, run_file, saved_runs
from hopscope.core.contract import NO_EDITS, Edits, Explanation, Question
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import DataFolder, choose_data, remember
from hopscope.core.data.uploads import upload_file, upload_names
from hopscope.core.errors import InputError
from hopscope.core.explain.case import System
from hopscope.core.explain.faithfulness import Faithfulness
from hopscope.core.files import file_stamp
from hopscope.core.models.registry import DEFAULT_MODEL, DEFAULT_TEXT_MODEL, TEXT_MODELS
from hopscope.core.models.text import Flan
from hopscope.core.picture.view import View
from hopscope.core.sharing.steps import Step
from hopscope.core.sharing.story import guided_tour
from hopscope.core.workspace import Workspace
from hopscope.dashboard import address

_opening = threading.Lock()


def workspace() -> Workspace:
    with _opening:
        return _open(choose_data())


@lru_cache(maxsize=2)
def _open(data: DataFolder) -> Workspace:
    opened = Workspace(
        data.path, *(os.environ.get(f"HOPSCOPE_{name}") for name in ("DEVICE", "PARSER", "GRAPH"))
    )
    opened.check()
    # Or each full collection walks all of torch's objects, and a click now and then waits 100 ms for it.
    gc.freeze()
    remember(data)
    return opened


def use_data(folder: Path | str) -> None:
    """Switch every viewer to this folder, if it can be read."""
    data = choose_data(folder)
    with _opening:
        _open(data)
    remember(data)
    os.environ["HOPSCOPE_DATA"] = str(data.path)


def senses() -> dict[str, Sense]:
    return find_senses(workspace().data)


@dataclass(frozen=True)
class Setup:
    model: str
    text_model: str
    weight: float | None
    question_set: str
    """An upload's name, or empty for the dev set."""

    @classmethod
    def from_address(cls) -> Self:
        try:
            weight = float(address.get("weight")) if address.get("weight") else None
        except ValueError:
            raise InputError("the weight in the address is not a number") from None
        model = address.get("model", DEFAULT_MODEL)
        if model.endswith(".safetensors"):
            raise InputError("the dashboard takes models by name, not by path")
        if address.get("set") and address.get("set") not in upload_names():
            raise InputError(f"there are no uploaded questions named {address.get('set')!r}")
        return cls(model, address.get("text", DEFAULT_TEXT_MODEL), weight, address.get("set"))

    def with_models(self, model: str, text_model: str) -> "Setup":
        return replace(self, model=model, text_model=text_model, weight=None)

    @property
    def is_sample(self) -> bool:
        return workspace().data.is_sample

    @property
    def questions(self) -> dict[str, Question]:
        return _questions(self._question_file)

    @property
    def system(self) -> System | None:
        """None for a saved run."""
        is_saved = workspace().is_saved_run(self.model)
        return None if is_saved else workspace().system(self.model, self.text_model, self.weight)

    def explain(self, question: Question, edits: Edits = NO_EDITS) -> Explanation:
        return workspace().explain(question, self.model, self.text_model, edits, self.weight)

    def step(self, question: Question, edits: Edits, view: View, title: str = "", caption: str = "") -> Step:
        return Step(title, caption, question, self.model, self.text_model, self.weight, edits, view)

    def run(self, control: str | None = None) -> Run:
        return _run(workspace(), self, control, self._version)

    @property
    def report(self) -> Report:
        return _report(workspace(), self, self._version)

    @property
    def faithfulness(self) -> Faithfulness:
        return _faithfulness(workspace(), self, self._version)

    @property
    def guided_tour(self) -> list[Step]:
        """With the weaker text model, beside which the graph visibly matters."""
        text_model = "flan-t5-base" if "flan-t5-base" in self.ready_text_models() else "none"
        told = self.with_models("acp", text_model)
        return _guided_tour(workspace(), told, told._version)

    def ready_text_models(self) -> list[str]:
        """Those that have scored these questions already, so that showing them starts no long job."""
        scorers = {name: workspace().system("mhgrn", name).text for name in TEXT_MODELS}
        questions = list(self.questions.values())
        return [name for name, s in scorers.items() if not isinstance(s, Flan) or s.has_scored(questions)]

    @property
    def _version(self) -> object:
        """Changes when the run, the model, the questions or the graph do, though their names stay."""
        model = file_stamp(run_file(self.model)) if self.model in saved_runs() else self.system
        return model, self._question_file, workspace().tools.store().version

    @property
    def _question_file(self) -> tuple[Path, str]:
        path = upload_file(self.question_set) if self.question_set else workspace().data.split("dev")
        return path, file_stamp(path)


@lru_cache(maxsize=8)
def _questions(file: tuple[Path, str]) -> dict[str, Question]:
    return {question.id: question for question in read_questions(file[0])}


@lru_cache(maxsize=32)
def _run(opened: Workspace, setup: Setup, control: str | None, version: object) -> Run:
    return opened.evaluate(
        setup.model, setup.text_model, list(setup.questions.values()), control, setup.weight
    )


@lru_cache(maxsize=8)
def _report(opened: Workspace, setup: Setup, version: object) -> Report:
    return Report(setup.run(), opened.tools.store(), setup.system)


@lru_cache(maxsize=8)
def _faithfulness(opened: Workspace, setup: Setup, version: object) -> Faithfulness:
    return opened.faithfulness(setup.model, setup.text_model, list(setup.questions.values()), setup.weight)


@lru_cache(maxsize=4)
def _guided_tour(opened: Workspace, setup: Setup, version: object) -> list[Step]:
    return guided_tour(opened, list(setup.questions.values()), setup.text_model)
