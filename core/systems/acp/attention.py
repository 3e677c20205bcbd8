"""Read a forward pass back as attention on edges, as paths from the root, and as heat maps."""

from itertools import pairwise

import networkx as nx
import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Graph, HeatMap, Trace, Triple, Variant, Walk, plain
from hopscope.core.systems.acp.paths import MAX_PATH_EDGES

PATHS_PER_CHOICE = 6
_GLOBAL = "(whole graph)"


def trace(graph: Graph, variant: Variant, attention: Array, readout: Array) -> Trace:
    """An edge's attention is the last layer's attention between its ends, weighted by the readout.

    It is given as a share of all that the choice's edges get.
    """
    features, last = variant.reading.features, attention[-1].mean(0)
    starts, ends = features.starts + 1, features.ends + 1
    by_edge = (readout[:, starts] * last[starts, ends] + readout[:, ends] * last[ends, starts]) * variant.keep
    by_edge = by_edge / by_edge.sum(1, keepdims=True).clip(min=1e-12)

    meaning = _network(graph, variant.keep & np.array([not edge.is_fact for edge in graph.edges], bool))
    routes = nx.single_source_shortest_path(meaning, features.node_ids[0])
    walks: list[list[Walk]] = []
    for label, weights in zip(graph.concepts, by_edge, strict=True):
        found = []
        for index in np.argsort(-weights, kind="stable").tolist():
            edge = graph.edges[index]
            near, far = (
                (edge.start, edge.end) if label in graph.nodes[edge.end].choices else (edge.end, edge.start)
            )
            is_link = edge.is_fact and variant.keep[index] and label in graph.nodes[far].choices
            # A context link is on no path from the question.
            if is_link and (graph.nodes[near].side == "question" or edge.source == "user"):
                lead_in = [meaning.edges[step]["index"] for step in pairwise(routes.get(near, []))]
                found.append(Walk((*lead_in, index), float(weights[index])))
        walks.append(found[:PATHS_PER_CHOICE])
    return Trace(by_edge, walks)


def heat_maps(
    graph: Graph, variant: Variant, attention: Array, readout: Array, present: Array
) -> list[HeatMap]:
    places = np.flatnonzero(present)
    ids = [[_GLOBAL, *variant.reading.features.node_ids][place] for place in places]
    names = [node_id.replace("_", " ") for node_id in ids]
    network = _network(graph, variant.keep)
    routes = dict(nx.all_pairs_shortest_path(network, MAX_PATH_EDGES))

    def route(start: str, end: str) -> list[Triple]:
        steps = pairwise(routes.get(start, {}).get(end, []))
        return [graph.edges[network.edges[step]["index"]].triple for step in steps]

    maps = [
        HeatMap(
            f"Layer {layer + 1}, {title}",
            "How much each node (row) attends to each other node. It is the same for every choice.",
            names,
            names,
            weights[np.ix_(places, places)],
            lambda row, column: route(ids[row], ids[column]),
        )
        for layer, heads in reversed(list(enumerate(attention)))
        for title, weights in [
            ("mean of heads", heads.mean(0)),
            *((f"head {n}", h) for n, h in enumerate(heads, 1)),
        ]
    ]
    choices = [f"{label} · {plain(named[0])}" if named else label for label, named in graph.concepts.items()]
    note = "How much each choice (column) reads of each node."
    by_choice = HeatMap(
        "Readout", note, names, choices, readout[:, places].T, lambda row, _: route(ids[1], ids[row])
    )
    return [*maps, by_choice]


def _network(graph: Graph, keep: Array) -> "nx.Graph[str]":
    network: nx.Graph[str] = nx.Graph()
    network.add_nodes_from(graph.nodes)
    # Of parallel edges the earliest wins, which is the AMR's.
    for index in reversed(np.flatnonzero(keep).tolist()):
        network.add_edge(graph.edges[index].start, graph.edges[index].end, index=index)
    return network
