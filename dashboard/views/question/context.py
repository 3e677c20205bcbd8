"""The question on the page: its explanations before and after the viewer's edits, and the view of it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hopscope.core.contract import Edits, Explanation, Question
from hopscope.core.explain.public import Case
from hopscope.core.picture.public import Scene
from hopscope.core.runtime.public import DownloadNeeded, lazy
from hopscope.core.systems.catalog import SPECS
from hopscope.core.tours.public import Step, step_scene
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, workspace
from hopscope.dashboard.state.view import view_in_address

if TYPE_CHECKING:
    from hopscope.core.systems.comet.public import Suggestion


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
    def step(self) -> Step:
        step = self.setup.step(self.question, self.edits, view_in_address(self.question, "attention"))
        return replace(step, suggests=bool(self.suggestions))

    @lazy
    def scene(self) -> Scene:
        return step_scene(workspace(), self.step)

    @lazy
    def suggestions(self) -> "list[Suggestion] | None":
        """None until the viewer has asked for them, and has allowed any download that they need."""
        if not address.get("suggest") or "comet" not in SPECS or not self.explanation.can_rerun:
            return None
        from hopscope.core.systems.comet.public import open_system

        try:
            return open_system(workspace().tools).suggest(self.explanation)
        except DownloadNeeded:
            return None

    @property
    def case(self) -> Case | None:
        system = self.setup.system
        return workspace().case(system, self.question, self.edits) if system else None
