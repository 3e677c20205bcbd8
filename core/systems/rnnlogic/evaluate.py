"""Rank the held-out triples' tails and heads, with every other true answer filtered out.

Ties are taken in expectation.
"""

from typing import NamedTuple

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.measures.statistics import Estimate, mean_estimate
from hopscope.core.runtime.progress import track
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, both_ways
from hopscope.core.systems.rnnlogic.path_counts import grounded
from hopscope.core.systems.rnnlogic.rules import RuleSet

MEASURES = ("mrr", "hits@1", "hits@3", "hits@10", "mean_rank")


class Evaluation(NamedTuple):
    queries: int
    means: dict[str, Estimate]
    """By the names in MEASURES, and `reached`: the share of answers that some rule reaches."""


def expected_measures(above: Array, tied: Array) -> Array:
    """[queries, MEASURES], where the rank is equally likely to be any of `above + 1` to `above + tied`.

    Two entities tied first:

    >>> expected_measures(np.array([0]), np.array([2]))[0].tolist()
    [0.75, 0.5, 1.0, 1.0, 1.5]
    """
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, (above + tied).max() + 1))])
    hits = (np.clip(cutoff - above, 0, tied) / tied for cutoff in (1, 3, 10))
    return np.stack(
        [(harmonic[above + tied] - harmonic[above]) / tied, *hits, above + (tied + 1) / 2], axis=1
    )


def place(scores: Array, is_reached: Array, answer: int, known: Array) -> tuple[int, int]:
    """How many candidates beat the answer, and how many share its place. Unreached, it could be anywhere."""
    if not is_reached[answer]:
        return 0, len(scores)
    is_rival = is_reached.copy()
    is_rival[known] = False
    is_rival[answer] = False
    rivals = scores[is_rival]
    return int((rivals > scores[answer]).sum()), int((rivals == scores[answer]).sum()) + 1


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
