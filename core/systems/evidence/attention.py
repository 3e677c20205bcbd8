"""The graph attention of one pass, by sentence, by path, by node and by source."""

from collections import defaultdict

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, HeatMap, Trace, Triple, Walk
from hopscope.core.systems.evidence.inputs import Batch, EvidenceInputs
from hopscope.core.systems.evidence.retrieval import find_paths

LISTED_WALKS = 8
_NOTE = "The encoder also reads every sentence, so one with little attention can still decide."


def trace(graph: Graph, batch: Batch, alphas: Array) -> Trace:
    """A sentence has the attention of its nodes, and a path that of its triples. A sentence is a path too."""
    attention, walks = np.zeros((len(graph.concepts), len(graph.edges))), []
    np.add.at(attention, (batch.item_units[batch.node_items], batch.item_edges[batch.node_items]), alphas)
    for choice, label in enumerate(graph.concepts):
        read = batch.item_edges[batch.item_units == choice].tolist()
        paths = find_paths(graph, read, label) + [(i,) for i in read if graph.edges[i].source == "text"]
        weighed = (Walk(path, float(attention[choice, list(path)].sum())) for path in paths)
        walks.append(sorted(weighed, key=lambda walk: -walk.weight)[:LISTED_WALKS])
    return Trace(attention, walks)


def heat_maps(graph: Graph, reading: EvidenceInputs, batch: Batch, alphas: Array) -> list[HeatMap]:
    choices = batch.item_units[batch.node_items].tolist()
    edges = [graph.edges[index] for index in batch.item_edges[batch.node_items]]

    def table(title: str, note: str, names: list[str]) -> HeatMap:
        rows = list(dict.fromkeys(names))
        values = np.zeros((len(rows), len(graph.concepts)))
        behind: dict[tuple[int, int], list[Triple]] = defaultdict(list)
        for name, choice, edge, alpha in zip(names, choices, edges, alphas, strict=True):
            values[rows.index(name), choice] += alpha
            behind[rows.index(name), choice].append(edge.triple)
        return HeatMap(
            title, f"{note} {_NOTE}", rows, list(graph.concepts), values, lambda *cell: behind[cell]
        )

    if not edges:
        return []
    sources = [edge.triple.relation if edge.source == "text" else "ConceptNet" for edge in edges]
    return [
        table("Attention by source", "Each choice’s graph attention, summed for each source.", sources),
        table(
            "Attention by node",
            "A node is a triple, a subject, predicate or object, or a sentence with none.",
            [reading.node_texts[node] for node in batch.nodes],
        ),
    ]
