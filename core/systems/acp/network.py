"""The network: node features, path vectors, the graph transformer and a readout."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.contract import Edge, Graph, HeatMap, Question, Trace, Triple, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.models.base import DEFAULT_MIX, GraphModel, Settings
from hopscope.core.models.features import CHOICE_FEATURES, OWN_FEATURES, Features
from hopscope.core.models.layers import Narrow, Statement, mlp
from hopscope.core.runtime.kernels import sum_by
from hopscope.core.systems.acp.attention import heat_maps, trace
from hopscope.core.systems.acp.graph import AnchorRule, add_context, add_link, expand_amr
from hopscope.core.systems.acp.inputs import DEPTHS, KIND_FEATURES, ACPInputs, Batch, read_graph
from hopscope.core.systems.acp.paths import Labels, PathEncoder
from hopscope.core.systems.acp.transformer import RelationLayer


@dataclass(frozen=True)
class ACPSettings(Settings):
    anchors: AnchorRule = "focus"
    concept_cap: int = 12
    """The most ConceptNet concepts that expansion adds to the AMR."""
    context_links: int = 2
    link_term: bool = True
    """Each node starts with a sum over its own links. In the paper, paths only steer attention."""
    head: Literal["choice", "paper", "code"] = "choice"
    """Our choice-aware readout, the paper's linear head, or the released code's nonlinear one."""
    layers: int = 2
    heads: int = 4
    width: int = 48
    path_width: int = 12
    vector_width: int = 16
    dropout: float = 0.3
    epochs: float = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.layers, self.heads) < 1 or self.width % self.heads:
            raise InputError("ACP needs at least one layer, and a width that its heads divide")


class Pass(NamedTuple):
    logits: Tensor
    """[B, C]"""
    attention: Tensor
    """[B, layers, heads, N, N]"""
    readout: Tensor
    """[B, C, N]"""
    summary: Tensor
    """[B, width]: the paper's graph vector."""


class ACP(GraphModel):
    title = "ACP"
    stages = ("amr", "expansion", "pruned", "attention")
    settings_type = ACPSettings
    settings: ACPSettings
    training_defaults = DEFAULT_MIX
    reads_amr = True
    variants_per_batch = 32

    def __init__(self, settings: ACPSettings) -> None:
        super().__init__(settings)
        width, self.labels = settings.width, Labels(settings.schema)
        self.statement = Statement(settings.vector_width, width, settings.dropout)
        self.narrow = Narrow(settings.vector_width, settings.dropout)
        self.node = mlp(settings.vector_width + OWN_FEATURES + KIND_FEATURES, width, width)
        self.link_label, self.link_rivals = nn.Embedding(2 * self.labels.count, width), nn.Linear(1, width)
        self.link_ends, self.link_out = nn.Linear(width, 2 * width), nn.Linear(width, width, bias=False)
        nn.init.normal_(self.link_label.weight, std=0.1)
        self.depth = nn.Embedding(DEPTHS, width, _weight=torch.zeros(DEPTHS, width))
        self.norm = nn.LayerNorm(width)
        self.paths = PathEncoder(settings.path_width, self.labels.count)
        self.layers = nn.ModuleList(
            RelationLayer(width, settings.heads, settings.path_width) for _ in range(settings.layers)
        )
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.affinity = mlp(CHOICE_FEATURES + OWN_FEATURES + KIND_FEATURES, 16, 1)
        self.likeness = nn.Linear(CHOICE_FEATURES, 1)
        inputs = 2 * width + (CHOICE_FEATURES if settings.head == "choice" else 0)
        self.score = nn.Linear(inputs, 1) if settings.head == "paper" else mlp(inputs, width, 1)
        # Each choice starts out looking at the nodes that are like it.
        nn.init.ones_(self.likeness.weight)

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        return expand_amr(question, store, amr, self.settings.anchors, self.settings.concept_cap)

    def add_context(self, graph: Graph, links: list[tuple[str, Edge]]) -> None:
        add_context(graph, [edge for _, edge in links], self.settings.anchors)

    def add(self, graph: Graph, triple: Triple) -> None:
        add_link(graph, triple, self.settings.anchors)

    def read(self, graph: Graph, features: Features) -> ACPInputs:
        return read_graph(graph, features, self.labels)

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        batch = Batch(variants)
        return [row[:count] for row, count in zip(self.run(batch).logits, batch.choice_counts, strict=True)]

    def cost(self, variant: Variant) -> float:
        reading: ACPInputs = variant.reading
        return 2.5e-8 * reading.steps + 6.5e-7 * len(reading.kinds) ** 2

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        run = self.run(Batch([variant]))
        return trace(graph, variant, run.attention[0].cpu().numpy(), run.readout[0].cpu().numpy())

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        batch = Batch([variant])
        run = self.run(batch)
        return heat_maps(
            graph, variant, run.attention[0].cpu().numpy(), run.readout[0].cpu().numpy(), batch.present[0]
        )

    def run(self, batch: Batch) -> Pass:
        tensor = self.tensor
        used, present, own, against = map(tensor, (batch.used, batch.present, batch.own, batch.against))
        nodes = self.node(torch.cat([self.narrow(tensor(batch.vectors)), own], 2))
        states = nodes.index_select(0, used) + self.depth(tensor(batch.depths))
        states = self.norm(states + self._link_sums(nodes, batch) if self.settings.link_term else states)
        paths, attention = self.paths(batch.levels, batch.distances), []
        for layer in self.layers:
            states, weights = layer(states, paths, present)
            attention.append(weights)

        tuned = nn.utils.rnn.pad_sequence(batch.tuned, batch_first=True) if batch.tuned else None
        statements = self.statement(
            tensor(batch.questions), tensor(batch.choices), tensor(batch.cues), tuned
        ).index_select(0, used)
        evenly = present / present.sum(1, keepdim=True).to(states)
        summary = (evenly[..., None] * states).sum(1)
        if self.settings.head == "choice":
            both = torch.cat([against, own[:, None].expand(-1, against.shape[1], -1, -1)], 3)
            affinity = (self.affinity(both) + self.likeness(against))[..., 0].index_select(0, used)
            scores = self.query(statements) @ self.key(states).mT / states.shape[2] ** 0.5 + affinity
            readout = scores.masked_fill(~present[:, None], -torch.inf).softmax(2)
            seen = torch.cat(
                [readout @ states, (readout[..., None] * against.index_select(0, used)).sum(2)], 2
            )
        else:
            readout = evenly[:, None].expand(-1, statements.shape[1], -1)
            seen = summary[:, None].expand_as(statements)
        logits = self.score(torch.cat([statements, seen], 2))[..., 0]
        return Pass(logits, torch.stack(attention, 1), readout, summary)

    def _link_sums(self, nodes: Tensor, batch: Batch) -> Tensor:
        """[B, N, width]: for each node, what its links and their other ends say."""
        tensor, size = self.tensor, nodes.shape[1]
        sources = np.concatenate([batch.starts, batch.ends])
        targets = np.concatenate([batch.ends, batch.starts])
        as_source, as_target = self.link_ends(nodes).flatten(0, 1).chunk(2, 1)
        first_rows = batch.used[targets // size] * size
        hidden = (
            as_source.index_select(0, tensor(first_rows + sources % size))
            + as_target.index_select(0, tensor(first_rows + targets % size))
            + self.link_label(tensor(np.concatenate([batch.labels, batch.labels + self.labels.count])))
            + self.link_rivals(tensor(np.tile(batch.rivals, 2)[:, None]))
        )
        scale = np.bincount(targets)[targets, None] ** -0.5
        sums = sum_by(nn.functional.gelu(hidden) * tensor(scale), tensor(targets), len(batch.used) * size)
        linked: Tensor = self.link_out(sums).unflatten(0, (-1, size))
        return linked
