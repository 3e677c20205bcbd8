"""The two graphs over a choice's evidence, and the order in which it is read.

In the concept graph a node is a triple, joined to every triple that shares a concept with it. In the
text graph a node is a subject, a predicate or an object, or a whole sentence that has none of those.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

import networkx as nx

from hopscope.core.contract import Edge, Graph, Sentence, Tie, plain
from hopscope.core.knowledge.corpus import terms
from hopscope.core.systems.evidence.retrieval import find_paths

ROLES = ("triple", "sentence", "subject", "predicate", "object")


class Part(NamedTuple):
    """A node of either graph."""

    edge: int
    role: str
    text: str


class Arc(NamedTuple):
    first: int
    second: int
    """Places among the choice's parts."""
    rule: str


@dataclass
class Linked:
    parts: list[Part]
    arcs: list[Arc]


def topological_order(nodes: Sequence[int], arcs: Iterable[tuple[int, int]]) -> list[int]:
    """Reverse depth-first post-order, which ignores arcs that close cycles. With no arcs nothing moves.

    >>> topological_order([0, 1, 2, 3], [(2, 0), (0, 2), (3, 1)])
    [2, 0, 3, 1]
    """
    linked, backwards = set(arcs), nodes[::-1]
    targets = {node: [other for other in backwards if (node, other) in linked] for node in backwards}
    return list(nx.dfs_postorder_nodes(nx.from_dict_of_lists(targets, nx.DiGraph)))[::-1]


def sentence_of(edge: Edge) -> Sentence:
    assert edge.sentence is not None
    return edge.sentence


def retrieved_sentences(graphs: Iterable[Graph]) -> list[Sentence]:
    return [sentence_of(edge) for graph in graphs for edge in graph.edges if edge.source == "text"]


def evidence_of(graph: Graph, label: str) -> tuple[list[int], list[int]]:
    """A choice's triples and its retrieved sentences, each by rank."""
    own = [index for index, edge in enumerate(graph.edges) if edge.serves(label)]
    own.sort(key=lambda index: sentence_of(graph.edges[index]).ranks[label])
    retrieved = [index for index in own if graph.edges[index].source == "text"]
    return [index for index in own if index not in retrieved], retrieved


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def overlap_rule(first: str, second: str, min_words: int) -> str | None:
    """Why an arc runs from the first phrase to the second, if one does. Stop words do not count.

    >>> overlap_rule("making music", "people who are making loud music", 2)
    '“people who are making loud music” contains “making music”'
    >>> overlap_rule("making music", "people who are making loud music", 4)
    """
    one, other = stems(first), stems(second)
    if len(one) >= min_words and one <= other:
        return f"both say “{first}”" if one == other else f"“{second}” contains “{first}”"
    if min(len(one), len(other)) >= max(min_words, 3) and len(one - other) == len(other - one) == 1:
        return f"“{first}” and “{second}” differ in one word"
    return None


def link(graph: Graph, label: str, min_words: int) -> Linked:
    triples, retrieved = evidence_of(graph, label)
    edges = graph.edges
    parts = [Part(index, "triple", sentence_of(edges[index]).text) for index in triples]
    ends = [{edges[index].start, edges[index].end} for index in triples]
    arcs = [
        Arc(first, second, f"both name “{plain(min(shared))}”")
        for first, second in combinations(range(len(parts)), 2)
        if (shared := ends[first] & ends[second])
    ]
    for index in retrieved:
        sentence = sentence_of(edges[index])
        if not sentence.marks:
            parts.append(Part(index, "sentence", sentence.text))
        for place, mark in enumerate(sentence.marks):
            if place % 3:
                arcs.append(Arc(len(parts) - 1, len(parts), "one frame"))
            parts.append(Part(index, ROLES[2 + place % 3], sentence.text[mark.start : mark.end]))
    for first, second in permutations(range(len(triples), len(parts)), 2):
        one, other = parts[first], parts[second]
        if one.edge != other.edge and (rule := overlap_rule(one.text, other.text, min_words)):
            arcs.append(Arc(first, second, rule))
    return Linked(parts, arcs)


def arrange(graph: Graph, min_words: int, is_sorted: bool) -> None:
    """Give each sentence its place in each choice's reading, triples first, and list their ties."""
    ties: dict[frozenset[int], Tie] = {}
    for label in graph.concepts:
        triples, retrieved = evidence_of(graph, label)
        linked = link(graph, label, min_words)
        between = {(linked.parts[a].edge, linked.parts[b].edge): rule for a, b, rule in linked.arcs}
        for (first, second), rule in between.items():
            if first != second and frozenset((first, second)) not in ties:
                ties[frozenset((first, second))] = Tie(
                    graph.edges[first].triple, graph.edges[second].triple, rule
                )
        if is_sorted:
            steps = [(path[0], path[1]) for path in find_paths(graph, triples, label) if len(path) == 2]
            triples, retrieved = topological_order(triples, steps), topological_order(retrieved, between)
        for place, index in enumerate(triples + retrieved, 1):
            sentence_of(graph.edges[index]).places[label] = place
    graph.ties = list(ties.values())
