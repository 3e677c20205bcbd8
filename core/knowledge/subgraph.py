"""A subgraph for each choice: the grounded concepts, their common neighbours, and all edges among them."""

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, Node, Question
from hopscope.core.knowledge.grounding import Grounding, ground
from hopscope.core.knowledge.store import Store

DEFAULT_NODE_CAP = 200
LISTED_CAPPED_LINKS = 60


def grounded_graph(grounding: Grounding) -> Graph:
    """A graph with no nodes yet, that knows what the question and its choices name."""
    return Graph(concepts=grounding.choices, mentions=list(grounding.mentions))


def concept_node(graph: Graph, concept: str) -> Node:
    """The node of this name, added if it is new."""
    if concept not in graph.nodes:
        spans = tuple([(start, end) for start, end, name in graph.mentions if name == concept])
        choices = tuple([label for label, concepts in graph.concepts.items() if concept in concepts])
        graph.nodes[concept] = Node(concept, "concept", "answer" if choices else "between", spans, choices)
    return graph.nodes[concept]


def choice_subgraphs(question: Question, store: Store, node_cap: int) -> Graph:
    """The union of the choices' subgraphs. Each edge names the choices that hold it."""
    graph = grounded_graph(ground(question, store))
    asked = list(dict.fromkeys(concept for *_, concept in graph.mentions))
    main_concepts = {concepts[0] for concepts in graph.concepts.values() if concepts}
    for concept in asked:
        if concept not in main_concepts:
            concept_node(graph, concept).side = "question"
    seeds = list(dict.fromkeys([*asked, *(c for concepts in graph.concepts.values() for c in concepts)]))
    for concept in seeds:
        concept_node(graph, concept)
    if not seeds:
        return graph

    seed_ids = store.ids(seeds)
    links = store.links(seed_ids)
    concepts, place = np.unique(np.concatenate([seed_ids, links.neighbour]), return_inverse=True)
    seed_places = place[: len(seeds)]
    adjacent = np.zeros((len(seeds), len(concepts)), np.float32)
    adjacent[links.owner, place[len(seeds) :]] = 1
    is_answer = np.array([[seed in named for seed in seeds] for named in graph.concepts.values()])
    is_seed = is_answer | (np.arange(len(seeds)) < len(asked))
    to_seeds, to_answers = is_seed @ adjacent, is_answer @ adjacent

    # Over the cap, seeds stay first, then bridges from question to answer, then the best linked.
    rank = to_seeds + 1e3 * ((to_answers > 0) & (to_answers < to_seeds))
    rank[to_seeds < 2] = 0
    rank[:, seed_places] += 1e5 * is_seed + 1e6 * is_answer
    used = rank.any(axis=0)
    concepts, rank = concepts[used], rank[:, used]
    wanted = rank > 0
    kept = wanted & (np.argsort(np.argsort(-rank, axis=1, kind="stable"), axis=1) < node_cap)

    triples, heads, tails = _triples_among(store, concepts)
    held = kept[:, heads] & kept[:, tails]
    read = held.any(axis=0)
    graph.edges = store.edges(triples[read])
    for edge, holders in zip(graph.edges, held[:, read].T.tolist(), strict=True):
        edge.choices = tuple(label for label, holds in zip(question.labels, holders, strict=True) if holds)
    capped = triples[(wanted[:, heads] & wanted[:, tails]).any(axis=0) & ~read]
    graph.omitted = store.edges(capped[:LISTED_CAPPED_LINKS])
    for edge in graph.omitted:
        edge.status = "capped"
    for edge in graph.edges + graph.omitted:
        concept_node(graph, edge.start)
        concept_node(graph, edge.end)
    if len(capped) > LISTED_CAPPED_LINKS:
        hub = seeds[int(np.argmax(store.degrees(seed_ids)))]
        graph.nodes[hub].unlisted["capped"] = len(capped) - LISTED_CAPPED_LINKS
    return graph


def _triples_among(store: Store, sorted_concepts: Array) -> tuple[Array, Array, Array]:
    """The triples with both ends among these concepts, and the places of those ends."""
    links = store.links(sorted_concepts)
    other = np.minimum(np.searchsorted(sorted_concepts, links.neighbour), len(sorted_concepts) - 1)
    inside = (sorted_concepts[other] == links.neighbour) & (links.owner < other)
    return links.triple[inside], links.owner[inside], other[inside]
