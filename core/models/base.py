"""A network over a question's graph: what it must supply to be trained, and to become a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.arrays import Array
from hopscope.core.contract import Edge, Graph, HeatMap, Question, Scorer, Trace, Triple, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.knowledge.schema import Schema
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, add_choice_links, choice_subgraphs
from hopscope.core.models.context import context_links
from hopscope.core.models.features import Features, featurise
from hopscope.core.models.layers import Narrow
from hopscope.core.models.tools import Tools

DEFAULT_MIX, MAX_MIX = {"generated": 1.0, "swapped": 0.25}, 100


@dataclass(frozen=True)
class Settings:
    """Saved with the weights. A model adds its own."""

    all_relations: bool = False
    seed: int = 0
    epochs: float = 6
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    vector_decay: float = 8.0
    """For `Narrow` layers, which read raw sentence vectors and could learn questions by heart."""
    generated: float = 0
    swapped: float = 0
    """For each training question, how many generated ones are added, and how many with other wrong choices.
    A card that names neither is from before there were any, so their defaults are in `training_defaults`."""
    schema: Schema = CONCEPTNET
    """That of the graph that it is trained on. It sizes the layers that read relations."""

    def __post_init__(self) -> None:
        if not (self.epochs > 0 and min(self.learning_rate, self.weight_decay, self.vector_decay) >= 0):
            raise InputError("epochs must be above 0, and the learning rate and decays 0 or more")
        if not all(0 <= share <= MAX_MIX for share in (self.generated, self.swapped)):
            raise InputError(f"generated and swapped must be from 0 to {MAX_MIX}")


class GraphModel(nn.Module, ABC):
    title: ClassVar[str]
    stages: ClassVar[tuple[str, ...]] = ("subgraph", "attention", "paths")
    settings_type: ClassVar[type[Settings]] = Settings
    training_defaults: ClassVar[dict[str, Any]] = {}
    """Settings that a new run takes, and that a checkpoint has only if its card says so."""
    reads_amr: ClassVar[bool] = False
    edge_seconds: ClassVar[float] = Scorer.edge_seconds
    variants_per_batch: ClassVar[int] = 256

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._anchor = nn.Buffer(torch.empty(0), persistent=False)

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        """The graph to read; by default, a subgraph for each choice. `amr` is empty unless `reads_amr`."""
        return choice_subgraphs(question, store, DEFAULT_NODE_CAP)

    def build_all(
        self, questions: Sequence[Question], store: Store, parses: Sequence[str], tools: Tools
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
        self, questions: Sequence[Question], graphs: Sequence[Graph], store: Store, tools: Tools
    ) -> list[Any]:
        return list(map(self.read, graphs, featurise(questions, graphs, store, tools.encoder)))

    def sources(self, tools: Tools) -> dict[str, str]:
        """The versions of whatever else the model reads, for its provenance."""
        return {}

    def read(self, graph: Graph, features: Features) -> Any:
        """All that `forward` needs of one question, worked out once."""
        return features

    @abstractmethod
    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        """A logit for each choice, for each variant."""

    def cost(self, variant: Variant) -> float:
        """As `Scorer.cost`."""
        return 0.0

    def trace(self, graph: Graph, variant: Variant) -> Trace | None:
        """The attention of the real forward pass, by edge and by path. A model with none leaves this out."""
        return None

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        return []

    def add(self, graph: Graph, triple: Triple) -> None:
        """Put a user's triple into the graph. New concepts become nodes."""
        graph.add(triple)

    def parameter_groups(self) -> list[dict[str, Any]]:
        """For the optimiser."""
        narrow = {module.linear.weight for module in self.modules() if isinstance(module, Narrow)}
        decays = {True: self.settings.vector_decay, False: self.settings.weight_decay}
        return [
            {"params": [p for p in self.parameters() if (p in narrow) == is_narrow], "weight_decay": decay}
            for is_narrow, decay in decays.items()
        ]

    def tensor(self, values: Array) -> Tensor:
        """An array on the model's device, floats in the model's precision."""
        tensor = torch.from_numpy(np.ascontiguousarray(values))
        return tensor.to(self._anchor) if tensor.is_floating_point() else tensor.to(self._anchor.device)


def distinct_readings(variants: Sequence[Variant]) -> tuple[list[Any], Array]:
    """The readings in a batch, each once, and which of them each variant uses."""
    readings = {id(variant.reading): variant.reading for variant in variants}
    places = {key: place for place, key in enumerate(readings)}
    return list(readings.values()), np.array([places[id(variant.reading)] for variant in variants])
