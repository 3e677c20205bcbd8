"""Choose the few edges worth drawing. The rest fold away.

A stage that shows weights draws, for each choice, the top of its ranking by the measure on show. Places
are kept for the top by either measure, so that a change of stage, measure or choice moves no node.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import get_args

from hopscope.core.contract import ChoiceResult, Edge, Evidence, Explanation, Graph, Triple
from hopscope.core.explain.verdict import strongest_support
from hopscope.core.picture.view import STAGES, Measure, View

LEFT, MIDDLE, RIGHT = range(3)
MAX_LANES, MAX_EDGES, MAX_CHOICE_PARTS = 17, 24, 4
OPENED_PER_CLICK = 8
NOTABLE = 0.01
"""A lighter edge is drawn only if its choice has no heavier one."""
MAX_HEAVY, MAX_FOR_A_CHOICE = 14, 8
# How many links that lead to no choice are shown, so that each stage has something to show.
_EXAMPLES = {"pruned": 3, "kept": 3, "capped": 1}
_COLUMNS = {"question": LEFT, "between": MIDDLE, "answer": RIGHT}


def column_of(graph: Graph, node: str) -> int:
    return _COLUMNS[graph.nodes[node].side]


class Links:
    """A graph's knowledge links by triple and by node: those read first, then those left out."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.by_triple = {edge.triple: edge for edge in graph.edges + graph.omitted if edge.is_fact}
        self.at: dict[str, list[Edge]] = defaultdict(list)
        for edge in self.by_triple.values():
            self.at[edge.start].append(edge)
            self.at[edge.end].append(edge)

    def among(self, triples: Iterable[Triple]) -> list[Edge]:
        return [self.by_triple[triple] for triple in triples if triple in self.by_triple]

    def columns(self, edge: Edge) -> list[int]:
        return sorted(column_of(self.graph, end) for end in (edge.start, edge.end))

    def completed(self, edge: Edge) -> list[Edge]:
        """The edge, led back to the question if it only joins a choice to a concept between."""
        if self.columns(edge) != [MIDDLE, RIGHT]:
            return [edge]
        between = min(edge.start, edge.end, key=lambda node: column_of(self.graph, node))
        return [*[e for e in self.at[between] if self.columns(e) == [LEFT, MIDDLE]][:1], edge]


def value_of(evidence: Evidence, measure: Measure) -> float | None:
    return evidence.attention if measure == "attention" else evidence.effect


def weight_of(evidence: Evidence, measure: Measure) -> float:
    """An edge that works against a choice weighs as much as one that helps it."""
    return abs(value_of(evidence, measure) or 0)


def by_weight(edges: Iterable[Evidence], measure: Measure) -> list[Evidence]:
    return sorted(edges, key=lambda edge: -weight_of(edge, measure))


def main_choice(explanation: Explanation, view: View) -> ChoiceResult:
    """The one in focus, or else the answer. An imported run may have given none."""
    label = view.focus or explanation.prediction or explanation.question.answer
    return explanation.choice(label) if label else explanation.choices[0]


def leading_labels(explanation: Explanation, view: View) -> set[str | None]:
    return {explanation.prediction, explanation.question.answer, *view.only}


def _in_turn(explanation: Explanation, view: View) -> list[ChoiceResult]:
    """The choices in the picture: the answer and the gold, then the rest by probability."""
    leading, drawn = leading_labels(explanation, view), view.only or explanation.question.labels
    return sorted((c for c in explanation.ranked if c.label in drawn), key=lambda c: c.label not in leading)


def _top(choice: ChoiceResult, measure: Measure) -> list[Evidence]:
    ranked = by_weight(choice.edges, measure)[:MAX_FOR_A_CHOICE]
    return [edge for edge in ranked if weight_of(edge, measure) >= NOTABLE] or ranked[:1]


def heavy_triples(explanation: Explanation, view: View, measure: Measure) -> list[Triple]:
    """Each choice's heaviest and those that the page names; then by weight, the leading choices' first."""
    leading = leading_labels(explanation, view)
    tops = {choice.label: _top(choice, measure) for choice in _in_turn(explanation, view)}
    named = filter(None, [strongest_support(explanation.ranked[0])])
    first = [edge.triple for edge in (*(top[0] for top in tops.values() if top), *named)]
    graph = explanation.graph
    pinned = [e.triple for e in graph.edges if e.triple in view.pinned and not _strays(graph, e, tuple(tops))]
    needed = dict.fromkeys([*first, *pinned])
    further = sorted(
        (label not in leading, -weight_of(edge, measure), rank, edge.triple)
        for label, top in tops.items()
        for rank, edge in enumerate(top)
    )
    return list(needed | dict.fromkeys(triple for *_, triple in further))[: max(MAX_HEAVY, len(needed))]


def walkers(explanation: Explanation, view: View) -> dict[Triple, str]:
    """For each edge of the decoded paths that are drawn, the choice whose path it is."""
    shown = main_choice(explanation, view)
    others = [] if view.focus else [(c, path) for c in _in_turn(explanation, view) for path in c.paths[:1]]
    found: dict[Triple, str] = {}
    for choice, path in [*others, *((shown, path) for path in shown.paths)]:
        found |= {triple: choice.label for triple in path.edges if triple not in found}
    return found


def weighed_triples(explanation: Explanation, view: View) -> list[Triple]:
    """What a stage that shows weights is about."""
    shown = main_choice(explanation, view)
    if view.stage == "paths":
        return list(walkers(explanation, view))
    if view.focus:
        return [*(edge.triple for edge in _top(shown, view.measure)), *view.pinned]
    return heavy_triples(explanation, view, view.measure)


def placed_triples(explanation: Explanation, view: View) -> list[Triple]:
    """The heavy ones by either measure."""
    return [triple for measure in get_args(Measure) for triple in heavy_triples(explanation, view, measure)]


def first_edges(explanation: Explanation, view: View) -> list[Edge]:
    """What fits the picture's budget, most telling first, and then what the user has opened."""
    links = Links(explanation.graph)
    wholes = {named[0] for named in explanation.graph.concepts.values() if named}
    chosen: dict[Triple, Edge] = {}
    for group in _candidates(explanation, view, links):
        trial = chosen | {edge.triple: edge for edge in group}
        ends = {end for edge in trial.values() for end in (edge.start, edge.end)}
        parts = sum(column_of(links.graph, end) == RIGHT for end in ends - wholes)
        if (
            len(trial) <= MAX_EDGES
            and parts <= MAX_CHOICE_PARTS
            and _lanes(links, trial.values()) <= MAX_LANES
        ):
            chosen = trial
    weights: dict[Triple, float] = defaultdict(float)
    for evidence in (e for choice in explanation.choices for e in choice.edges) if view.opened else ():
        weights[evidence.triple] = max(weights[evidence.triple], weight_of(evidence, view.measure))
    for node in view.opened:
        folded = [edge for edge in links.at[node] if edge.triple not in chosen]
        folded.sort(key=lambda edge: (edge.status != "kept", -weights[edge.triple]))
        chosen |= {edge.triple: edge for edge in folded[:OPENED_PER_CLICK]}
    return list(chosen.values())


def later_edges(explanation: Explanation, view: View) -> list[Edge]:
    """What edits and the view bring forward. These take free places, so that nothing else moves."""
    triples = [edge.triple for edge in explanation.graph.edges if edge.source == "user"]
    triples += [edge.triple for edge in explanation.graph.omitted if edge.status == "suggested"]
    triples += [*explanation.edits.remove[:OPENED_PER_CLICK], *view.lit]
    if STAGES[view.stage].weighted:
        triples += weighed_triples(explanation, view)
    return Links(explanation.graph).among(dict.fromkeys(triples))


def _candidates(explanation: Explanation, view: View, links: Links) -> Iterator[list[Edge]]:
    labels = view.only or tuple(explanation.question.labels)
    yield from ([edge] for edge in links.among(placed_triples(explanation, view)))
    for group in _lighter_candidates(explanation, view, links):
        if not any(_strays(explanation.graph, edge, labels) for edge in group):
            yield group


def _lighter_candidates(explanation: Explanation, view: View, links: Links) -> Iterator[list[Edge]]:
    """For the stages that show how the graph was built, and for the paths."""
    graph, choices = explanation.graph, _in_turn(explanation, view)

    def paths(of: list[ChoiceResult], first: int, last: int) -> Iterator[list[Edge]]:
        return (
            links.among(c.paths[rank].edges) for rank in range(first, last) for c in of if rank < len(c.paths)
        )

    def arrivals(choice: ChoiceResult, columns: list[int]) -> list[Edge]:
        whole = graph.concepts[choice.label][:1]
        return [edge for node in whole for edge in links.at[node] if links.columns(edge) == columns]

    yield from ([edge] for edge in links.among(view.pinned))
    if "pruned" in explanation.stages and not view.only:
        yield from ([edge] for edge in _examples(links, "pruned")[:2])
    yield from paths(choices, 0, 1)
    if "paths" in explanation.stages:
        yield from paths(choices[:1], 1, len(choices[0].paths))
    for choice in choices:
        yield from ([edge] for edge in arrivals(choice, [LEFT, RIGHT])[:2])
    if "pruned" in explanation.stages and not view.only:
        yield from ([edge] for status in _EXAMPLES for edge in _examples(links, status))
    yield from paths(choices, 1, 6 if view.only else 3)
    if not any(choice.paths for choice in choices):
        yield from (
            links.completed(e)
            for rank in range(2)
            for c in choices
            for e in arrivals(c, [MIDDLE, RIGHT])[rank:][:1]
        )


def _examples(links: Links, status: str) -> list[Edge]:
    """Links of this status from the question to nowhere, spread over its concepts."""
    count = _EXAMPLES[status]
    spare = (
        [e for e in links.at[node] if e.status == status and links.columns(e) == [LEFT, MIDDLE]]
        for node in links.graph.nodes
        if column_of(links.graph, node) == LEFT
    )
    ranked = sorted((rank, edge.triple) for edges in spare for rank, edge in enumerate(edges[:count]))
    return links.among(triple for _, triple in ranked[:count])


def _strays(graph: Graph, edge: Edge, labels: tuple[str, ...]) -> bool:
    """The edge ends in a choice that is not drawn."""
    nodes = graph.nodes[edge.start], graph.nodes[edge.end]
    return any(node.side == "answer" and not set(node.choices) & set(labels) for node in nodes)


def _lanes(links: Links, edges: Iterable[Edge]) -> int:
    """A concept between takes a row for each edge on its busier side. Any other edge takes one."""
    sides: dict[str, Counter[int]] = defaultdict(Counter)
    own_rows = 0
    for edge in edges:
        between = [end for end in (edge.start, edge.end) if column_of(links.graph, end) == MIDDLE]
        if len(between) == 1:
            sides[between[0]][sum(links.columns(edge))] += 1
        else:
            own_rows += 1
    return own_rows + sum(max(counts.values()) for counts in sides.values())
