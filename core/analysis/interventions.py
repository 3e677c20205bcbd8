"""Test a suspected cause: make its edit, run the model again, and compare with random edits like it.

Any cut near a wrong answer can help the runner-up. So a cut is matched with cuts of as many other
edges at the same wrong choice, and a restored link with other links of the same concept.
"""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from hopscope.core.analysis.facts import full_key
from hopscope.core.contract import NO_EDITS, Edits, Question
from hopscope.core.explain.case import Case
from hopscope.core.models.additive import Additive
from hopscope.core.runtime.cache import Shelf

RANDOM_DRAWS = 5


@dataclass
class Trial:
    fixed: bool
    """The edit gives the gold answer."""
    by_chance: float | None
    """The share of matched random edits that do; None where there are none to draw."""


def try_interventions(system: Additive, wanted: Sequence[tuple[Question, Edits]]) -> list[Trial]:
    def compute(batch: Sequence[tuple[Question, Edits]]) -> list[dict[str, object]]:
        return [
            asdict((_try_cut if edits.remove else _try_restoring)(system, q, edits)) for q, edits in batch
        ]

    shelf = Shelf("interventions", system.version, __name__)
    rows = shelf.get_json(
        wanted, lambda pair: full_key(pair[0]) + pair[1].to_json(), compute, "Trying interventions", 16
    )
    return [Trial(**row) for row in rows]


def _trial(predictions: list[str], answer: str | None) -> Trial:
    fixed, *others = (prediction == answer for prediction in predictions)
    return Trial(fixed, sum(others) / len(others) if others else None)


def _try_cut(system: Additive, question: Question, edits: Edits) -> Trial:
    case, draw = Case.open(system, question, NO_EDITS), random.Random(full_key(question))
    (wrong,) = case.predictions([()])
    edges, nodes = case.graph.edges, case.graph.nodes
    cut = [index for index in case.kept if edges[index].triple in edits.remove]
    others = [index for index in case.edges_of(wrong) if edges[index].is_fact and index not in cut]
    at_choice = [i for i in others if wrong in nodes[edges[i].start].choices + nodes[edges[i].end].choices]
    pool = at_choice if len(at_choice) >= len(cut) else others
    matched = [draw.sample(pool, len(cut)) for _ in range(RANDOM_DRAWS)] if len(pool) >= len(cut) else []
    return _trial(case.predictions([cut, *matched]), question.answer)


def _try_restoring(system: Additive, question: Question, edits: Edits) -> Trial:
    first, store = edits.add[0], system.reasoner.store
    gold = set(system.reasoner.graphs([question])[0].concepts[str(question.answer)])
    ends = (
        {first.head, first.tail}
        - gold
        - {end for triple in edits.add[1:] for end in (triple.head, triple.tail)}
    )
    around = (edge.triple for concept in sorted(ends) for edge in store.around(concept))
    pool = [triple for triple in around if triple not in edits.add and not gold & {triple.head, triple.tail}]
    draw, size = random.Random(full_key(question)), len(edits.add)
    matched = [Edits(add=draw.sample(pool, size)) for _ in range(RANDOM_DRAWS)] if len(pool) >= size else []
    cases = Case.open_many(system, [question] * (1 + len(matched)), [edits, *matched])
    return _trial([case.predictions([()])[0] for case in cases], question.answer)
