"""The network: a small encoder across the sorted sentences, then graph convolution and attention."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hopscope.core.contract import Edge, Graph, HeatMap, Question, Trace, Triple, Variant
from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.store import Store
from hopscope.core.models.base import DEFAULT_MIX, GraphModel, Settings, distinct_readings
from hopscope.core.models.features import featurise
from hopscope.core.models.layers import Statement, mlp
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.kernels import sum_by
from hopscope.core.systems.evidence import attention as traces
from hopscope.core.systems.evidence.graph import ROLES, arrange, evidence_of, link, retrieved_sentences
from hopscope.core.systems.evidence.inputs import (
    COLLECTIONS,
    ITEM_FEATURES,
    MATCH_FEATURES,
    Batch,
    EvidenceInputs,
    read_evidence,
    texts_to_embed,
)
from hopscope.core.systems.evidence.retrieval import (
    add_context,
    as_sentence,
    concept_graph,
    retrieve,
    role_marks,
)

MAX_EVIDENCE = 50


@dataclass(frozen=True)
class EvidenceSettings(Settings):
    triples: int = 12
    sentences: int = 5
    """The most that a choice reads of each source."""
    context_links: int = 3
    """Further triples of each choice, on no path: those most like the rest of the question."""
    sorting: bool = True
    graph_inference: bool = True
    link_words: int = 2
    """The fewest words of a phrase that links to one that contains it. The paper's text says 4."""
    width: int = 48
    vector_width: int = 16
    dropout: float = 0.3
    epochs: float = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(
            0 <= count <= MAX_EVIDENCE for count in (self.triples, self.sentences, self.context_links)
        ):
            raise InputError(f"the evidence model reads 0 to {MAX_EVIDENCE} triples, and as many sentences")
        if min(self.link_words, self.width, self.vector_width) < 1 or not 0 <= self.dropout < 1:
            raise InputError("link_words and the widths must be 1 or more, and dropout from 0 to below 1")


class Pass(NamedTuple):
    batch: Batch
    logits: Tensor
    attention: Tensor
    """The paper's alpha, for each of the batch's nodes."""
    pooled: Tensor
    """The paper's g, for each unit."""


def max_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """Zero for an empty group."""
    return values.new_zeros(count).scatter_reduce(0, groups, values, "amax", include_self=False)


def softmax_by(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    weights = (scores - max_by(scores.detach(), groups, count)[groups]).exp()
    return weights / sum_by(weights, groups, count).index_select(0, groups)


class GraphConvolution(nn.Module):
    """tanh(W h + the mean of V h over a node's neighbours)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own, self.neighbour = nn.Linear(width, width), nn.Linear(width, width, bias=False)

    def forward(self, nodes: Tensor, sources: Tensor, targets: Tensor) -> Tensor:
        degrees = torch.bincount(targets, minlength=len(nodes)).clamp(min=1)
        means = sum_by(nodes.index_select(0, sources), targets, len(nodes)) / degrees[:, None]
        return torch.tanh(self.own(nodes) + self.neighbour(means))


class EvidenceGraph(GraphModel):
    title = "Evidence Graph"
    stages = ("sentences", "roles", "attention")
    settings_type = EvidenceSettings
    settings: EvidenceSettings
    training_defaults = DEFAULT_MIX
    edge_seconds = 8e-4

    def __init__(self, settings: EvidenceSettings) -> None:
        super().__init__(settings)
        width, kind_count = settings.width, 2 * len(settings.schema.groups) + len(COLLECTIONS)
        self.statement = Statement(settings.vector_width, width, settings.dropout)
        self.item, self.kinds = nn.Linear(ITEM_FEATURES, width), nn.Embedding(kind_count, width)
        self.ask = nn.Linear(width, width, bias=False)
        self.window, self.item_score = nn.Linear(3 * width, width), nn.Linear(width, 1)
        self.summary = nn.Linear(2 * width, width)
        self.node, self.roles = nn.Linear(width + MATCH_FEATURES, width), nn.Embedding(len(ROLES), width)
        self.convolution = GraphConvolution(width)
        self.key = nn.Linear(width, width)
        self.score = mlp(2 * width, width, 1)
        for table in (self.kinds, self.roles):
            nn.init.normal_(table.weight, std=0.1)

    def sources(self, tools: Tools) -> dict[str, str]:
        return {"corpus": tools.corpus.version, "roles": tools.tagger.shelf.version}

    def build(self, question: Question, store: Store, amr: str) -> Graph:
        return concept_graph(question, store, self.settings.triples)

    def add_context(self, graph: Graph, links: list[tuple[str, Edge]]) -> None:
        add_context(graph, links)

    def build_all(
        self, questions: Sequence[Question], store: Store, parses: Sequence[str], tools: Tools
    ) -> list[Graph]:
        graphs = super().build_all(questions, store, parses, tools)
        for graph, question in zip(graphs, questions, strict=True):
            retrieve(graph, question, tools.corpus, self.settings.sentences)
        retrieved = retrieved_sentences(graphs)
        for sentence, frames in zip(retrieved, tools.tagger.tag([s.text for s in retrieved]), strict=True):
            sentence.marks = role_marks(frames)
        return graphs

    def add(self, graph: Graph, triple: Triple) -> None:
        """It joins the choices that it names; else those whose triples it touches; else all."""
        super().add(graph, triple)
        added, ends = graph.edges.pop(), {triple.head, triple.tail}
        held = {label: evidence_of(graph, label)[0] for label in graph.concepts}
        named = [label for label, concepts in graph.concepts.items() if ends.intersection(concepts)]
        touched = [
            label
            for label, own in held.items()
            if any(ends & {graph.edges[index].start, graph.edges[index].end} for index in own)
        ]
        ranks = {label: len(held[label]) + 1 for label in named or touched or held}
        graph.edges.append(as_sentence(added, ranks))

    def read_all(
        self, questions: Sequence[Question], graphs: Sequence[Graph], store: Store, tools: Tools
    ) -> list[EvidenceInputs]:
        for graph in graphs:
            arrange(graph, self.settings.link_words, self.settings.sorting)
        links = [[link(g, label, self.settings.link_words) for label in g.concepts] for g in graphs]
        texts, corpus = texts_to_embed(graphs), tools.corpus
        vectors = dict(zip(texts, tools.encoder.embed(texts), strict=True))
        features = featurise(questions, graphs, store, tools.encoder)
        rows = zip(questions, graphs, links, features, strict=True)
        return [read_evidence(*row, vectors, corpus, self.settings.schema) for row in rows]

    def forward(self, variants: Sequence[Variant]) -> list[Tensor]:
        run = self.run(variants)
        return list(run.logits.split(run.batch.choice_counts))

    def trace(self, graph: Graph, variant: Variant) -> Trace:
        run = self.run([variant])
        return traces.trace(graph, run.batch, run.attention.cpu().numpy())

    def heat_maps(self, graph: Graph, variant: Variant) -> list[HeatMap]:
        run = self.run([variant])
        return traces.heat_maps(graph, variant.reading, run.batch, run.attention.cpu().numpy())

    def run(self, variants: Sequence[Variant]) -> Pass:
        batch, tensor = Batch(variants, self.settings.sorting), self.tensor
        items, summaries = self._encode(batch, self._statements(variants))
        units = tensor(batch.item_units[batch.node_items])
        attention, pooled = summaries.new_zeros(len(units)), torch.zeros_like(summaries)
        if self.settings.graph_inference:
            own = torch.cat([items.index_select(0, tensor(batch.node_items)), tensor(batch.node_features)], 1)
            nodes = torch.tanh(self.node(own) + self.roles(tensor(batch.node_roles)))
            nodes = self.convolution(nodes, tensor(batch.sources), tensor(batch.targets))
            agreement = (summaries.index_select(0, units) * torch.tanh(self.key(nodes))).sum(1)
            attention = softmax_by(agreement / self.settings.width**0.5, units, batch.unit_count)
            pooled = sum_by(attention[:, None] * nodes, units, batch.unit_count)
        return Pass(batch, self.score(torch.cat([summaries, pooled], 1))[:, 0], attention, pooled)

    def _statements(self, variants: Sequence[Variant]) -> Tensor:
        readings, used = distinct_readings(variants)
        counts = [len(reading.features.choices) for reading in readings]
        questions = np.repeat([reading.features.question for reading in readings], counts, 0)
        choices = np.concatenate([reading.features.choices for reading in readings])
        cues = np.concatenate([reading.features.cues for reading in readings])
        by_reading = self.statement(*map(self.tensor, (questions, choices, cues))).split(counts)
        return torch.cat([by_reading[place] for place in used])

    def _encode(self, batch: Batch, statements: Tensor) -> tuple[Tensor, Tensor]:
        """A state for each item, which sees those on either side of it, and the paper's c for each unit."""
        tensor, gelu, units = self.tensor, nn.functional.gelu, self.tensor(batch.item_units)
        items = self.item(tensor(batch.item_features)) + self.kinds(tensor(batch.item_kinds))
        items = gelu(items + self.ask(statements).index_select(0, units))
        follows = tensor(np.diff(batch.item_units, prepend=-1) == 0)[:, None]
        before, after = items.roll(1, 0) * follows, (items * follows).roll(-1, 0)
        items = items + gelu(self.window(torch.cat([before, items, after], 1)))
        read = sum_by(items * self.item_score(items).sigmoid(), units, batch.unit_count) / 4
        return items, gelu(self.summary(torch.cat([statements, read], 1)))
