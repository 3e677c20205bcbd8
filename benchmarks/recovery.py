"""What suggested edges are worth: remove the direct edges, add suggestions, and see what accuracy returns.

The edges leave the store itself. A cut would not do: the graph's focus and features still remember it.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import NO_EDITS, Edits, Question, Triple
from hopscope.core.explain.case import Case
from hopscope.core.knowledge.store import Store
from hopscope.core.measures.statistics import Estimate, mcnemar, ratio_estimate
from hopscope.core.models.additive import Additive
from hopscope.core.runtime.files import digest
from hopscope.core.runtime.progress import batches
from hopscope.core.systems.comet.holdout import pair, question_pairs
from hopscope.core.systems.comet.suggestions import Suggestion, missing_from


@dataclass
class Recovery:
    """Whether each question is answered rightly, under four graphs; and how many edges it was given."""

    whole: Array
    removed: Array
    suggested: Array
    by_chance: Array
    """With the same heads and relations, led to as many choices drawn at random."""
    added: Array

    @property
    def won_back(self) -> Estimate | None:
        return ratio_estimate(self.suggested - self.removed, self.whole - self.removed)

    def p_value(self, other: Array) -> float:
        return mcnemar(int((self.suggested > other).sum()), int((self.suggested < other).sum()))


def without_direct_edges(store: Store, questions: Sequence[Question]) -> Store:
    """Less every edge between a question concept and its choices: the pairs that COMET was not trained on."""
    pairs = question_pairs(questions)
    return store.without(
        lambda *ends: pair(*ends) in pairs, digest([[q.concept, *q.model_input] for q in questions])
    )


def measure_recovery(
    system: Additive,
    store: Store,
    rank: Callable[[Question, Store], list[Suggestion]],
    questions: Sequence[Question],
) -> Recovery:
    """On `store`, add each question's main suggestions as what-if edits."""
    lacking, rows = replace(system, reasoner=system.reasoner.on(store)), []
    for batch in batches(questions, 64, "Adding suggested edges"):
        whole, removed = (Case.open_many(one, batch, [NO_EDITS] * len(batch)) for one in (system, lacking))
        missing = (missing_from(case.graph, rank(case.question, store)) for case in removed)
        added = [[one.triple for one in suggestions if one.is_main] for suggestions in missing]
        drawn = list(map(_led_at_random, removed, added))
        filled = (Case.open_many(lacking, batch, [Edits(add=t) for t in extra]) for extra in (added, drawn))
        for triples, *cases in zip(added, whole, removed, *filled, strict=True):
            rows.append([*map(_is_right, cases), len(triples)])
    return Recovery(*np.array(rows, float).T)


def _led_at_random(case: Case, triples: list[Triple]) -> list[Triple]:
    heads = {triple.head for triple in triples}
    tails = sorted({named[0] for named in case.graph.concepts.values() if named} - heads)
    random.Random(case.question.id).shuffle(tails)
    return [triple._replace(tail=tail) for triple, tail in zip(triples, tails, strict=False)]


def _is_right(case: Case) -> bool:
    return case.predictions([()])[0] == case.question.answer
