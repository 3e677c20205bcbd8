"""What a graph model reads of a question: its graph as arrays, and vectors for all its texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from hopscope.core.amr.graph import bare_concept
from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, Question, plain
from hopscope.core.knowledge.store import Store
from hopscope.core.models.context import context_vector

if TYPE_CHECKING:
    from torch import Tensor

    from hopscope.core.models.encoder import SentenceEncoder


@dataclass
class Features:
    """N nodes, E edges and C choices. Edges are in the order of `graph.edges`."""

    node_ids: list[str]
    vectors: Array
    """[N, 384]"""
    question: Array
    """[384]"""
    choices: Array
    """[C, 384]"""
    cues: Array
    """[C, 5]: cosines to the question, its context, its focus, and its two nearest other concepts."""
    own: Array
    """[N, 10]: cosine to the question; degree in ConceptNet; words; whether the question names it;
    whether it is the focus; how many choices it links to; then the other four cues."""
    against: Array
    """[C, N, 3]: cosine to the choice, whether the choice names it, and whether it is the whole choice."""
    starts: Array
    ends: Array
    """[E]: the nodes of each edge."""
    rivals: Array
    """[E]: for an edge of a choice, how many other choices ConceptNet links in just the same way."""
    statements: "Tensor | None" = None
    """[C, vector_width]: a joint model's encoder's vector for the question with each choice."""

    @cached_property
    def places(self) -> dict[str, int]:
        return {node_id: place for place, node_id in enumerate(self.node_ids)}


CUES, OWN_FEATURES, CHOICE_FEATURES = 5, 10, 3
_SAME = 0.99
# Cosines lie in a narrow band. Spreading them lets small networks use them from the first step.
COSINE_CENTRE, COSINE_SCALE = 0.3, 5.0


def spread(cosines: Array) -> Array:
    return (cosines - COSINE_CENTRE) * COSINE_SCALE


def read_nodes(graph: Graph) -> list[str]:
    """The nodes that a model sees: all but those that only omitted links reach."""
    linked = {end for edge in graph.edges for end in (edge.start, edge.end)}
    only_omitted = {end for edge in graph.omitted for end in (edge.start, edge.end)} - linked
    return [
        node.id
        for node in graph.nodes.values()
        if node.id not in only_omitted or node.kind != "concept" or node.choices
    ]


def node_concept(graph: Graph, node_id: str) -> str:
    return node_id if graph.nodes[node_id].kind == "concept" else bare_concept(node_id)


def featurise(
    questions: Sequence[Question], graphs: Sequence[Graph], store: Store, encoder: "SentenceEncoder"
) -> list[Features]:
    node_ids = [read_nodes(graph) for graph in graphs]
    concepts = [
        [node_concept(g, node_id) for node_id in ids] for g, ids in zip(graphs, node_ids, strict=True)
    ]
    texts = [
        [*q.model_input, *map(plain, [*names, *_focus_and_context(graph)])]
        for q, graph, names in zip(questions, graphs, concepts, strict=True)
    ]
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for group in texts for text in group))}
    table = encoder.embed(list(rows))
    return [
        _features(graph, ids, names, table[[rows[text] for text in group]], store)
        for graph, ids, names, group in zip(graphs, node_ids, concepts, texts, strict=True)
    ]


def _focus_and_context(graph: Graph) -> list[str]:
    """The focus if there is one, then the question's concepts that share no word with it."""
    spans = [(start, end) for start, end, concept in graph.mentions if concept == graph.focus]
    apart = [c for start, end, c in graph.mentions if not any(start < b and a < end for a, b in spans)]
    return list(dict.fromkeys([*filter(None, [graph.focus]), *apart]))


def _rivals(graph: Graph) -> tuple[list[int], dict[str, int]]:
    """For each edge of a choice, how many other choices have the same link; and each concept's choices."""
    wholes = {named[0] for named in graph.concepts.values() if named}
    sharing: dict[object, set[str]] = defaultdict(set)
    for edge in graph.edges + graph.omitted:
        if edge.source in ("conceptnet", "user"):
            head, relation, tail = edge.triple
            if tail in wholes:
                sharing[head].add(tail)
                sharing[head, relation, None].add(tail)
            if head in wholes:
                sharing[tail].add(head)
                sharing[None, relation, tail].add(head)
    by_edge = [
        len(sharing[head, relation, None] - {tail})
        if tail in wholes
        else len(sharing[None, relation, tail] - {head})
        if head in wholes
        else 0
        for head, relation, tail in (edge.triple for edge in graph.edges)
    ]
    return by_edge, {key: len(choices) for key, choices in sharing.items() if isinstance(key, str)}


def _features(
    graph: Graph, node_ids: list[str], concepts: list[str], vectors: Array, store: Store
) -> Features:
    """`vectors` holds the question's, the choices', the nodes', and those of `_focus_and_context`."""
    choice_count = len(graph.concepts)
    wide = vectors.astype(np.float32)
    question, compared, mentions = wide[0], *np.split(wide[1:], [choice_count + len(node_ids)])
    focus, mentions = (mentions[0], mentions[1:]) if graph.focus else (0 * question, mentions)
    to_mentions = compared @ mentions.T
    to_mentions[to_mentions > _SAME] = 0
    nearest = np.sort(np.hstack([to_mentions, np.zeros((len(compared), 2), np.float32)]))[:, -2:]
    cues = spread(
        np.hstack([compared @ np.array([question, context_vector(question, focus), focus]).T, nearest])
    )
    rivals, choices_linked = _rivals(graph)
    own = [
        cues[choice_count:, 0],
        np.log1p(store.degrees(store.ids(concepts))) / 2 - 1.5,
        [min(concept.count("_"), 2) for concept in concepts],
        [bool(graph.nodes[node_id].spans) for node_id in node_ids],
        [concept == graph.focus for concept in concepts],
        [choices_linked.get(concept, 0) / 2 for concept in concepts],
        *cues[choice_count:, 1:].T,
    ]
    against = [
        spread(compared[:choice_count] @ compared[choice_count:].T),
        [[concept in named for concept in concepts] for named in graph.concepts.values()],
        [[named[:1] == [concept] for concept in concepts] for named in graph.concepts.values()],
    ]
    places = {node_id: place for place, node_id in enumerate(node_ids)}
    return Features(
        node_ids=node_ids,
        vectors=vectors[1 + choice_count :][: len(node_ids)],
        question=question.copy(),
        choices=compared[:choice_count].copy(),
        cues=cues[:choice_count].copy(),
        own=np.array(own, np.float32).T,
        against=np.array(against, np.float32).transpose(1, 2, 0),
        starts=np.array([places[edge.start] for edge in graph.edges], np.int64),
        ends=np.array([places[edge.end] for edge in graph.edges], np.int64),
        rivals=np.array(rivals, np.float32),
    )
