"""Plain versions of the fast stages. The tests hold the real ones to them, and the benchmarks time both."""

from collections import Counter
from itertools import combinations, pairwise, product

import networkx as nx

from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.language.words import STOP_WORDS
from hopscope.core.systems.acp.paths import MAX_PATH_EDGES, Labels


def conceptnet_network(store):
    network = nx.MultiGraph()
    network.add_edges_from(
        (e.start, e.end, e.triple)
        for name in store.all_names()
        for e in store.around(name)
        if e.start == name
    )
    nx.set_node_attributes(network, dict(zip(network, store.ids(list(network)).tolist(), strict=True)), "id")
    return network


def subgraph(network, seeds):
    """MHGRN's subgraph, as triples: the seeds, the common neighbours of any two, and all edges among them."""
    shared = {node for a, b in combinations(seeds, 2) for node in set(network[a]) & set(network[b])}
    return {triple for *_, triple in network.subgraph(set(seeds) | shared).edges(keys=True)}


def expansion(network, holders, choices, cap):
    """ACP's links by status: each concept's triples, pruned to the anchors', then capped."""
    wholes, parts = {named[0] for named in choices if named}, {part for named in choices for part in named}
    near = {neighbour for whole in wholes for neighbour in network[whole]}
    links, shared = {}, Counter()
    for concept in sorted(holders, key=lambda concept: not holders[concept].anchor):
        if concept in network and concept not in STOP_WORDS:
            degree = network.degree(concept)
            for _, neighbour, triple in network.edges(concept, keys=True):
                if triple not in links:
                    links[triple] = neighbour if holders[concept].anchor else None
                    shared[links[triple]] += 1 + 1 / degree
    held = {concept for concept, node in holders.items() if node.kind != "concept" or node.anchor}
    priority = {
        c: 1000 * (c in wholes) + 100 * (c in parts) + 10 * (c in near) + min(shared[c], 9)
        for c in shared.keys() - held - {None}
    }
    held |= set(sorted(priority, key=lambda c: (-priority[c], network.nodes[c]["id"]))[:cap])
    return {t: "pruned" if c is None else "kept" if c in held else "capped" for t, c in links.items()}


def label_paths(edges):
    """The label sequences of all shortest paths, by pair. An edge is (start, end, label)."""
    network = nx.MultiDiGraph()
    for start, end, label in edges:
        network.add_edges_from(
            [(start, end, {"label": label}), (end, start, {"label": label + Labels(CONCEPTNET).count})]
        )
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
