"""Positions, read left to right: the question, ConceptNet, the choices. There is no physics.

Every knowledge link runs along a *lane* of its own in the middle, which carries its label, so
labels cannot overlap. Positions depend on the unedited explanation and not on the stage. What an
edit brings in takes a free place, so a node keeps its place between stages and edits.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from hopscope.core.contract import Edge, Explanation, Graph, Triple
from hopscope.core.picture.markup import shorten, text_width
from hopscope.core.picture.outline import Row, outline
from hopscope.core.picture.selection import (
    LEFT,
    MIDDLE,
    RIGHT,
    column_of,
    first_edges,
    later_edges,
    placed_triples,
)
from hopscope.core.picture.view import QUESTION_FOLD, View

TOP, PITCH, MIN_ROWS = 24.0, 24.0, 15
BOX_HEIGHT, PADDING, INDENT = 21.0, 9.0, 19.0
CHOICE_HEIGHT = 40.0


class Widths(NamedTuple):
    whole: float
    question: float
    fold: float
    gap: float
    label: float
    between: float
    choice: float


FULL, COMPACT = Widths(960, 270, 72, 40, 122, 120, 184), Widths(660, 200, 0, 24, 104, 92, 112)


@dataclass
class Box:
    """A drawn node. `x` is its left edge and `y` its centre."""

    node: str | None
    text: str
    x: float
    y: float
    width: float
    height: float = BOX_HEIGHT
    is_echo: bool = False
    row: Row | None = None
    choice: str | None = None

    @property
    def right(self) -> float:
        return self.x + self.width


@dataclass
class Lane:
    """A link's straight run from x = `start` to `end`, between the boxes on its left and right."""

    triple: Triple
    left: Box
    right: Box
    y: float
    start: float
    end: float
    points_right: bool


@dataclass
class _Group:
    """Lanes that stay together: those of one concept between, or a single link."""

    between: str | None
    is_echo: bool = False
    inward: list[Edge] = field(default_factory=list)
    outward: list[Edge] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return max(len(self.inward), len(self.outward))


def node_text(node: str) -> str:
    return node.partition("#")[0].replace("_", " ") or node


def fitted(text: str, limit: float) -> tuple[str, float]:
    """A label cut to fit a box of at most this width, and the width of its box."""
    text = shorten(text, limit - 2 * PADDING)
    return text, max(text_width(text) + 2 * PADDING, 28)


def _box(node: str, x: float, y: float, limit: float, prefix: str = "") -> Box:
    before = text_width(prefix) + 6 if prefix else 0
    text = shorten(node_text(node), max(limit - before - 2 * PADDING, 50))
    return Box(node, text, x, y, max(before + text_width(text) + 2 * PADDING, 28))


class Plan:
    """What every layout gives. It is made from an explanation, a view, and the explanation before edits."""

    boxes: list[Box]
    lanes: list[Lane]
    width: float
    height: float


class Layout(Plan):
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        """`before` is the same graph with no edges cut or added."""
        base = before or explanation
        self.widths = COMPACT if view.compact else FULL
        self.boxes: list[Box] = []
        self.lanes: list[Lane] = []
        self.home: dict[str, Box] = {}
        self.column: dict[str, int] = {}
        first = first_edges(base, view)
        ends = list(dict.fromkeys(end for edge in first for end in (edge.start, edge.end)))
        heavy = set(placed_triples(base, view))
        rows, self.folded_rows = outline(base.graph, set(ends), heavy, QUESTION_FOLD in view.opened)
        self.column |= {row.node: LEFT for row in rows}
        members = self._choice_members(base, view, ends)
        groups = self._groups(first)
        choices_height = sum(CHOICE_HEIGHT + PITCH * len(parts) + PITCH + 6 for _, parts in members.values())
        row_count = max(
            len(rows) + bool(self.folded_rows), sum(g.rows for g in groups), round(choices_height / PITCH)
        )
        self._slots = max(row_count, 7 if view.only else MIN_ROWS)
        self._taken: set[int] = set()

        self._place_question(rows)
        self.question_right = max((box.right for box in self.boxes), default=60) + self.widths.fold
        fixed = self.question_right + 2 * self.widths.label + self.widths.between + self.widths.choice
        gap = max((self.widths.whole - fixed) / 2, self.widths.gap)
        # With nothing leaving the middle, the right has room to spare, so the left gets more.
        self._has_outward = any(group.between and group.outward for group in groups)
        shift = 0 if self._has_outward else gap - self.widths.gap
        self.middle_left, self.width = self.question_right + gap + shift * 0.6, fixed + 2 * gap + 2
        self.choices_left = self.width - self.widths.choice - 2
        self._place_choices(base, members, choices_height)
        self._place_first(groups)
        drawn = {edge.triple for edge in first}
        self._place_later(
            [e for e in later_edges(explanation, view) if e.triple not in drawn], explanation.graph
        )
        lowest = max([self.fold_y, *(box.y for box in self.boxes), *(lane.y for lane in self.lanes)])
        self.height = max(TOP + self._slots * PITCH, lowest + PITCH / 2) + 2

    def _choice_members(
        self, base: Explanation, view: View, ends: list[str]
    ) -> dict[str, tuple[str | None, list[str]]]:
        """For each choice: the concept that its box stands for, and the drawn concepts of its parts."""
        graph, members = base.graph, {}
        for label in view.only or base.question.labels:
            whole = next(iter(graph.concepts[label]), None)
            is_free = (
                whole is not None
                and whole not in self.column
                and (whole not in graph.nodes or column_of(graph, whole) != LEFT)
            )
            members[label] = (whole if is_free else None, list[str]())
            self.column |= {str(whole): RIGHT} if is_free else {}
        for node in ends:
            if node not in self.column and column_of(graph, node) == RIGHT:
                owners = [label for label in graph.nodes[node].choices if label in members]
                if owners:
                    members[max(owners, key=lambda label: base.choice(label).probability or 0)][1].append(
                        node
                    )
                    self.column[node] = RIGHT
        return members

    def _groups(self, edges: list[Edge]) -> list[_Group]:
        shared: dict[str, _Group] = {}
        groups = []
        for edge in edges:
            left, right = self._ends(edge)
            columns = self._column(left), self._column(right)
            if columns in ((LEFT, RIGHT), (MIDDLE, MIDDLE)):
                groups.append(_Group(None, inward=[edge]))
                continue
            # A link inside the question's or the choices' column gets an echo of one end in the middle.
            between = right if columns[0] == LEFT else left
            group = shared.setdefault(
                between, _Group(between, is_echo=self._column(between) != MIDDLE or between in self.home)
            )
            (group.inward if columns[0] == LEFT else group.outward).append(edge)
        return groups + list(shared.values())

    def _column(self, node: str) -> int:
        return self.column.get(node, MIDDLE)

    def _ends(self, edge: Edge) -> tuple[str, str]:
        flipped = self._column(edge.start) > self._column(edge.end)
        return (edge.end, edge.start) if flipped else (edge.start, edge.end)

    def _add(self, box: Box) -> Box:
        self.boxes.append(box)
        if box.node is not None:
            box.is_echo = box.is_echo or box.node in self.home
            if not box.is_echo:
                self.home[box.node] = box
        return box

    def _place_question(self, rows: list[Row]) -> None:
        count = max(len(rows) + bool(self.folded_rows), 1)
        pitch = min(self._slots * PITCH / count, 1.5 * PITCH)
        top = TOP + (self._slots * PITCH - count * pitch + pitch) / 2
        deepest = max((len(row.lineage) for row in rows), default=1)
        indent = min(INDENT, max(7 * INDENT / deepest, 13))
        for place, row in enumerate(rows):
            x = 2 + (len(row.lineage) - 1) * indent
            box = _box(row.node, x, top + place * pitch, self.widths.question - x, shorten(row.role, 80))
            box.row, box.is_echo = row, row.is_echo
            self._add(box)
        self.fold_y = top + (count - 1) * pitch

    def _place_choices(
        self, base: Explanation, members: dict[str, tuple[str | None, list[str]]], height: float
    ) -> None:
        spare = (self._slots * PITCH - height) / len(members)
        y = TOP + spare / 2 + PITCH * 0.75
        for label, (whole, parts) in members.items():
            text = shorten(base.choice(label).text, self.widths.choice - 40)
            self._add(
                Box(
                    whole,
                    text,
                    self.choices_left,
                    y + CHOICE_HEIGHT / 2,
                    self.widths.choice,
                    CHOICE_HEIGHT,
                    choice=label,
                )
            )
            y += CHOICE_HEIGHT + 2
            for part in parts:
                self._add(_box(part, self.choices_left, y + PITCH / 2, self.widths.choice - self.widths.fold))
                y += PITCH
            y += PITCH + 4 + spare

    def _wanted_slot(self, group: _Group) -> float:
        """Near the choice that it leads to, or it would cross the links of the choices between."""
        sides = defaultdict(list)
        for end in (end for edge in group.inward + group.outward for end in (edge.start, edge.end)):
            if end in self.home and end != group.between:
                sides[self._column(end)].append(self.home[end].y)
        pulls = [6 if side == RIGHT else 1 for side in sides]
        y = fmean(map(fmean, sides.values()), pulls) if sides else TOP + self._slots * PITCH
        return (y - TOP) / PITCH - group.rows / 2

    def _place_first(self, groups: list[_Group]) -> None:
        groups.sort(key=lambda group: self._wanted_slot(group) + group.rows / 2)
        slots, floor = [], 0
        for group in groups:
            slots.append(max(round(self._wanted_slot(group)), floor))
            floor = slots[-1] + group.rows
        ceiling = self._slots
        for place in reversed(range(len(groups))):
            ceiling = slots[place] = min(slots[place], ceiling - groups[place].rows)
        # Links between two middle concepts go last, so that their boxes are the echoes.
        for group, slot in sorted(zip(groups, slots, strict=True), key=lambda pair: pair[0].between is None):
            self._place_group(group, slot)

    def _place_later(self, edges: list[Edge], graph: Graph) -> None:
        for node in dict.fromkeys(end for edge in edges for end in (edge.start, edge.end)):
            if node not in self.home and column_of(graph, node) == LEFT:
                below = (
                    max([self.fold_y, *(box.y for box in self.boxes if box.x < self.question_right)]) + PITCH
                )
                self.column[node] = LEFT
                self._add(_box(node, 2, below, self.question_right - self.widths.fold))
        for group in self._groups(edges):
            wanted, candidates = self._wanted_slot(group), range(self._slots + len(self._taken) + 1)
            free = (slot for slot in candidates if self._taken.isdisjoint(range(slot, slot + group.rows)))
            self._place_group(
                group, min(free, key=lambda slot: (slot + group.rows > self._slots, abs(slot - wanted)))
            )

    def _place_group(self, group: _Group, slot: int) -> None:
        self._taken.update(range(slot, slot + group.rows))
        top, left = TOP + (slot + 0.5) * PITCH, self.middle_left
        right = left + 2 * self.widths.label + self.widths.between
        if group.between is None:
            (edge,) = group.inward
            near, far = self._ends(edge)
            if self._column(near) == LEFT:
                # It runs straight past the labels of links that leave the middle, if there are any.
                end = right - (20 if self._has_outward else self.widths.label + 40)
                self._lane(edge, self.home[near], self.home[far], top, left, end)
            else:
                first = self._add(_box(near, left, top, self.widths.label + 10))
                second = self._add(_box(far, right - self.widths.label - 10, top, self.widths.label + 10))
                self._lane(edge, first, second, top, first.right, second.x)
            return
        # A side with no label gives up half of its room.
        room = self.widths.between + (0 if group.outward else self.widths.label / 2)
        x = left + (self.widths.label if group.inward else self.widths.label / 2)
        box = _box(group.between, x, top + (group.rows - 1) * PITCH / 2, room)
        box.height, box.is_echo = BOX_HEIGHT + (group.rows - 1) * PITCH, group.is_echo
        self._add(box)
        for edges, side in ((group.inward, 0), (group.outward, 1)):
            ordered = sorted(edges, key=lambda edge: self.home[self._ends(edge)[side]].y)
            for place, edge in enumerate(ordered):
                other = self.home[self._ends(edge)[side]]
                y = top + (place + (group.rows - len(edges)) / 2) * PITCH
                if side:
                    self._lane(edge, box, other, y, box.right, max(box.right + self.widths.label, right - 20))
                else:
                    self._lane(edge, other, box, y, left, box.x)

    def _lane(self, edge: Edge, left: Box, right: Box, y: float, start: float, end: float) -> None:
        self.lanes.append(Lane(edge.triple, left, right, y, start, end, points_right=edge.start == left.node))
