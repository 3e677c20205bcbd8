"""Score PRover on theories with gold proofs, in all and by depth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hopscope.core.runtime.progress import batches
from hopscope.core.systems.prover.logic import Proof
from hopscope.core.systems.prover.network import Network
from hopscope.core.systems.prover.problems import Problem, Query
from hopscope.core.systems.prover.settings import ROUNDS

DEEPEST = 5
"""The few failures that go deeper are counted with it."""


class Score(NamedTuple):
    answer: bool
    nodes: bool
    edges: bool
    proof: bool
    full: bool


def score(answer: bool, proof: Proof, gold: Query) -> Score:
    """The paper's five measures. Each asks for an exact match with some gold proof.

    >>> gold = Proof(frozenset({0, 1}), frozenset({(0, 1)}))
    >>> score(True, Proof(gold.nodes), Query("Bob is red.", True, (gold,)))
    Score(answer=True, nodes=True, edges=False, proof=False, full=False)
    """
    is_right, is_proved = answer == gold.answer, proof in gold.proofs
    nodes, edges = (any(part == one[place] for one in gold.proofs) for place, part in enumerate(proof))
    return Score(is_right, nodes, edges, is_proved, is_right and is_proved)


def evaluate_network(network: Network, problems: Sequence[Problem]) -> dict[str, dict[str, float]]:
    """`n` and the five measures, under "all" and under each depth."""
    if network.settings.encoder != ROUNDS:
        problems = [replace(problem, queries=(query,)) for problem in problems for query in problem.queries]
    scores: dict[str, list[Score]] = defaultdict(list)
    for batch in batches(problems, 16, "Proving"):
        queries = (query for problem in batch for query in problem.queries)
        for query, found in zip(queries, network.predict(batch), strict=True):
            for name in (str(min(query.depth, DEEPEST)), "all"):
                scores[name].append(score(found.answer, found.proof, query))
    return {
        name: {"n": len(rows)}
        | {
            field: sum(column) / len(rows)
            for field, column in zip(Score._fields, zip(*rows, strict=True), strict=True)
        }
        for name, rows in sorted(scores.items())
    }
