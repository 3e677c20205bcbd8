"""The one door to Hopscope's abilities, for the dashboard, the commands and notebooks alike."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopscope.core.amr.released import find_parser
from hopscope.core.analysis.imported_paths import explain_imported
from hopscope.core.analysis.predictions import Import, read_predictions
from hopscope.core.analysis.probes import DEFAULT_COUNT, Probe, Probing
from hopscope.core.analysis.report import Report
from hopscope.core.analysis.runs import Run, SavedScores, evaluate, load_run, run_file, save_run, saved_runs
from hopscope.core.contract import NO_EDITS, Edits, Explanation, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.fields import Fields
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import choose_data
from hopscope.core.explain.case import Case
from hopscope.core.explain.contrast import Contrast, contrast
from hopscope.core.explain.faithfulness import Faithfulness, measure_faithfulness
from hopscope.core.knowledge.own_graph import OwnGraph
from hopscope.core.models.additive import Additive, TextScorer
from hopscope.core.models.checkpoints import load_model
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.models.registry import (
    DEFAULT_MODEL,
    DEFAULT_TEXT_MODEL,
    DEFAULT_WEIGHT,
    TEXT_MODELS,
    ModelName,
    architecture,
    architectures,
    model_names,
    plugin_version,
    resolve,
)
from hopscope.core.models.text import Flan, NoText
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.cards import checked_digest
from hopscope.core.runtime.devices import choose_device
from hopscope.core.runtime.files import file_digest
from hopscope.core.systems import catalog

Questions = Sequence[Question] | Path | str | None
"""Questions, a file of them, or None for the dev set."""


class Workspace:
    """Data and models, each loaded when first needed."""

    def __init__(
        self,
        data: Path | str | None = None,
        device: str | None = None,
        parser: Path | str | None = None,
        graph: Path | str | None = None,
        corpus: Path | str | None = None,
        dataset: str | None = None,
        roles: Path | str | None = None,
        fields: Fields | str | None = None,
    ) -> None:
        """`graph` is a table of triples to use in place of ConceptNet; `corpus` is text to retrieve from.

        `roles` is a role tagger from `train roles`. `fields` names the graph's head, relation and tail.
        """
        self.data = choose_data(data, dataset)
        files = [Path(path).expanduser() if path else None for path in (graph, corpus, roles)]
        for path in filter(None, files):
            if not path.exists():
                raise InputError(f"{path} does not exist")
        own = OwnGraph(files[0], fields) if files[0] else None
        self.tools = Tools(self.data, choose_device(device), find_parser(parser), own, *files[1:])
        self.case = lru_cache(maxsize=64)(Case.open)

    @cached_property
    def dev(self) -> list[Question]:
        return read_questions(self.data.split("dev"))

    def check(self) -> None:
        """Raise InputError unless the data folder's questions and ConceptNet can be read."""
        _ = self.dev, self.tools.store()

    def questions(self, given: Questions = None, fields: Fields | None = None) -> list[Question]:
        if given is None:
            return self.dev
        return read_questions(given, fields) if isinstance(given, str | Path) else list(given)

    def question(self, wanted: Question | str, among: Questions = None) -> Question:
        if isinstance(wanted, Question):
            return wanted
        found = next((question for question in self.questions(among) if question.id == wanted.strip()), None)
        if found is None:
            place = "the questions given" if among else self.data.dev_title
            raise InputError(f"there is no question with the id {wanted!r} in {place}")
        return found

    def system(
        self, model: str = DEFAULT_MODEL, text_model: str | None = None, weight: float | None = None
    ) -> Additive:
        """The default text model is a joint model's own, or else Flan-T5 large.

        The default weight is 1 beside its own or none, or else 0.5.
        """
        if weight is not None and not (math.isfinite(weight) and weight >= 0):
            raise InputError(f"the weight must be 0 or more, not {weight}")
        if self.is_saved_run(model):
            raise InputError(f"{model!r} is a saved run, whose model cannot be run again")
        text: TextScorer
        name = resolve(model)
        reasoner = self._reasoner(name)
        if not text_model and name.has_encoder:
            text_model, text = name.name, self._tuned(name)
        else:
            text_model, text = self._text(text_model or DEFAULT_TEXT_MODEL)
        if weight is None:
            weight = 1.0 if text_model == "none" or text is reasoner.own_text else DEFAULT_WEIGHT
        return Additive(reasoner, text, text_model, weight)

    def has_scored(self, text_model: str, questions: Sequence[Question]) -> bool:
        return self._text(text_model)[1].has_scored(questions)

    def _reasoner(self, name: ModelName) -> Reasoner:
        tools, code = self.tools, plugin_version(name.architecture)
        is_users_own = name.name not in architectures()

        def make() -> Reasoner:
            if not is_users_own and issubclass(kind := architecture(name.name), Reasoner):
                reasoner: Reasoner = kind(tools, code)
                return reasoner
            reasoner = NetworkReasoner(
                *load_model(name), tools, self._tuned(name) if name.has_encoder else None
            )
            if is_users_own:
                reasoner.title = name.title
            return reasoner

        return tools.keep((name, code, tools.store().version, tools.parser.version), make)

    def _text(self, given: str) -> tuple[str, TextScorer]:
        """With its name in the usual spelling."""
        keep, usual = self.tools.keep, given.lower().removeprefix("google/")
        if given in saved_runs():
            return given, keep(("text", file_digest(run_file(given))), lambda: SavedScores(given))
        if usual not in TEXT_MODELS:
            name = resolve(given, "text model")
            return name.name, self._tuned(name)
        if source := TEXT_MODELS[usual]:
            return usual, keep(("text", usual), lambda: Flan(source, self.tools.device))
        return usual, keep(("text", usual), NoText)

    def _tuned(self, name: ModelName) -> TunedScorer:
        if (checkpoint := name.checkpoint) is None:
            raise InputError(f"the plug-in {name.name} has no text encoder")
        key = "text", checked_digest(checkpoint)
        return self.tools.keep(key, lambda: TunedScorer(checkpoint, self.tools.device))

    def is_saved_run(self, model: str) -> bool:
        return model in saved_runs() and model not in model_names()

    def explain(
        self,
        question: Question | str,
        model: str = DEFAULT_MODEL,
        text_model: str | None = None,
        edits: Edits = NO_EDITS,
        weight: float | None = None,
    ) -> Explanation:
        """Explain a question, or the dev question with this id."""
        question = self.question(question)
        if not self.is_saved_run(model):
            return self.case(self.system(model, text_model, weight), question, edits).explanation
        if edits:
            raise InputError(f"{model!r} is a saved run, so its graph cannot be edited")
        return explain_imported(self.evaluate(model, questions=[question]).outcomes[0], model, self.tools)

    def contrast(
        self,
        question: Question | str,
        first: str,
        second: str,
        model: str = DEFAULT_MODEL,
        text_model: str | None = None,
        edits: Edits = NO_EDITS,
        weight: float | None = None,
    ) -> Contrast:
        """What separates two choices, and the fewest cuts found that swap them."""
        question = self.question(question)
        if first == second or not {first, second} <= set(question.labels):
            raise InputError(f"name two different choices from {', '.join(question.labels)}")
        return contrast(self.case(self.system(model, text_model, weight), question, edits), first, second)

    def parse(self, texts: Sequence[str]) -> list[str]:
        """One PENMAN graph for each text."""
        return self.tools.parser.parse(texts)

    def evaluate(
        self,
        model: str = DEFAULT_MODEL,
        text_model: str | None = None,
        questions: Questions = None,
        control: str | None = None,
        weight: float | None = None,
    ) -> Run:
        """A model's run, or the saved run of that name. Saved scores limit it to the questions they cover."""
        asked = self.questions(questions)
        if self.is_saved_run(model):
            if control:
                raise InputError(f"{model!r} is a saved run, so it cannot be run under a control")
            run = load_run(model, asked)
            if not run.outcomes:
                raise InputError(f"the run {model!r} answers none of these questions")
            return run
        system = self.system(model, text_model, weight)
        return evaluate(system, covered(system, asked), control)

    def analyse(
        self,
        model: str = DEFAULT_MODEL,
        text_model: str | None = None,
        questions: Questions = None,
        weight: float | None = None,
    ) -> Report:
        """A run with the causes of its errors."""
        run = self.evaluate(model, text_model, questions, weight=weight)
        system = None if self.is_saved_run(model) else self.system(model, text_model, weight)
        return Report(run, self.tools.store(), system)

    def faithfulness(
        self,
        model: str = DEFAULT_MODEL,
        text_model: str = "none",
        questions: Questions = None,
        weight: float | None = None,
    ) -> Faithfulness:
        system = self.system(model, text_model, weight)
        return measure_faithfulness(system, covered(system, self.questions(questions)))

    def probe(
        self,
        model: str = DEFAULT_MODEL,
        text_model: str = "none",
        count: int = DEFAULT_COUNT,
        seed: int = 0,
        only: Sequence[str] = (),
        weight: float | None = None,
    ) -> list[Probe]:
        """Whether it uses a fact as a person would, on `count` generated questions a probe."""
        system = self.system(model, text_model, weight)
        if isinstance(system.text, SavedScores):
            raise InputError(f"{text_model!r} is a saved run, which cannot score generated questions")
        return Probing(system, system.reasoner.store, count, seed).results(only)

    def import_predictions(
        self,
        path: Path | str,
        name: str,
        questions: Questions = None,
        overwrite: bool = False,
        fields: Fields | None = None,
    ) -> Import:
        imported = read_predictions(Path(path), self.questions(questions), fields)
        imported.run = save_run(imported.run, name, overwrite)
        return imported

    if not TYPE_CHECKING:  # Or a checker would take any misspelt name for a method.

        def __getattr__(self, name: str) -> Any:
            """`reader`, `completer`, `rules` and `prover`: each opens the system whose spec names it."""
            for system, spec in catalog.SPECS.items():
                if spec.method == name:
                    return partial(catalog.find(system, "system:open_system"), self.tools)
            raise AttributeError(f"'Workspace' object has no attribute {name!r}")

        def __dir__(self) -> list[str]:
            return [*super().__dir__(), *(spec.method for spec in catalog.SPECS.values() if spec.method)]


def covered(system: Additive, questions: list[Question]) -> list[Question]:
    if isinstance(system.text, SavedScores):
        return [question for question in questions if system.text.covers(question)] or questions
    return questions
