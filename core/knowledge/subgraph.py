"""A subgraph for each choice: the grounded concepts, their common neighbours, and all edges among them."""

import numpy as np

from hopscope.core.arrays import Array, find_sorted
from hopscope.core.contract import Edge, Graph, Node, Question
from hopscope.core.knowledge.grounding import Grounding, ground
from hopscope.core.knowledge.store import Store

DEFAULT_NODE_CAP = 200
LISTED_CAPPED_LINKS = 60


def grounded_graph(grounding: Grounding) -> Graph:
    """A graph with no nodes yet, that knows what the question and its choices name."""
    return Graph(concepts=grounding.choices, mentions=list(grounding.mentions), focus=grounding.focus)


def add_choice_links(graph: Graph, links: list[tuple[str, Edge]]) -> None:
    """Put each edge into the subgraph of the choice with that label."""
    held = {edge.triple: edge for edge in graph.edges}
    for label, link in links:
        if link.triple not in held:
            link.choices = ()
            graph.edges.append(held.setdefault(link.triple, link))
            for end in (link.start, link.end):
                graph.concept_node(end)
        edge = held[link.triple]
        edge.choices = tuple(other for other in graph.concepts if other == label or edge.serves(other))
    graph.omitted = [edge for edge in graph.omitted if edge.triple not in held]


def choice_subgraphs(question: Question, store: Store, node_cap: int) -> Graph:
    """The union of the choices' subgraphs. Each edge names the choices that hold it."""
    graph = grounded_graph(ground(question, store))
    asked = list(dict.fromkeys(concept for *_, concept in graph.mentions))
    main_concepts = {concepts[0] for concepts in graph.concepts.values() if concepts}
    for concept in asked:
        if concept not in main_concepts:
            graph.concept_node(concept).side = "question"
    seeds = list(dict.fromkeys([*asked, *(c for concepts in graph.concepts.values() for c in concepts)]))
    for concept in seeds:
        graph.concept_node(concept)
    if not seeds:
        return graph

    is_answer = np.array([[seed in named for seed in seeds] for named in graph.concepts.values()])
    seed_ids = store.ids(seeds)
    triples, held, capped = find_subgraphs(
        store, seed_ids, np.arange(len(seeds)) < len(asked), is_answer, node_cap
    )
    graph.edges = store.edges(triples)
    codes = (1 << np.arange(len(held))) @ held
    holders = {
        code: tuple(c for bit, c in enumerate(question.labels) if code >> bit & 1)
        for code in set(codes.tolist())
    }
    for edge, code in zip(graph.edges, codes.tolist(), strict=True):
        edge.choices = holders[code]
    graph.omitted = store.edges(capped[:LISTED_CAPPED_LINKS])
    for edge in graph.omitted:
        edge.status = "capped"
    for concept in (end for edge in graph.edges + graph.omitted for end in (edge.start, edge.end)):
        if concept not in graph.nodes:
            graph.nodes[concept] = Node(concept, "concept", "between")
    if len(capped) > LISTED_CAPPED_LINKS:
        hub = seeds[int(np.argmax(store.degrees(seed_ids)))]
        graph.nodes[hub].unlisted["capped"] = len(capped) - LISTED_CAPPED_LINKS
    return graph


def find_subgraphs(
    store: Store, seed_ids: Array, is_asked: Array, is_answer: Array, node_cap: int
) -> tuple[Array, Array, Array]:
    """The triples that are read, which choices hold each ([choices, triples]), and those over the cap."""
    links = store.links(seed_ids)
    # A neighbour seen just once is common to no two seeds, and most neighbours are such.
    ordered = np.sort(np.concatenate([seed_ids, seed_ids, links.neighbour]))
    concepts = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    places, is_candidate = find_sorted(concepts, links.neighbour)
    adjacent = np.zeros((len(seed_ids), len(concepts)), np.float32)
    adjacent[links.owner[is_candidate], places[is_candidate]] = 1
    is_seed = is_answer | is_asked
    to_seeds, to_answers = is_seed @ adjacent, is_answer @ adjacent

    # Over the cap, seeds stay first, then bridges from question to answer, then the best linked.
    rank = to_seeds + 1e3 * ((to_answers > 0) & (to_answers < to_seeds))
    rank[to_seeds < 2] = 0
    rank[:, np.searchsorted(concepts, seed_ids)] += 1e5 * is_seed + 1e6 * is_answer
    used = rank.any(axis=0)
    concepts, rank = concepts[used], rank[:, used]
    kept = wanted = rank > 0
    if len(concepts) > node_cap:
        kept = wanted & (np.argsort(np.argsort(-rank, axis=1, kind="stable"), axis=1) < node_cap)

    triples, heads, tails = _triples_among(store, concepts)
    held = kept[:, heads] & kept[:, tails]
    read = held.any(axis=0)
    return triples[read], held[:, read], triples[(wanted[:, heads] & wanted[:, tails]).any(axis=0) & ~read]


def _triples_among(store: Store, sorted_concepts: Array) -> tuple[Array, Array, Array]:
    """The triples with both ends among these concepts, and the places of those ends."""
    owner, position = store.positions(sorted_concepts)
    neighbours = store.arrays["neighbours"][position]
    inside = np.flatnonzero(np.isin(neighbours, sorted_concepts, kind="table"))
    other = np.searchsorted(sorted_concepts, neighbours[inside])
    once = owner[inside] < other
    return store.arrays["triples"][position[inside[once]]], owner[inside[once]], other[once]
