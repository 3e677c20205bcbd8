"""Build ACP's graph: the question's AMR, ConceptNet links on every node, then pruning and a cap.

Pruning keeps the links of the *anchors* only. Which nodes those are is a setting:

- `code`: both ends of every ARG0 or ARG1 edge, as in the authors' code;
- `focus`: those, and the question's concept that links to most choices;
- `paper`: as `code`, without frames such as `live-01`;
- `all` is the paper's full graph, `none` its AMR alone, and `grounded` ConceptNet with no AMR.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from hopscope.core.amr.graph import amr_graph, bare_concept
from hopscope.core.amr.notation import EMPTY
from hopscope.core.arrays import Array, find_sorted, rank_in_group
from hopscope.core.contract import Edge, Graph, Node, Question, Triple
from hopscope.core.contract.graph import Status
from hopscope.core.knowledge.grounding import ground
from hopscope.core.knowledge.store import Store
from hopscope.core.knowledge.subgraph import grounded_graph
from hopscope.core.language.words import STOP_WORDS

AnchorRule = Literal["focus", "code", "paper", "all", "none", "grounded"]
LISTED_PER_NODE = 8
_STATUSES: tuple[Status, ...] = ("kept", "capped", "pruned")
_KEPT, _CAPPED, _PRUNED = range(3)
_FAILED = "amr-empty"


def expand_amr(question: Question, store: Store, amr: str, rule: AnchorRule, concept_cap: int) -> Graph:
    graph, holders = anchored_amr(question, store, amr, rule)
    link_concepts(graph, store, holders, concept_cap)
    return graph


def anchored_amr(
    question: Question, store: Store, amr: str, rule: AnchorRule
) -> tuple[Graph, dict[str, Node]]:
    """The graph before it has any ConceptNet link, and the node that stands for each concept."""
    graph = grounded_graph(ground(question, store))
    nodes, graph.edges = amr_graph(EMPTY if rule == "grounded" else amr, question.text)
    graph.nodes = {node.id: node for node in nodes}
    graph.penman, graph.parse_failed = amr, _FAILED in amr
    _mark_anchors(graph, rule)
    holders = _holders(graph, rule)
    for concept, node in holders.items():
        node.choices = tuple(label for label, named in graph.concepts.items() if concept in named)
    _attach_phrases(graph, holders, graph.focus if rule == "focus" else None)
    return graph, holders


def add_link(graph: Graph, triple: Triple, rule: AnchorRule) -> None:
    """Add a user's triple. A pruned phrase that it touches comes back, or the link would hang loose."""
    edge = Edge(triple, "", "", "user")
    _attach(graph, _holders(graph, rule), edge)
    for phrase in [e for e in graph.omitted if e.source == "grounding" and e.end in (edge.start, edge.end)]:
        graph.omitted.remove(phrase)
        graph.edges.append(replace(phrase, status="kept"))
    graph.edges.append(edge)


def add_context(graph: Graph, links: list[Edge], rule: AnchorRule) -> None:
    held, holders = {edge.triple for edge in graph.edges}, _holders(graph, rule)
    for edge in links:
        if edge.triple not in held:
            held.add(edge.triple)
            _attach(graph, holders, edge)
            graph.edges.append(edge)
    graph.omitted = [edge for edge in graph.omitted if edge.triple not in held]


def _holders(graph: Graph, rule: AnchorRule) -> dict[str, Node]:
    """The AMR node that stands for each concept, and so holds its links. Anchors come first."""
    holders: dict[str, Node] = {}
    for node in sorted(graph.nodes.values(), key=lambda node: (not node.anchor, node.kind == "frame")):
        if node.kind == "amr" or (node.kind == "frame" and rule != "paper"):
            holders.setdefault(bare_concept(node.id), node)
    return holders


def _mark_anchors(graph: Graph, rule: AnchorRule) -> None:
    ends = {end for e in graph.edges if e.triple.relation in ("ARG0", "ARG1") for end in (e.start, e.end)}
    ends |= {edge.end for edge in graph.edges if edge.triple.relation == "name" and edge.start in ends}
    for node in graph.nodes.values():
        by_role = node.id in ends and (rule in ("code", "focus") or node.kind != "frame")
        node.anchor = rule != "none" and (rule == "all" or by_role or node.id.startswith(_FAILED))
        node.anchor |= rule == "focus" and bare_concept(node.id) == graph.focus


def _attach_phrases(graph: Graph, holders: dict[str, Node], focus: str | None) -> None:
    """Hang each grounded phrase on a node whose word it covers, or on the mark of a failed parse.

    The focus is always an anchor, and hangs on the root if the parse lost its words.
    """
    root = next(iter(graph.nodes.values()))
    nodes = sorted(graph.nodes.values(), key=lambda node: not node.anchor)
    failed = graph.nodes.get(_FAILED)
    for start, end, concept in graph.mentions:
        owner = next((n for n in nodes if any(start <= a < end for a, _ in n.spans)), failed)
        owner = owner or (root if concept == focus else None)
        if owner is None or concept in holders or concept in graph.nodes:
            continue
        phrase = holders[concept] = graph.concept_node(concept)
        phrase.side, phrase.anchor = "question", owner.anchor or concept == focus
        edge = Edge(Triple(owner.id, "phrase", concept), owner.id, concept, "grounding")
        edge.status = "kept" if phrase.anchor else "pruned"
        (graph.edges if phrase.anchor else graph.omitted).append(edge)


def link_concepts(graph: Graph, store: Store, holders: dict[str, Node], concept_cap: int) -> None:
    names = [name for name in holders if name not in STOP_WORDS]
    names.sort(key=lambda name: not holders[name].anchor)
    known = store.ids(names)
    owners = [holders[name] for name, found in zip(names, known, strict=True) if found >= 0]
    ids = known[known >= 0]
    if not owners:
        return
    links = store.links(ids)
    # A link between two of the nodes is found from both; its first finder is an anchor if either is.
    firsts = np.unique(links.triple, return_index=True)[1]
    owner, neighbour, triple = (part[firsts] for part in links)
    anchored = np.array([node.anchor for node in owners])[owner]
    concepts, place = np.unique(neighbour, return_inverse=True)

    closeness = _closeness_to_choices(graph, store, concepts)
    # Among equals, prefer what several anchors share, and what belongs to a rare anchor.
    priority = closeness + np.bincount(
        place, anchored * (1 + 1 / store.degrees(ids)[owner]), len(concepts)
    ).clip(max=9)
    in_graph = _among(
        concepts, store.ids([name for name, n in holders.items() if n.kind != "concept" or n.anchor])
    )
    candidates = np.flatnonzero((np.bincount(place, anchored, len(concepts)) > 0) & ~in_graph)
    admitted = in_graph.copy()
    admitted[candidates[np.argsort(-priority[candidates], kind="stable")[:concept_cap]]] = True
    status = np.where(anchored, np.where(admitted[place], _KEPT, _CAPPED), _PRUNED)

    order = np.lexsort((-priority[place], status, owner))
    group = (owner * len(_STATUSES) + status)[order]
    listed = (
        (status[order] == _KEPT) | (closeness[place[order]] >= 100) | (rank_in_group(group) < LISTED_PER_NODE)
    )
    for key, count in zip(*np.unique(group[~listed], return_counts=True), strict=True):
        owners[key // len(_STATUSES)].unlisted[_STATUSES[key % len(_STATUSES)]] = int(count)
    for edge, code in zip(store.edges(triple[order[listed]]), status[order[listed]].tolist(), strict=True):
        edge.status = _STATUSES[code]
        _attach(graph, holders, edge)
        (graph.edges if code == _KEPT else graph.omitted).append(edge)


def _attach(graph: Graph, holders: dict[str, Node], edge: Edge) -> None:
    head, _, tail = edge.triple
    edge.start = (holders.get(head) or graph.concept_node(head)).id
    edge.end = (holders.get(tail) or graph.concept_node(tail)).id


def _closeness_to_choices(graph: Graph, store: Store, concepts: Array) -> Array:
    """Highest for a whole choice, then for a part of one, then for a neighbour of a choice."""
    wholes = store.ids([named[0] for named in graph.concepts.values() if named])
    parts = store.ids([concept for named in graph.concepts.values() for concept in named])
    is_neighbour = _among(concepts, store.links(wholes).neighbour)
    closeness: Array = 1000 * _among(concepts, wholes) + 100 * _among(concepts, parts) + 10 * is_neighbour
    return closeness


def _among(sorted_concepts: Array, others: Array) -> Array:
    places, is_found = find_sorted(sorted_concepts, others)
    marked = np.zeros(len(sorted_concepts), bool)
    marked[places[is_found]] = True
    return marked
