"""The question on the page: its explanations before and after the viewer's edits, and the view of it."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hopscope.core.contract import NO_EDITS, ChoiceResult, Edits, Explanation, Question, Triple
from hopscope.core.contract.checked_json import load
from hopscope.core.explain.case import Case
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.runtime.hub import DownloadNeeded
from hopscope.core.runtime.lazy import lazy
from hopscope.core.tours.steps import first_view
from hopscope.dashboard.components.board import Handlers
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, workspace

if TYPE_CHECKING:
    from hopscope.core.systems.comet.suggestions import Suggestion

PER_QUESTION = ("edits", "choice", "rival", "open", "lit", "select", "concept", "suggest", "support")
"""The parameters that mean nothing for another question."""


def current_edits() -> Edits:
    return Edits.from_json(address.get("edits")) if address.get("edits") else NO_EDITS


def current_view(question: Question, stage: str = "attention") -> View:
    return first_view(workspace(), question, view_in_address(question, stage))


def view_in_address(question: Question, stage: str) -> View:
    return View(
        stage=address.get("stage", stage),
        measure="effect" if address.get("width") == "effect" else "attention",
        focus=address.one_of("choice", question.labels) or None,
        opened=load(tuple[str, ...], address.get("open", "[]"), "the address"),
        lit=load(tuple[Triple, ...], address.get("lit", "[]"), "the address"),
    )


def light(triples: list[list[str]]) -> None:
    """Light these edges up, at a stage that draws them. A second click puts them out."""
    wanted = json.dumps(triples, separators=(",", ":"))
    address.update(
        lit="" if wanted == address.get("lit") or not triples else wanted,
        stage="" if address.get("stage") == "amr" else address.get("stage"),
    )


def _open_fold(node: str) -> None:
    address.update(open=json.dumps([*json.loads(address.get("open", "[]")), node], separators=(",", ":")))


VIEW_HANDLERS: Handlers = {"light": light, "open": _open_fold}


@dataclass
class Context:
    setup: Setup
    question: Question
    edits: Edits

    @lazy
    def explanation(self) -> Explanation:
        return self.setup.explain(self.question, self.edits)

    @lazy
    def original(self) -> Explanation | None:
        """The explanation with no edits, if there are any."""
        return self.setup.explain(self.question) if self.edits else None

    @lazy
    def uncut(self) -> Explanation | None:
        """The reworded graph before any cut or addition, whose places the nodes keep."""
        return self.setup.explain(self.question, self.edits.wording_only) if self.edits else None

    @lazy
    def scene(self) -> Scene:
        view = current_view(self.explanation.question)
        if self.suggestions and self.setup.system:
            from hopscope.core.systems.comet.overlay import with_suggestions

            drawn = with_suggestions(self.explanation, self.suggestions, self.setup.system.reasoner.model)
            return Scene(drawn, view, self.uncut or self.explanation)
        return Scene(self.explanation, view, self.uncut)

    @lazy
    def suggestions(self) -> "list[Suggestion] | None":
        """None until the viewer has asked for them, and has allowed any download that they need."""
        if not address.get("suggest") or not self.explanation.can_rerun:
            return None
        try:
            return workspace().completer().suggest(self.explanation)
        except DownloadNeeded:
            return None

    @property
    def choice(self) -> ChoiceResult:
        """The choice in focus, or else the answer."""
        return self.explanation.choice(self.scene.view.focus or self.explanation.prediction)

    @property
    def case(self) -> Case | None:
        system = self.setup.system
        return workspace().case(system, self.question, self.edits) if system else None
