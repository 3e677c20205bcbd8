"""Why this choice and not that one: the edges that separate them, and the fewest cuts that swap them."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.arrays import Array
from hopscope.core.contract import Question, Triple
from hopscope.core.explain.case import Case, Cut
from hopscope.core.explain.verdict import percent
from hopscope.core.models.scores import best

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
    labels = case.question.labels
    runs_left = max(1, case.affordable_runs // 2)
    tried = case.kept if len(case.kept) <= case.affordable_runs else case.ranked_edges[:runs_left]
    whole, *singles = case.scores([(), *((index,) for index in tried)])
    leader, rival = sorted(
        (labels.index(first), labels.index(second)), key=lambda c: (-whole.total.round(6)[c], c)
    )
    text_lead = 0.0 if whole.text is None else float(whole.text[leader] - whole.text[rival])
    whole_lead = float(whole.total[leader] - whole.total[rival])

    def leads(cuts: list[Cut]) -> Array:
        nonlocal runs_left
        runs_left -= len(cuts)
        totals = case.totals(cuts)
        lead: Array = totals[:, leader] - totals[:, rival]
        return lead

    shares = whole_lead - np.array([scores.total[leader] - scores.total[rival] for scores in singles])
    helpful = [tried[place] for place in np.argsort(-shares, kind="stable")[:_CANDIDATE_EDGES]]
    # Parallel paths hide each other, so cutting a choice's node whole is a move too.
    nodes = [
        edges for node, edges in case.edges_at.items() if labels[leader] in case.graph.nodes[node].choices
    ]
    moves = [*({index} for index in helpful), *map(set, nodes)]
    cut: set[int] = set()
    lead = whole_lead
    for _ in range(MAX_ROUNDS):
        moves = [move - cut for move in moves if move - cut]
        if lead < -_MIN_GAIN or not moves or runs_left <= 0:
            break
        after, sizes = leads([cut | move for move in moves]), np.array([len(move) for move in moves])
        finishing = (after < -_MIN_GAIN) & (sizes == 1)
        pick = int(np.argmax((lead - after) / sizes + 1e6 * finishing))
        if lead - after[pick] < _MIN_GAIN:
            break
        cut, lead = cut | moves[pick], after[pick]
    found, lowest = lead < -_MIN_GAIN, lead - text_lead
    while found and 1 < len(cut) <= runs_left:
        spared = sorted(cut)
        after = leads([cut - {index} for index in spared])
        if after.min() >= -_MIN_GAIN:
            break
        cut.remove(spared[int(after.argmin())])

    rerun = case.probabilities([cut if found else ()])[0]
    ranked = [
        place for place in np.argsort(-np.abs(shares), kind="stable") if abs(shares[place]) >= _MIN_GAIN
    ]
    return Contrast(
        leader=labels[leader],
        rival=labels[rival],
        text_lead=text_lead,
        graph_lead=whole_lead - text_lead,
        edges=[(case.graph.edges[tried[place]].triple, float(shares[place])) for place in ranked],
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
