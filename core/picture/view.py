"""How an explanation is being looked at, and what each stage of the graph shows."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from hopscope.core.contract import Triple
from hopscope.core.contract.graph import Status
from hopscope.core.explain.verdict import percent, points

Measure = Literal["attention", "effect"]
QUESTION_FOLD = "*"
"""The name by which the folded part of the question's column is opened."""


def as_text(value: float | None, measure: Measure) -> str:
    """
    >>> as_text(0.41, "attention"), as_text(0.41, "effect"), as_text(None, "attention")
    ('41%', '+41.0', '')
    """
    return percent(value) if measure == "attention" and value is not None else points(value)


class Stage(NamedTuple):
    title: str
    statuses: tuple[Status, ...]
    """The knowledge links that it draws."""
    weighted: bool = False
    marked: bool = False
    """It marks the roles in sentences, and draws the ties between them."""
    shares: bool = True
    """Its attention is a choice's whole, shared out among the edges, and so adds up."""


STAGES = {
    "amr": Stage("AMR", ()),
    "expansion": Stage("ConceptNet expansion", ("kept", "cut", "capped", "pruned", "suggested")),
    "pruned": Stage("Pruned", ("kept", "cut", "capped", "pruned", "suggested")),
    "subgraph": Stage("Subgraph", ("kept", "cut", "capped", "suggested")),
    "sentences": Stage("Evidence", ("kept", "cut", "capped", "suggested")),
    "roles": Stage("Roles and links", ("kept", "cut", "suggested"), marked=True),
    "attention": Stage("Attention", ("kept", "cut", "suggested"), weighted=True, marked=True),
    "paths": Stage("Decoded paths", ("kept", "cut", "suggested"), weighted=True),
}


@dataclass(frozen=True)
class View:
    stage: str = "attention"
    measure: Measure = "attention"
    focus: str | None = None
    """The choice whose weights are drawn. With none, each edge has those of the choice it serves most."""
    only: tuple[str, ...] = ()
    """Leave out all other choices."""
    opened: tuple[str, ...] = ()
    """Nodes whose folds are open. Each repeat opens more."""
    lit: tuple[Triple, ...] = ()
    pinned: tuple[Triple, ...] = ()
    """Edges to draw whatever their weight."""
    distractors: tuple[str, ...] = ()
    blind: bool = False
    """Do not give away the answer."""
    compact: bool = False
    """Half a page wide, with no folds."""
