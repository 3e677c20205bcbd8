"""Plain versions of the fast stages. The tests hold the real ones to them, and the benchmarks time both."""

from collections import Counter
from itertools import combinations, pairwise, product

import networkx as nx

from hopscope.core.models.acp.paths import MAX_PATH_EDGES, REVERSED


def conceptnet_network(store):
    network = nx.MultiGraph()
    network.add_edges_from(
        (e.start, e.end, e.triple)
        for name in store.all_names()
        for e in store.around(name)
        if e.start == name
    )
    return network


def subgraph(network, seeds):
    """MHGRN's subgraph, as triples: the seeds, the common neighbours of any two, and all edges among them."""
    shared = {node for a, b in combinations(seeds, 2) for node in set(network[a]) & set(network[b])}
    return {triple for *_, triple in network.subgraph(set(seeds) | shared).edges(keys=True)}


def expansion(network, concepts):
    """ACP's full expansion, as triples."""
    return {
        triple
        for concept in concepts
        if concept in network
        for *_, triple in network.edges(concept, keys=True)
    }


def label_paths(edges):
    """The label sequences of all shortest paths, by pair. An edge is (start, end, label)."""
    network = nx.MultiDiGraph()
    for start, end, label in edges:
        network.add_edges_from([(start, end, {"label": label}), (end, start, {"label": label + REVERSED})])
    found = {}
    for start in network:
        for end, routes in nx.single_source_all_shortest_paths(network, start):
            if 1 < len(routes[0]) <= MAX_PATH_EDGES + 1:
                steps = (
                    [[edge["label"] for edge in network[a][b].values()] for a, b in pairwise(r)]
                    for r in routes
                )
                found[start, end] = Counter(sequence for options in steps for sequence in product(*options))
    return found
