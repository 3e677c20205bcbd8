"""Rank the held-out triples' tails and heads, with every other true answer filtered out."""

from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.measures.statistics import Estimate, mean_estimate
from hopscope.core.runtime.progress import track
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, both_ways
from hopscope.core.systems.rnnlogic.metrics import MEASURES, expected_measures, place
from hopscope.core.systems.rnnlogic.path_counts import grounded
from hopscope.core.systems.rnnlogic.rules import RuleSet


class Evaluation(NamedTuple):
    queries: int
    means: dict[str, Estimate]
    """By the names in MEASURES, and `reached`: the share of answers that some rule reaches."""


def evaluate_rules(graph: KnowledgeGraph, rule_set: RuleSet, asked: Array, also_true: Array) -> Evaluation:
    """Rules are grounded on `graph` alone."""
    truth, queries = graph.adding(np.concatenate([asked, also_true])), both_ways(asked)
    places, reached = [], []
    for relation in track(np.unique(queries[:, 1]).tolist(), "Ranking answers"):
        rules = rule_set[relation]
        for batch, counts in grounded(graph, rules.trie, queries[queries[:, 1] == relation]):
            rows = (part.reshape(len(batch), -1) for part in rules.score(counts))
            for (head, _, tail), scores, is_reached in zip(batch, *rows, strict=True):
                places.append(place(scores, is_reached, tail, truth.neighbours(head, relation)))
                reached.append(is_reached[tail])
    columns = dict(zip(MEASURES, expected_measures(*np.array(places).T).T, strict=True))
    columns["reached"] = np.array(reached, float)
    return Evaluation(len(places), {name: mean_estimate(values) for name, values in columns.items()})
