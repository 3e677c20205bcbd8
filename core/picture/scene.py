"""An explanation under one view: its layout, and what each edge and fold means at this stage."""

import pkgutil
from collections import defaultdict
from dataclasses import replace

from hopscope.core.contract import Edge, Evidence, Explanation, Triple
from hopscope.core.contract.graph import Status
from hopscope.core.picture.layout import Box, Lane, Layout, Plan
from hopscope.core.picture.rows import Rows
from hopscope.core.picture.selection import Links
from hopscope.core.picture.view import STAGES, View
from hopscope.core.runtime.lazy import lazy


class Scene:
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        """`before` is the same graph with no edges cut or added, whose places the nodes keep."""
        if view.stage not in explanation.stages:
            view = replace(
                view, stage="attention" if "attention" in explanation.stages else explanation.stages[-1]
            )
        if not explanation.can_rerun:
            view = replace(view, measure="attention")
        if view.focus not in explanation.question.labels:
            view = replace(view, focus=None)
        self.explanation, self.view, self.stage = explanation, view, STAGES[view.stage]
        self.graph, self.links = explanation.graph, Links(explanation.graph)
        self._before = before
        self.rows = Rows(explanation, view, before) if "sentences" in explanation.stages else None
        """For a model that reads text, these stand in for `layout`, `lanes` and `boxes`."""
        self.edges = {edge.triple: edge for edge in self.graph.omitted + self.graph.edges}

    @lazy
    def layout(self) -> Plan:
        kind = (
            pkgutil.resolve_name(f"hopscope.core.systems.{self.stage.layout}")
            if self.stage.layout
            else Layout
        )
        return kind(self.explanation, self.view, self._before)

    @lazy
    def drawn(self) -> list[Edge]:
        """The knowledge links or sentences in the picture, each once."""
        if self.rows is None:
            return [self.edges[lane.triple] for lane in self.lanes]
        triples = dict.fromkeys(row.triple for group in self.rows.groups for row in group.rows)
        return [self.edges[triple] for triple in triples if triple in self.edges]

    @lazy
    def evidence(self) -> dict[Triple, dict[str, Evidence]]:
        """Each edge's weights, by choice."""
        found: dict[Triple, dict[str, Evidence]] = defaultdict(dict)
        for choice in self.explanation.choices:
            for edge in choice.edges:
                found[edge.triple][choice.label] = edge
        return found

    @lazy
    def lanes(self) -> list[Lane]:
        lanes = [lane for lane in self.layout.lanes if self.edges[lane.triple].status in self.stage.statuses]
        if self.view.stage == "paths":
            choices = [c for c in self.explanation.choices if self.view.focus in (None, c.label)]
            walked = {triple for choice in choices for path in choice.paths for triple in path.edges}
            lanes = [
                lane for lane in lanes if lane.triple in walked or self.edges[lane.triple].status != "kept"
            ]
        return lanes

    @lazy
    def boxes(self) -> list[Box]:
        """Concepts show only where a link that is drawn reaches them."""
        if self.rows:
            return [group.box for group in self.rows.groups]
        if self.stage.layout:
            return self.layout.boxes
        reached = {id(box) for lane in self.lanes for box in (lane.left, lane.right)}

        def is_shown(box: Box) -> bool:
            if box.row and box.row.edge and box.row.edge.source == "grounding":
                return self.edges[box.row.edge.triple].status in self.stage.statuses or id(box) in reached
            return bool(box.row or box.choice) or id(box) in reached

        return [box for box in self.layout.boxes if is_shown(box)]

    @property
    def shows_roles(self) -> bool:
        """Not in a chain, where they would drown the mark on the answer."""
        return self.stage.marked and self.view.stage != "chain"

    def status(self, edge: Edge) -> Status:
        """Before pruning, every link is simply there."""
        return (
            "kept" if self.view.stage == "expansion" and edge.status in ("capped", "pruned") else edge.status
        )

    def choice_for(self, edge: Edge) -> str | None:
        """The choice whose weights this edge is drawn with."""
        weights = self.evidence[edge.triple]
        if self.view.focus:
            return self.view.focus if self.view.focus in weights else None
        labels = [label for label in weights if label in (self.view.only or weights)]
        touched = [
            label
            for label in labels
            if any(label in self.graph.nodes[end].choices for end in (edge.start, edge.end))
        ]
        if not touched and edge.choices is None and self.explanation.prediction in labels:
            return self.explanation.prediction
        return max(touched or labels, key=lambda label: weights[label].attention, default=None)

    def value(self, edge: Edge) -> float | None:
        """The edge's attention or effect, at a stage that draws weights."""
        return self.value_for(edge.triple, self.choice_for(edge)) if self.stage.weighted else None

    def value_for(self, triple: Triple, label: str | None) -> float | None:
        evidence = self.evidence[triple].get(label or "")
        if evidence is None or not self.stage.weighted:
            return None
        return evidence.attention if self.view.measure == "attention" else evidence.effect

    def folded(self, node: str) -> dict[Status, int]:
        """How many of a node's links this stage does not draw, by status."""
        if node not in self.graph.nodes or self.view.stage == "paths" or self.view.compact:
            return {}
        drawn = {lane.triple for lane in self.layout.lanes}
        counts: dict[Status, int] = defaultdict(int, self.graph.nodes[node].unlisted)
        for edge in self.links.at[node]:
            counts[edge.status] += edge.triple not in drawn
        return {status: counts[status] for status in self.stage.statuses if counts[status]}

    def can_open(self, node: str) -> bool:
        drawn = {lane.triple for lane in self.layout.lanes}
        return any(edge.triple not in drawn for edge in self.links.at[node])

    def marks(self, label: str) -> list[str]:
        return choice_marks(self.explanation, label, self.view)


def choice_marks(explanation: Explanation, label: str, view: View) -> list[str]:
    held = {
        "gold": label == explanation.question.answer,
        "predicted": label == explanation.prediction,
        "distractor": label in view.distractors,
    }
    return [mark for mark, holds in held.items() if holds and not view.blind]
