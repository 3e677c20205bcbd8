"""What a graph model must supply. Edits, effects, faithfulness and drawing come from this alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.contract import Edge, Graph, Question, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import (
    DEFAULT_NODE_CAP,
    add_choice_links,
    choice_subgraphs,
    concept_node,
)
from hopscope.core.models.context import context_links
from hopscope.core.models.features import Features, featurise

if TYPE_CHECKING:
    from hopscope.core.models.reasoner import Tools


class Variant(NamedTuple):
    """One run of a model: what `read` returned, and which of the graph's edges are present."""

    reading: Any
    keep: Array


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
class Settings:
    """Saved with the weights. A model adds its own."""

    all_relations: bool = False
    seed: int = 0
    epochs: float = 6
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    vector_decay: float = 8.0

    def __post_init__(self) -> None:
        if not (self.epochs > 0 and min(self.learning_rate, self.weight_decay, self.vector_decay) >= 0):
            raise InputError("epochs must be above 0, and the learning rate and decays 0 or more")


class GraphModel(nn.Module, ABC):
    title: ClassVar[str]
    stages: ClassVar[tuple[str, ...]] = ("subgraph", "attention", "paths")
    settings_type: ClassVar[type[Settings]] = Settings
    reads_amr: ClassVar[bool] = False
    reads_conceptnet: ClassVar[bool] = True
    variants_per_batch: ClassVar[int] = 256

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._anchor = nn.Buffer(torch.empty(0), persistent=False)

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        """The graph to read; by default, a subgraph for each choice. `amr` is empty unless `reads_amr`."""
        return choice_subgraphs(question, store, DEFAULT_NODE_CAP)

    def build_all(
        self, questions: Sequence[Question], store: Store, parses: Sequence[str], tools: "Tools"
    ) -> list[Graph]:
        """Override this where graphs are faster to build together, or need more than ConceptNet."""
        graphs = [self.build(question, store, amr) for question, amr in zip(questions, parses, strict=True)]
        count = getattr(self.settings, "context_links", 0)
        for graph, links in zip(
            graphs, context_links(questions, graphs, store, tools.encoder, count), strict=True
        ):
            self.add_context(graph, links)
        return graphs

    def add_context(self, graph: Graph, links: list[tuple[str, Edge]]) -> None:
        """Place each choice's context links. A model gets some by having a `context_links` setting."""
        add_choice_links(graph, links)

    def read_all(
        self, questions: Sequence[Question], graphs: Sequence[Graph], store: Store, tools: "Tools"
    ) -> list[Any]:
        return list(map(self.read, graphs, featurise(questions, graphs, store, tools.encoder)))

    def sources(self, tools: "Tools") -> dict[str, str]:
        """The versions of whatever else the model reads, for its provenance."""
        return {}

    def read(self, graph: Graph, features: Features) -> Any:
        """All that `forward` needs of one question, worked out once. A model gives this or `read_all`."""
        raise NotImplementedError

    @abstractmethod
    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        """A logit for each choice, for each variant."""

    @abstractmethod
    def trace(self, graph: Graph, variant: Variant) -> Trace:
        """The attention of the real forward pass, by edge and by path."""

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        return []

    def add(self, graph: Graph, triple: Triple) -> None:
        """Put a user's triple into the graph. New concepts become nodes."""
        head, tail = concept_node(graph, triple.head), concept_node(graph, triple.tail)
        graph.edges.append(Edge(triple, head.id, tail.id, "user"))

    def tensor(self, values: Array) -> Tensor:
        """An array on the model's device, floats in the model's precision."""
        tensor = torch.from_numpy(np.ascontiguousarray(values))
        return tensor.to(self._anchor) if tensor.is_floating_point() else tensor.to(self._anchor.device)


def distinct_readings(variants: Sequence[Variant]) -> tuple[list[Any], Array]:
    """The readings in a batch, each once, and which of them each variant uses."""
    readings = {id(variant.reading): variant.reading for variant in variants}
    places = {key: place for place, key in enumerate(readings)}
    return list(readings.values()), np.array([places[id(variant.reading)] for variant in variants])


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))
