"""The one door to Hopscope's abilities, for the dashboard, the commands and notebooks alike."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from hopscope.core.amr.released import find_parser
from hopscope.core.analysis.imported_paths import explain_imported
from hopscope.core.analysis.predictions import Import, read_predictions
from hopscope.core.analysis.report import Report
from hopscope.core.analysis.runs import Run, SavedScores, evaluate, load_run, run_file, save_run, saved_runs
from hopscope.core.contract import NO_EDITS, Edits, Explanation, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.fields import Fields
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import choose_data
from hopscope.core.explain.case import Case, System
from hopscope.core.explain.contrast import Contrast, contrast
from hopscope.core.explain.faithfulness import Faithfulness, measure_faithfulness
from hopscope.core.knowledge.own_graph import OwnGraph
from hopscope.core.models.checkpoints import load_model
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.reasoner import Reasoner, Tools
from hopscope.core.models.registry import (
    DEFAULT_MODEL,
    DEFAULT_TEXT_MODEL,
    DEFAULT_WEIGHT,
    TEXT_MODELS,
    architectures,
    find_checkpoint,
    find_weights,
    has_encoder,
    model_names,
    model_title,
    shipped_names,
    text_model_names,
)
from hopscope.core.models.text import Flan, NoText, TextScorer
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.devices import choose_device
from hopscope.core.runtime.files import CHECKPOINTS, file_digest

if TYPE_CHECKING:
    from hopscope.core.systems.comet.system import CompletionSystem
    from hopscope.core.systems.prover.system import ProvingSystem
    from hopscope.core.systems.rnnlogic.system import RuleSystem
    from hopscope.core.systems.srlgrn.system import ReadingSystem

Kept = TypeVar("Kept")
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
        self._kept: dict[tuple[object, ...], Any] = {}
        self._lock = threading.RLock()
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
    ) -> System:
        """The default text model is a joint model's own, or else Flan-T5 large.

        The default weight is 1 beside its own or none, or else 0.5.
        """
        if weight is not None and not (math.isfinite(weight) and weight >= 0):
            raise InputError(f"the weight must be 0 or more, not {weight}")
        if self.is_saved_run(model):
            raise InputError(f"{model!r} is a saved run, whose model cannot be run again")
        model, text_model = _usual_name(model), _usual_name(text_model) if text_model else None
        checkpoint = find_checkpoint(model)
        tuned = self._tuned(checkpoint) if checkpoint and has_encoder(checkpoint) else None
        text_model = text_model or (model if tuned else DEFAULT_TEXT_MODEL)
        text = self.text_scorer(text_model)
        weights = file_digest(checkpoint) if checkpoint and checkpoint.is_file() else None
        title = "" if model in architectures() else model_title(Path(model).name.removesuffix(".safetensors"))
        reasoner = self._keep(
            ("model", model, weights, self.tools.store().version, self.tools.parser.version),
            lambda: Reasoner(*load_model(model), self.tools, title, tuned),
        )
        if weight is None:
            weight = 1.0 if text_model == "none" or text is tuned else DEFAULT_WEIGHT
        return System(reasoner, text_model, text, weight)

    def text_scorer(self, name: str) -> TextScorer:
        if name in TEXT_MODELS:
            source = TEXT_MODELS[name]
            return self._keep(("text", name), lambda: Flan(source, self.tools.device) if source else NoText())
        if name in saved_runs():
            return self._keep(("text", file_digest(run_file(name))), lambda: SavedScores(name))
        if name.endswith(".safetensors") or name in (*text_model_names(), *model_names()):
            return self._tuned(find_weights(name))
        raise InputError(
            f"there is no text model {name!r}; choose from {', '.join([*text_model_names(), *saved_runs()])}"
        )

    def has_scored(self, text_model: str, questions: Sequence[Question]) -> bool:
        scorer = self.text_scorer(text_model)
        return not isinstance(scorer, Flan | TunedScorer) or scorer.has_scored(questions)

    def _tuned(self, checkpoint: Path) -> TunedScorer:
        read_card(checkpoint)
        return self._keep(
            ("text", file_digest(checkpoint)), lambda: TunedScorer(checkpoint, self.tools.device)
        )

    def reader(self, model: Path | str = "srlgrn") -> "ReadingSystem":
        """SRLGRN, `srlgrn-no-graph`, or a checkpoint from `train srlgrn`."""
        from hopscope.core.systems.srlgrn.system import ReadingSystem

        path = CHECKPOINTS / f"{model}.safetensors" if model in ("srlgrn", "srlgrn-no-graph") else Path(model)
        read_card(path)
        return self._keep(("reader", file_digest(path)), lambda: ReadingSystem(path, self.tools))

    def rules(self, graph: Path | str = "family", checkpoint: Path | str | None = None) -> "RuleSystem":
        """RNNLogic on a named graph, or on a file or folder of triples."""
        from hopscope.core.systems.rnnlogic.knowledge import open_knowledge
        from hopscope.core.systems.rnnlogic.system import RuleSystem

        knowledge = open_knowledge(graph, self.data, self.tools.store)
        path = Path(checkpoint) if checkpoint else knowledge.rules_file(str(self.tools.device))
        read_card(path)
        return self._keep(
            ("rules", knowledge.version, file_digest(path)), lambda: RuleSystem(knowledge, path)
        )

    def completer(self, checkpoint: Path | str | None = None) -> "CompletionSystem":
        """COMET: the shipped models, or a checkpoint from `train comet`."""
        from hopscope.core.systems.comet.system import CompletionSystem

        path = Path(checkpoint) if checkpoint else None
        if path:
            read_card(path)
        return self._keep(
            ("completer", path and file_digest(path)), lambda: CompletionSystem(path, self.tools)
        )

    def prover(self, checkpoint: Path | str | None = None) -> "ProvingSystem":
        """PRover, or a checkpoint from `train prover`."""
        from hopscope.core.systems.prover.system import ProvingSystem

        path = Path(checkpoint or CHECKPOINTS / "prover.safetensors")
        read_card(path)
        return self._keep(("prover", file_digest(path)), lambda: ProvingSystem(path, self.tools))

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

    def _keep(self, key: tuple[object, ...], make: Callable[[], Kept]) -> Kept:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            kept: Kept = self._kept[key]
            return kept


def covered(system: System, questions: list[Question]) -> list[Question]:
    if isinstance(system.text, SavedScores):
        return [question for question in questions if system.text.covers(question)] or questions
    return questions


def _usual_name(name: str) -> str:
    """A built-in name however it was typed; a user's own name as it is."""
    usual = name.lower().removeprefix("google/")
    return usual if usual in shipped_names() and name not in saved_runs() else name
