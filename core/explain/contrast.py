"""Why this choice and not that one: the edges that separate them, and the fewest cuts that swap them."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Question, Triple
from hopscope.core.explain.case import Case, Cut
from hopscope.core.explain.verdict import percent
from hopscope.core.models.scores import best, combine

MAX_ROUNDS = 12
_CANDIDATE_EDGES = 20
_MIN_GAIN = 1e-3


@dataclass
class Contrast:
    leader: str
    rival: str
    text_lead: float
    graph_lead: float
    """The leader's lead in each term, in log-odds, the graph's with its weight."""
    edges: list[tuple[Triple, float]]
    """How much of the lead goes with each edge, largest in size first."""
    cuts: list[Triple] | None
    """The smallest set found that puts the rival ahead; None if the search found none."""
    lowest_graph_lead: float
    """The least that the search could make of the graph's lead."""
    prediction_after: str
    probabilities_after: dict[str, float]
    """From a rerun with the cuts made."""

    @property
    def text_decides(self) -> bool:
        """No cuts were found, and the text term's lead is most of what is left."""
        return self.cuts is None and self.text_lead > max(self.lowest_graph_lead, 0)


def contrast(case: Case, first: str, second: str) -> Contrast:
    labels, weight = case.question.labels, case.system.weight
    singles = case.graph_scores([(), *((index,) for index in case.kept)])
    totals = case.text_scores + weight * singles[0]
    leader, rival = sorted(
        (labels.index(first), labels.index(second)), key=lambda c: (-round(totals[c], 6), c)
    )
    text_lead = float(case.text_scores[leader] - case.text_scores[rival])

    def leads(cuts: list[Cut]) -> Array:
        scores = case.graph_scores(cuts)
        lead: Array = text_lead + weight * (scores[:, leader] - scores[:, rival])
        return lead

    graph_leads = weight * (singles[:, leader] - singles[:, rival])
    shares = graph_leads[0] - graph_leads[1:]
    helpful = [case.kept[place] for place in np.argsort(-shares, kind="stable")[:_CANDIDATE_EDGES]]
    # Parallel paths hide each other, so cutting a choice's node whole is a move too.
    nodes = [
        edges for node, edges in case.edges_at.items() if labels[leader] in case.graph.nodes[node].choices
    ]
    moves = [*({index} for index in helpful), *map(set, nodes)]
    cut: set[int] = set()
    lead = text_lead + graph_leads[0]
    for _ in range(MAX_ROUNDS):
        moves = [move - cut for move in moves if move - cut]
        if lead < -_MIN_GAIN or not moves:
            break
        after, sizes = leads([cut | move for move in moves]), np.array([len(move) for move in moves])
        finishing = (after < -_MIN_GAIN) & (sizes == 1)
        pick = int(np.argmax((lead - after) / sizes + 1e6 * finishing))
        if lead - after[pick] < _MIN_GAIN:
            break
        cut, lead = cut | moves[pick], after[pick]
    found, lowest = lead < -_MIN_GAIN, lead - text_lead
    while found and len(cut) > 1:
        spared = sorted(cut)
        after = leads([cut - {index} for index in spared])
        if after.min() >= -_MIN_GAIN:
            break
        cut.remove(spared[int(after.argmin())])

    rerun = combine(case.text_scores, case.graph_scores([cut if found else ()])[0], weight)
    ranked = [
        place for place in np.argsort(-np.abs(shares), kind="stable") if abs(shares[place]) >= _MIN_GAIN
    ]
    return Contrast(
        leader=labels[leader],
        rival=labels[rival],
        text_lead=text_lead,
        graph_lead=float(graph_leads[0]),
        edges=[(case.graph.edges[case.kept[place]].triple, float(shares[place])) for place in ranked],
        cuts=[case.graph.edges[index].triple for index in sorted(cut)] if found else None,
        lowest_graph_lead=float(lowest),
        prediction_after=labels[best(rerun)],
        probabilities_after=dict(zip(labels, rerun.tolist(), strict=True)),
    )


def contrast_sentence(found: Contrast, question: Question) -> str:
    leader, rival, after = (
        f"“{question.choice(c).text}”" for c in (found.leader, found.rival, found.prediction_after)
    )
    if found.cuts is not None:
        edges = "this edge" if len(found.cuts) == 1 else f"these {len(found.cuts)} edges"
        rerun = percent(found.probabilities_after[found.prediction_after])
        return (
            f"Cutting {edges} puts {rival} ahead of {leader}. Run again, the model answers {after} ({rerun})."
        )
    if found.text_decides:
        return (
            "The text term decides: "
            f"it favours {leader} by {found.text_lead:.2f} in log-odds, and the best cuts "
            f"found only bring the graph's part from {found.graph_lead:+.2f} to "
            f"{found.lowest_graph_lead:+.2f}."
        )
    return f"The search found no cuts that put {rival} ahead of {leader}."
