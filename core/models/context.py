"""The *context*: what a question says beyond its focus, the concept that links to most of its choices.

Several choices are usually right about the focus, so it is the rest of the question that decides. A
*context link* is a ConceptNet edge from a choice to the neighbour that is most like that rest.

>>> context_vector(np.array([0.6, 0.8]), np.array([1.0, 0.0])).round(3).tolist()
[0.0, 1.0]
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Edge, Graph, Question, plain
from hopscope.core.knowledge.store import Store

if TYPE_CHECKING:
    from hopscope.core.models.encoder import SentenceEncoder

NEIGHBOURS_COMPARED = 200
"""Of each choice, the best linked. It bounds the work on a hub."""


def context_vector(question: Array, focus: Array) -> Array:
    rest = question - (question @ focus) * focus
    unit: Array = rest / max(float(np.linalg.norm(rest)), 0.1)
    return unit


def context_links(
    questions: Sequence[Question],
    graphs: Sequence[Graph],
    store: Store,
    encoder: "SentenceEncoder",
    count: int,
) -> list[list[tuple[str, Edge]]]:
    """For each question, up to `count` links for each choice, with the choice's label."""
    if not count or not graphs:
        return [[] for _ in graphs]
    wholes = list({named[0] for graph in graphs for named in graph.concepts.values() if named})
    candidates = {
        name: _neighbours(concept, store) for name, concept in zip(wholes, store.ids(wholes), strict=True)
    }
    known = np.unique(np.concatenate([np.empty(0, int), *(ids for ids, _ in candidates.values())]))
    asked = [
        text
        for q, graph in zip(questions, graphs, strict=True)
        for text in (q.text, plain(graph.focus or q.text))
    ]
    table = encoder.embed([*(name.replace("_", " ") for name in store.names(known)), *asked]).astype(
        np.float32
    )
    found = []
    for graph, (question, focus) in zip(graphs, table[len(known) :].reshape(len(graphs), 2, -1), strict=True):
        context = context_vector(question, focus) if graph.focus else question
        named_by_question = store.ids([concept for *_, concept in graph.mentions])
        links = []
        for label, named in graph.concepts.items():
            if named:
                ids, triples = candidates[named[0]]
                likeness = table[known.searchsorted(ids)] @ context
                likeness[(ids[:, None] == named_by_question).any(1)] = -np.inf
                best = np.argsort(-likeness, kind="stable")[:count]
                links += [(label, edge) for edge in store.edges(triples[best[likeness[best] > -np.inf]])]
        found.append(links)
    return found


def _neighbours(concept: int, store: Store) -> tuple[Array, Array]:
    """A concept's neighbours, and one triple that leads to each."""
    links = store.links(np.array([concept]))
    ids, firsts = np.unique(links.neighbour, return_index=True)
    best = np.argsort(-store.degrees(ids), kind="stable")[:NEIGHBOURS_COMPARED]
    return ids[best], links.triple[firsts[best]]
