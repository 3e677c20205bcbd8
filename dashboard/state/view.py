"""How the graph is drawn, as the URL has it."""

import json

from hopscope.core.contract import Question, Triple
from hopscope.core.contract.checked_json import load
from hopscope.core.picture.public import View
from hopscope.core.tours.public import first_view
from hopscope.dashboard.components.board import Handlers
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import workspace

PER_QUESTION = ("edits", "undo", "choice", "rival", "open", "lit", "select", "concept", "suggest", "support")
"""The parameters that mean nothing for another question."""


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
