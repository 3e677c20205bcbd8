"""A question's evidence as arrays, and many such as one batch with no padding.

An *item* is one sentence in one choice's evidence. Items stand choice by choice, in the order of reading.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, Question, Variant, plain
from hopscope.core.knowledge.corpus import Corpus, terms
from hopscope.core.knowledge.schema import Schema
from hopscope.core.models.context import context_vector
from hopscope.core.models.encoder import WIDTH
from hopscope.core.models.features import CHOICE_FEATURES, OWN_FEATURES, Features, spread
from hopscope.core.systems.evidence.graph import ROLES, Linked, sentence_of, stems

COLLECTIONS = ("Wikipedia", "GenericsKB", "WordNet")
"""Any other text is read as Wikipedia is."""
MATCH_FEATURES = 9
_END_FEATURES = OWN_FEATURES + CHOICE_FEATURES
ITEM_FEATURES = MATCH_FEATURES + 2 * _END_FEATURES + 7


@dataclass
class EvidenceInputs:
    features: Features
    item_edges: Array
    item_choices: Array
    item_ranks: Array
    """An item's turn if nothing is sorted: triples by rank, then sentences by rank."""
    item_kinds: Array
    """A triple's relation and direction, or a sentence's collection."""
    item_features: Array
    node_items: Array
    node_roles: Array
    node_features: Array
    node_texts: list[str]
    arcs: Array
    """[2, arcs]: both directions of each link between two nodes."""


def texts_to_embed(graphs: Sequence[Graph]) -> list[str]:
    """Every sentence, marked phrase and node, once."""
    sentences = [sentence_of(edge) for graph in graphs for edge in graph.edges]
    phrases = (sentence.text[mark.start : mark.end] for sentence in sentences for mark in sentence.marks)
    nodes = (plain(node) for graph in graphs for node in graph.nodes)
    return list(dict.fromkeys([*(sentence.text for sentence in sentences), *phrases, *nodes]))


def question_concepts(graph: Graph) -> list[str]:
    """The question's concepts as text, but for those that share a word with its focus."""
    shared = set(plain(graph.focus or "").split())
    names = dict.fromkeys(plain(concept) for *_, concept in graph.mentions)
    return [name for name in names if shared.isdisjoint(name.split())]


class _Matcher:
    """How texts match the question and a choice: by cosines, and by the rare words that they share."""

    def __init__(
        self,
        question: Question,
        graph: Graph,
        features: Features,
        vectors: Mapping[str, Array],
        corpus: Corpus,
    ) -> None:
        self._question, self._features, self._vectors = question, features, vectors
        self._focus = self._table([plain(graph.focus)] if graph.focus else []).sum(0)
        self._context = context_vector(features.question, self._focus)
        self._concepts = np.vstack([self._table(question_concepts(graph)), np.zeros((2, WIDTH), np.float32)])
        self._rarities = {
            term: 1 - math.log1p(corpus.frequency(term)) / math.log1p(len(corpus))
            for term in terms(question.text)
        }

    def _table(self, texts: Sequence[str]) -> Array:
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def __call__(self, texts: Sequence[str], choice: int) -> Array:
        asked, answer, vectors = self._features.question, self._features.choices[choice], self._table(texts)
        # All of a choice's evidence is about that choice; what counts is what else it says.
        beyond = context_vector(self._context, answer)
        cosines = vectors @ np.stack([asked, answer, self._focus, self._context, beyond], 1)
        nearest = np.sort(vectors @ self._concepts.T)[:, -2:]
        named = stems(self._question.choices[choice].text)
        shared = [2 * math.fsum(self._rarities.get(t, 0) for t in stems(text) - named) for text in texts]
        lengths = [math.log1p(text.count(" ")) - 1.5 for text in texts]
        return np.column_stack([spread(cosines), spread(nearest), shared, lengths]).astype(np.float32)


def read_evidence(
    question: Question,
    graph: Graph,
    links: Sequence[Linked],
    features: Features,
    vectors: Mapping[str, Array],
    corpus: Corpus,
    schema: Schema,
) -> EvidenceInputs:
    match = _Matcher(question, graph, features, vectors, corpus)
    items: list[tuple[int, int, int, int]] = []
    nodes: list[tuple[int, int]] = []
    arcs: set[tuple[int, int]] = set()
    item_features, node_features = [], []
    for choice, (label, linked) in enumerate(zip(question.labels, links, strict=True)):
        by_rank = list(dict.fromkeys(part.edge for part in linked.parts))
        order = sorted(by_rank, key=lambda index: sentence_of(graph.edges[index]).places[label])
        described = [_describe(graph, index, label, choice, features, schema) for index in order]
        texts = [sentence_of(graph.edges[index]).text for index in order]
        matches = match(texts + [part.text for part in linked.parts], choice)
        own = np.array([row for _, row in described], np.float32).reshape(-1, ITEM_FEATURES - MATCH_FEATURES)
        item_features.append(np.hstack([matches[: len(order)], own]))
        node_features.append(matches[len(order) :])
        offset = len(nodes)
        arcs |= {
            (offset + a, offset + b) for one, other, _ in linked.arcs for a, b in ((one, other), (other, one))
        }
        nodes += [(len(items) + order.index(part.edge), ROLES.index(part.role)) for part in linked.parts]
        items += [(i, choice, by_rank.index(i), kind) for i, (kind, _) in zip(order, described, strict=True)]
    item_edges, item_choices, item_ranks, item_kinds = np.array(items, np.int64).reshape(-1, 4).T
    node_items, node_roles = np.array(nodes, np.int64).reshape(-1, 2).T
    return EvidenceInputs(
        features,
        item_edges,
        item_choices,
        item_ranks,
        item_kinds,
        np.concatenate(item_features),
        node_items,
        node_roles,
        np.concatenate(node_features),
        [part.text for linked in links for part in linked.parts],
        np.array(sorted(arcs), np.int32).reshape(-1, 2).T,
    )


def _describe(
    graph: Graph, index: int, label: str, choice: int, features: Features, schema: Schema
) -> tuple[int, Array]:
    """An item's kind, and what is known of it apart from its words."""
    edge, row = graph.edges[index], np.zeros(ITEM_FEATURES - MATCH_FEATURES, np.float32)
    if edge.source == "text":
        row[-2:] = 1, 1 / sentence_of(edge).ranks[label]
        known = edge.triple.relation in COLLECTIONS
        return 2 * len(schema.groups) + (COLLECTIONS.index(edge.triple.relation) if known else 0), row
    depths = [_depth(graph, end, label) for end in (edge.start, edge.end)]
    ends, is_backward = [features.starts[index], features.ends[index]], depths[0] > depths[1]
    near, far = ends[::-1] if is_backward else ends
    row[: 2 * _END_FEATURES] = np.concatenate(
        [features.own[near], features.against[choice, near], features.own[far], features.against[choice, far]]
    )
    cosine = features.vectors[near].astype(np.float32) @ features.vectors[far].astype(np.float32)
    steps = (sorted(depths) == step for step in ([0, 2], [0, 1], [1, 2]))
    row[-7:-2] = features.rivals[index] / 2, spread(cosine), *steps
    relation = schema.by_name[edge.triple.relation]
    return 2 * schema.groups.index(relation.group) + (relation.flipped != is_backward), row


def _depth(graph: Graph, concept: str, label: str) -> int:
    """0 in the question, 2 in the choice, 1 between."""
    return 2 if concept in graph.concepts[label] else 0 if graph.nodes[concept].spans else 1


class Batch:
    """What is left of each variant's evidence. A *unit* is one choice of one variant."""

    def __init__(self, variants: Sequence[Variant], is_sorted: bool) -> None:
        readings: list[EvidenceInputs] = [variant.reading for variant in variants]
        self.choice_counts = [len(reading.features.choices) for reading in readings]
        self.unit_count = sum(self.choice_counts)

        def joined(name: str, sizes: Sequence[int] | None = None) -> Array:
            """One array for all variants. With `sizes` it holds places, which move on by those."""
            parts = [getattr(reading, name) for reading in readings]
            if sizes is None:
                return np.concatenate(parts)
            starts = np.cumsum([0, *sizes[:-1]])
            return np.concatenate([part + start for part, start in zip(parts, starts, strict=True)], -1)

        is_read = np.concatenate([keep[reading.item_edges] for reading, keep in variants])
        units, items = joined("item_choices", self.choice_counts), np.flatnonzero(is_read)
        if not is_sorted:
            items = items[np.lexsort((joined("item_ranks")[items], units[items]))]
        self.item_units, self.item_edges = units[items], joined("item_edges")[items]
        self.item_kinds, self.item_features = joined("item_kinds")[items], joined("item_features")[items]

        owners = joined("node_items", [len(reading.item_edges) for reading in readings])
        self.nodes = np.flatnonzero(is_read[owners])
        self.node_items = _places(items, len(is_read))[owners[self.nodes]]
        self.node_roles = joined("node_roles")[self.nodes]
        self.node_features = joined("node_features")[self.nodes]
        arcs = _places(self.nodes, len(owners))[joined("arcs", [len(r.node_items) for r in readings])]
        self.sources, self.targets = arcs[:, (arcs >= 0).all(0)]


def _places(chosen: Array, count: int) -> Array:
    """Where each of `count` things stands among the chosen, or -1."""
    places = np.full(count, -1)
    places[chosen] = np.arange(len(chosen))
    return places
