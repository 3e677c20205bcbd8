"""An explanation under one view: what is drawn, and what each edge means at this stage.

The screen, a tour and every export are all made from a scene, so they cannot differ.
"""

from collections import defaultdict
from dataclasses import replace

from hopscope.core.contract import ChoiceResult, Edge, Evidence, Explanation, Triple
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.graph import Status
from hopscope.core.models.registry import model_title
from hopscope.core.models.titles import system_title
from hopscope.core.picture.layout import Box, Lane, Layout, Plan
from hopscope.core.picture.rows import Rows
from hopscope.core.picture.selection import Links, by_weight, main_choice, value_of, walkers, weighed_triples
from hopscope.core.picture.view import STAGES, Measure, Stage, View
from hopscope.core.runtime.lazy import lazy
from hopscope.core.systems import catalog


def attribution(system: str, is_sample: bool) -> str:
    return f"{system}, on the model-written sample" if is_sample else system


class Scene:
    def __init__(
        self,
        explanation: Explanation,
        view: View,
        before: Explanation | None = None,
        original: Explanation | None = None,
        is_sample: bool = False,
    ) -> None:
        """`before` is the same graph with no edges cut or added, whose places the nodes keep. Changes are
        shown against `original`, which has no edits at all; it differs from `before` after a rewording.
        """
        self.explanation, self._before, self.original = explanation, before, original or before
        self.is_sample = is_sample or explanation.provenance.get("data") == "sample"
        self.own_picture = catalog.picture_of(explanation.stages[-1])
        """A system's `picture.py`, with its `STAGES`, its `Layout` and its `Drawing`."""
        known: dict[str, Stage] = STAGES | getattr(self.own_picture, "STAGES", {})
        if not known.keys() >= set(explanation.stages):
            raise InputError(f"this Hopscope cannot draw the explanations of {explanation.model}")
        has_attention = all(edge.attention is not None for c in explanation.choices for edge in c.edges)
        if not has_attention:
            known["attention"] = known["attention"]._replace(title="Effect")
        self.stages = {name: known[name] for name in explanation.stages}
        offered: dict[Measure, bool] = {"attention": has_attention, "effect": explanation.can_rerun}
        self.measures = [measure for measure, is_offered in offered.items() if is_offered]
        if view.stage not in self.stages:
            view = replace(view, stage="attention" if "attention" in self.stages else explanation.stages[-1])
        if self.measures and view.measure not in self.measures:
            view = replace(view, measure=self.measures[0])
        if view.focus not in explanation.question.labels:
            view = replace(view, focus=None)
        self.view, self.stage = view, self.stages[view.stage]
        self.graph, self.links = explanation.graph, Links(explanation.graph)
        self.edges = {edge.triple: edge for edge in self.graph.omitted + self.graph.edges}

    def at(self, stage: str, measure: Measure) -> "Scene":
        view = replace(self.view, stage=stage, measure=measure)
        return Scene(self.explanation, view, self._before, self.original, self.is_sample)

    @lazy
    def layout(self) -> Plan:
        usual = Rows if "sentences" in self.stages else Layout
        plan: Plan = getattr(self.own_picture, "Layout", usual)(self.explanation, self.view, self._before)
        return plan

    @property
    def choice(self) -> ChoiceResult:
        return main_choice(self.explanation, self.view)

    @property
    def attribution(self) -> str:
        """Which models made the numbers, and which data if it is only the sample."""
        explanation, system = self.explanation, self.explanation.model
        if explanation.can_rerun and not self.own_picture:
            is_joint = model_title(explanation.text_model) == system
            system = system_title(system, None if is_joint else explanation.text_model, explanation.weight)
        return attribution(system, self.is_sample)

    @lazy
    def lanes(self) -> list[Lane]:
        lanes = [lane for lane in self.layout.lanes if self.edges[lane.triple].status in self.stage.statuses]
        if not self.stage.weighted:
            return lanes
        wanted = {*weighed_triples(self.explanation, self.view), *self.view.lit}

        def is_wanted(edge: Edge) -> bool:
            is_edit = edge.status != "kept" or edge.source == "user"
            is_opened = self.view.stage != "paths" and not {edge.start, edge.end}.isdisjoint(self.view.opened)
            return edge.triple in wanted or is_edit or is_opened

        return [lane for lane in lanes if is_wanted(self.edges[lane.triple])]

    @lazy
    def boxes(self) -> list[Box]:
        """Concepts show only where a link that is drawn reaches them."""
        if not isinstance(self.layout, Layout):
            return self.layout.boxes
        reached = {id(box) for lane in self.lanes for box in (lane.left, lane.right)}

        def is_shown(box: Box) -> bool:
            if box.row and box.row.edge and box.row.edge.source == "grounding":
                return self.edges[box.row.edge.triple].status in self.stage.statuses or id(box) in reached
            return bool(box.row or box.choice) or id(box) in reached

        return [box for box in self.layout.boxes if is_shown(box)]

    @lazy
    def drawn(self) -> dict[Triple, Edge]:
        """The edges in the picture: links, sentences and the question's own."""
        triples = [lane.triple for lane in self.lanes]
        triples += [box.row.edge.triple for box in self.boxes if box.row and box.row.edge]
        if isinstance(self.layout, Rows):
            triples += [row.triple for group in self.layout.groups for row in group.rows]
        return {triple: self.edges[triple] for triple in triples if triple in self.edges}

    @lazy
    def lit(self) -> set[Triple]:
        return self.drawn.keys() & set(self.view.lit)

    @lazy
    def evidence(self) -> dict[Triple, dict[str, Evidence]]:
        """Each edge's weights, by choice."""
        found: dict[Triple, dict[str, Evidence]] = defaultdict(dict)
        for choice in self.explanation.choices:
            for edge in choice.edges:
                found[edge.triple][choice.label] = edge
        return found

    def drawn_for(self, choice: ChoiceResult) -> list[Evidence]:
        """The choice's edges in the picture, heaviest first."""
        return by_weight((edge for edge in choice.edges if edge.triple in self.drawn), self.view.measure)

    def status(self, edge: Edge) -> Status:
        """Before pruning, every link is simply there."""
        return (
            "kept" if self.view.stage == "expansion" and edge.status in ("capped", "pruned") else edge.status
        )

    @lazy
    def _walkers(self) -> dict[Triple, str]:
        return walkers(self.explanation, self.view) if self.view.stage == "paths" else {}

    def choice_for(self, edge: Edge) -> str | None:
        """The choice whose weights this edge is drawn with."""
        weights = self.evidence[edge.triple]
        if self.view.focus:
            return self.view.focus if self.view.focus in weights else None
        if self._walkers.get(edge.triple) in weights:
            return self._walkers[edge.triple]
        labels = [label for label in weights if label in (self.view.only or weights)]
        touched = [
            label
            for label in labels
            if any(label in self.graph.nodes[end].choices for end in (edge.start, edge.end))
        ]
        if not touched and edge.choices is None and self.explanation.prediction in labels:
            return self.explanation.prediction
        return max(touched or labels, key=lambda label: weights[label].attention or 0, default=None)

    def value(self, edge: Edge) -> float | None:
        """The edge's attention or effect, at a stage that draws weights."""
        return self.value_for(edge.triple, self.choice_for(edge)) if self.stage.weighted else None

    def value_for(self, triple: Triple, label: str | None) -> float | None:
        evidence = self.evidence[triple].get(label or "")
        return value_of(evidence, self.view.measure) if evidence and self.stage.weighted else None

    def marks(self, label: str) -> list[str]:
        held = {
            "gold": label == self.explanation.question.answer,
            "predicted": label == self.explanation.prediction,
            "distractor": label in self.view.distractors,
        }
        return [mark for mark, holds in held.items() if holds and not self.view.blind]

    def change(self, choice: ChoiceResult) -> float | None:
        """How far the edits moved the choice's probability, if by enough to show."""
        if self.original is None or choice.probability is None or self.view.blind:
            return None
        moved = choice.probability - (self.original.choice(choice.label).probability or 0)
        return moved if abs(moved) >= 0.0005 else None
