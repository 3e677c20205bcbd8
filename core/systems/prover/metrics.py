"""The paper's five measures. Each asks for an exact match with some gold proof.

>>> gold = Proof(frozenset({0, 1}), frozenset({(0, 1)}))
>>> score(True, Proof(gold.nodes), Query("Bob is red.", True, (gold,)))
Score(answer=True, nodes=True, edges=False, proof=False, full=False)
"""

from typing import NamedTuple

from hopscope.core.systems.prover.logic import Proof
from hopscope.core.systems.prover.problems import Query


class Score(NamedTuple):
    answer: bool
    nodes: bool
    edges: bool
    proof: bool
    full: bool


def score(answer: bool, proof: Proof, gold: Query) -> Score:
    is_right, is_proved = answer == gold.answer, proof in gold.proofs
    nodes, edges = (any(part == one[place] for one in gold.proofs) for place, part in enumerate(proof))
    return Score(is_right, nodes, edges, is_proved, is_right and is_proved)
