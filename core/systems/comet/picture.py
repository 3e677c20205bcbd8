"""A graph that COMET grew, as a tree: a column for each step away from the first subject.

Each column is placed after the one before it, so growing a node moves nothing to its left.
"""

from collections import defaultdict
from itertools import pairwise

from markupsafe import Markup

from hopscope.core.contract import Edge, Explanation, Node
from hopscope.core.explain.verdict import small_percent
from hopscope.core.picture.layout import PADDING, Box, Lane, Plan
from hopscope.core.picture.markup import button, join, shorten, tag, text_width
from hopscope.core.picture.palette import BLUE, GREEN, GREY, ORANGE
from hopscope.core.picture.svg import DASHES, ECHO_DASHES, Legend, Pen, arrow, curve, shape, swatch, text_at
from hopscope.core.picture.view import Stage, View
from hopscope.core.systems.comet.data import KINDS, wording
from hopscope.core.systems.comet.facts import shown

STAGES = {"grown": Stage("Grown graph", ("kept", "cut"))}
TERMS = {
    "COMET": "A language model that writes the missing end of a fact. What it writes is a guess.",
    "Generated": "Written or ranked by COMET, not looked up in a knowledge base.",
    "Known": "COMET was trained on this very fact.",
    "New fact": "COMET was not trained on this fact, though other facts that it saw end in this phrase.",
    "New phrase": "No fact that COMET was trained on ends in this phrase.",
    "Greedy": "Writes the likeliest token at each step, and so one phrase.",
    "Beam": "Keeps several phrases at each step: those with the best mean log probability.",
    "Top-k": "Starts from the k likeliest tokens, then draws each next one among the k likeliest.",
}
TOP, PITCH, RELATION_GAP = 14.0, 23.0, 5.0
TURN, MAX_BOX, LEAST_WIDTH, MAX_STROKE = 64.0, 270.0, 900.0, 4.0
COLOURS = {"known": GREY, "new fact": GREEN, "new phrase": ORANGE}
_MARKS = {"known": "", "new fact": " · new", "new phrase": " · new phrase"}


def _label(edge: Edge) -> str:
    assert edge.generation
    share, mark = small_percent(edge.generation.probability), _MARKS[edge.generation.novelty]
    return f"{wording(edge.triple.relation)} · {share}{mark}"


def _box(node: str, x: float, y: float) -> Box:
    text = shorten(shown(node), MAX_BOX - 2 * PADDING)
    return Box(node, text, x, y, max(text_width(text) + 2 * PADDING, 28))


def _offsets(edges: list[Edge]) -> list[float]:
    """Each edge's distance from the first, with a gap between relations."""
    offsets = [0.0]
    for previous, edge in pairwise(edges):
        offsets.append(
            offsets[-1] + PITCH + RELATION_GAP * (previous.triple.relation != edge.triple.relation)
        )
    return offsets


class Layout(Plan):
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        graph = explanation.graph
        self._edges_from: dict[str, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self._edges_from[edge.start].append(edge)
        for edges in self._edges_from.values():
            relations = [edge.triple.relation for edge in edges]
            edges.sort(key=lambda edge: relations.index(edge.triple.relation))
        root = next(iter(graph.nodes))
        column = [_box(root, 2, TOP + _offsets(self._edges_from[root])[-1] / 2)]
        self.boxes, self.lanes, self._placed = list(column), [], {root}
        while parents := [box for box in column if self._edges_from[str(box.node)]]:
            column = self._place_column(parents, max(box.right for box in self.boxes))
        self.width = max(LEAST_WIDTH, max(box.right for box in self.boxes) + 2)
        self.height = max(box.y for box in self.boxes) + TOP

    def _place_column(self, parents: list[Box], left: float) -> list[Box]:
        """Returns the boxes that may grow: for each phrase, that of its first edge that is not cut."""
        groups = [self._edges_from[str(parent.node)] for parent in parents]
        x = left + TURN + max(text_width(_label(edge)) for edges in groups for edge in edges) + 52
        column, floor = [], TOP
        for parent, edges in zip(parents, groups, strict=True):
            offsets = _offsets(edges)
            top = max(floor, parent.y - offsets[-1] / 2)
            floor = top + offsets[-1] + PITCH + 2 * RELATION_GAP
            for edge, offset in zip(edges, offsets, strict=True):
                box = _box(edge.end, x, top + offset)
                box.is_echo = edge.end in self._placed
                self.boxes.append(box)
                self.lanes.append(Lane(edge.triple, parent, box, box.y, left + TURN, x, True))
                if edge.status == "kept" and not box.is_echo:
                    self._placed.add(edge.end)
                    column.append(box)
        return column


class Drawing(Pen):
    shows_choices = False

    def body(self) -> Markup:
        lanes = self.scene.lanes
        return join(
            map(self._lane, lanes),
            self._node(self.scene.boxes[0], None),
            (self._node(lane.right, self.scene.edges[lane.triple]) for lane in lanes),
        )

    def title(self) -> str:
        return f"What COMET writes about “{shown(next(iter(self.scene.graph.nodes)))}”"

    def verdict(self) -> str:
        """It is asked nothing that has one answer."""
        return ""

    def caption(self) -> str:
        return "Every edge is generated; its label gives COMET’s probability."

    def hint(self) -> str:
        return "Click a phrase to grow from it."

    def legend(self) -> Legend:
        kinds = [(True, swatch(colour, DASHES["suggested"]), name) for name, colour in COLOURS.items()]
        return kinds + super().legend()

    def node_card(self, node: Node) -> tuple[str, list[object], object]:
        is_root = node.side == "question"
        if not is_root and not any(
            e.end == node.id and e.status == "kept" for e in self.scene.drawn.values()
        ):
            return shown(node.id), ["Its edge is cut, so nothing grows from it."], None
        actions = [
            *(
                button(
                    f"Grow as {'a' if kind == 'thing' else 'an'} {kind}",
                    "grow",
                    node.id,
                    kind,
                    title=", ".join(asked),
                )
                for kind, asked in KINDS.items()
            ),
            not is_root and button("Start from here", "start", node.id),
        ]
        return shown(node.id), [], actions

    def _lane(self, lane: Lane) -> Markup:
        edge = self.scene.edges[lane.triple]
        assert edge.generation
        is_cut, label = edge.status == "cut", _label(edge)
        colour = GREY if is_cut else BLUE if edge.source == "user" else COLOURS[edge.generation.novelty]
        stroke = 1.2 + (MAX_STROKE - 1.2) * edge.generation.probability**0.5
        start, end, turn = lane.start + 6, lane.start + text_width(label) + 12, lane.start - TURN
        outline, y = f"M{lane.end - 7:.1f},{lane.y:.1f} H{end:.1f}", lane.left.y
        branch = f"M{lane.left.right:.1f},{y:.1f} H{turn:.1f} {curve(turn, y, lane.start, lane.y)}"
        return self._edge(
            edge,
            tag("path", d=branch, fill="none", stroke=GREY, stroke_opacity=0.45),
            self._line(edge, outline, stroke, colour),
            arrow(lane.end, lane.y, 1, stroke, colour),
            self._label_reach(start - 3, end - start, lane.y),
            text_at(label, start, lane.y, text_decoration=is_cut and "line-through", opacity=is_cut and 0.6),
        )

    def _node(self, box: Box, edge: Edge | None) -> Markup:
        colour = COLOURS[edge.generation.novelty] if edge and edge.generation else BLUE
        dashes = box.is_echo and ECHO_DASHES
        return self._selectable(
            str(box.node),
            shape(
                "concept", box.x, box.y, box.width, 20, fill=colour, stroke=colour, stroke_dasharray=dashes
            ),
            text_at(box.text, box.x + box.width / 2, box.y, text_anchor="middle"),
            opacity=0.55 if edge and edge.status == "cut" else None,
        )
