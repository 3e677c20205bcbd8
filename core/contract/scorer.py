"""A model is a scorer: it maps a question and a set of edges to a score for each choice.

Edits, effects, faithfulness and exports need no more. Whatever else a model has, it declares in `offers`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from hopscope.core.contract.graph import Graph, Triple
from hopscope.core.contract.question import Question

if TYPE_CHECKING:
    from hopscope.core.arrays import Array


class Variant(NamedTuple):
    """One run of a model: what `read` returned, and which of the graph's edges are present."""

    reading: Any
    keep: Array


class Scores(NamedTuple):
    total: Array
    """A logit for each choice."""
    text: Array | None = None
    graph: Array | None = None
    """Where the model offers terms: log-probabilities, with total = text + weight * graph."""


class Walk(NamedTuple):
    edges: tuple[int, ...]
    """Places in `graph.edges`, from the question to the choice."""
    weight: float


@dataclass
class Trace:
    attention: Array
    """[choices, edges]"""
    walks: list[list[Walk]]
    """For each choice, its heaviest walks first."""


@dataclass
class HeatMap:
    """A table of a model's inner weights."""

    title: str
    note: str
    rows: list[str]
    columns: list[str]
    values: Array
    edges_behind: Callable[[int, int], list[Triple]] = field(default=lambda row, column: [])


@dataclass(frozen=True)
class Offers:
    terms: bool = False
    """Its score is a text term plus a weighted graph term."""
    attention: bool = False
    """`trace` gives attention on edges, and any paths."""
    added_edges: bool = False
    amr: bool = False
    """It reads an AMR, which can be edited."""


class Scorer(ABC):
    title: str
    provenance: dict[str, str]
    """The versions of its weights, and of all that it reads."""
    version: str
    """Changes whenever a score could."""
    offers = Offers()
    stages: tuple[str, ...] = ("subgraph",)
    """The steps in which its graph is shown."""
    text_model, weight = "none", 1.0
    """Where it offers terms."""
    edge_seconds = 7e-5
    """About what it costs to build and read a graph, for each of its edges."""

    @abstractmethod
    def graphs(self, questions: Sequence[Question], parses: Sequence[str | None] = ()) -> list[Graph]:
        """What it reads for each question. A parse that is given takes the parser's place."""

    def read(self, questions: Sequence[Question], graphs: Sequence[Graph]) -> list[Any]:
        """All that `score` needs of each question, worked out once."""
        return list(zip(questions, graphs, strict=True))

    @abstractmethod
    def score(self, variants: Sequence[Variant]) -> list[Scores]: ...

    def cost(self, variant: Variant) -> float:
        """About how many seconds of one core a run takes. It limits how many effects are measured."""
        return 0.0

    def add(self, graph: Graph, triple: Triple) -> None:
        """Put a user's triple into the graph. New concepts become nodes."""
        graph.add(triple)

    def trace(self, graph: Graph, variant: Variant) -> Trace | None:
        """The attention of the real run, by edge and by path."""
        return None

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        return []
