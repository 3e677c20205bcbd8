"""Lists of questions. One is too long for a URL, so the cache keeps it and the parameter `pick` names it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from hopscope.core.runtime.public import Shelf, digest
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import taking_turns
from hopscope.dashboard.state.session import Setup

_PICKS = Shelf("picks", "1")


@dataclass
class Pick:
    """The questions behind a mark: a list with its title, or only Browse's filters."""

    title: str = ""
    ids: Sequence[str] = ()
    parameters: dict[str, str] = field(default_factory=dict)

    def keep(self) -> str:
        """Its name. The list stays as it is under another model, so its title says whose it is."""
        title = self.title if "model" in self.parameters else f"{self.title} ({Setup.from_address().title})"
        name, content = digest(title, list(self.ids))[:12], json.dumps([title, list(self.ids)]).encode()
        with taking_turns():
            _PICKS.get([name], str, lambda _: [content], "", 1)
        return name

    def browse(self) -> None:
        address.go("browse", pick=self.keep() if self.title else "", **self.parameters)


def current_pick() -> Pick | None:
    if not (name := address.get("pick")):
        return None
    if found := _PICKS.find([name]):
        return Pick(*json.loads(found[name]))
    notice("The list of questions that this link names is no longer in the cache, so it is not applied.")
    return None
