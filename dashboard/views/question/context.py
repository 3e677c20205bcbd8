"""The question on the page: its explanations before and after the viewer's edits, and the view of it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hopscope.core.contract import ChoiceResult, Edits, Explanation, Question
from hopscope.core.explain.case import Case
from hopscope.core.picture.scene import Scene
from hopscope.core.runtime.hub import DownloadNeeded
from hopscope.core.runtime.lazy import lazy
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, workspace
from hopscope.dashboard.state.view import current_view

if TYPE_CHECKING:
    from hopscope.core.systems.comet.suggestions import Suggestion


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
