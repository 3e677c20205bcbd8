"""Draw a question's graph: its AMR or concepts, the links of ConceptNet, and the choices."""

from collections import defaultdict

from markupsafe import Markup

from hopscope.core.contract import Edge
from hopscope.core.models.features import node_concept
from hopscope.core.picture.captions import graph_caption
from hopscope.core.picture.folds import fold_at, fold_hint, held, more
from hopscope.core.picture.layout import BOX_HEIGHT, PADDING, Box, Lane, Layout
from hopscope.core.picture.markup import action, join, shorten, tag, text_width
from hopscope.core.picture.palette import BLUE, GREY, MARK_COLOURS, NODE_TITLES, PURPLE, SKY
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.selection import NOTABLE
from hopscope.core.picture.svg import (
    ECHO_DASHES,
    MAX_STROKE,
    STATUS_WORDS,
    Legend,
    Pen,
    arrow,
    column_title,
    curve,
    shape,
    text_at,
)
from hopscope.core.picture.view import QUESTION_FOLD, as_text


class Drawing(Pen):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert isinstance(scene.layout, Layout)
        self.layout = scene.layout
        values = map(scene.value, scene.drawn.values())
        self._largest = max([0.01, *(abs(value) for value in values if value is not None)])
        self._arrivals: dict[int, list[float]] = defaultdict(list)
        for lane in sorted(scene.lanes, key=lambda lane: lane.y):
            self._arrivals[id(lane.right)].append(lane.y)
        self._folds = {id(box): self._fold(box) for box in scene.boxes}

    def body(self) -> Markup:
        scene, layout = self.scene, self.layout
        by_weight = sorted(scene.lanes, key=lambda lane: self._stroke(scene.edges[lane.triple]))
        return join(
            self._titles(),
            map(self._lane, by_weight),
            map(self._node, scene.boxes),
            (fold for fold, _ in self._folds.values()),
            layout.folded_rows > 0
            and self._pill(
                f"+{layout.folded_rows} more",
                2,
                layout.fold_y,
                action("open", QUESTION_FOLD),
                "Show the rest of the question",
            )[0],
        )

    def caption(self) -> str:
        return graph_caption(self.scene)

    def legend(self) -> Legend:
        nodes = self.scene.graph.nodes
        kinds = {nodes[box.node].kind for box in self.scene.boxes if box.node in nodes and not box.choice}
        shapes = [(kind in kinds, shape(kind, 1, 7, 24, 12), title) for kind, title in NODE_TITLES.items()]
        return shapes + super().legend()

    def _titles(self) -> Markup:
        layout, is_amr = self.layout, self.scene.graph.penman is not None
        titles = [
            ("The question’s AMR" if is_amr else "Question concepts", 2.0),
            ("Choices", layout.choices_left),
        ]
        middle, note = layout.middle_left + layout.widths.label, None
        if self.scene.stage.statuses:
            titles.append(("ConceptNet", middle))
            if not self.scene.lanes:
                note = text_at("No links to draw", middle, layout.height / 2, opacity=0.72)
        return join((column_title(title, x) for title, x in titles), note)

    def _stroke(self, edge: Edge) -> float:
        value = self.scene.value(edge)
        if edge.status == "suggested":
            return 2.5
        return 1.3 if value is None else 1 + (MAX_STROKE - 1) * abs(value) / self._largest

    def _colour(self, edge: Edge) -> str:
        scene, value = self.scene, self.scene.value(edge)
        if edge.source == "user":
            return BLUE
        if edge.status == "suggested":
            return SKY
        if value is not None and value <= -0.0005:
            return PURPLE
        label = scene.choice_for(edge) if value is not None else None
        leads_there = edge.choices is not None or any(
            label in scene.graph.nodes[end].choices for end in (edge.start, edge.end)
        )
        marks = scene.marks(label) if label and leads_there else []
        return MARK_COLOURS[marks[0]] if marks else GREY

    def _lane(self, lane: Lane) -> Markup:
        scene, layout, edge = self.scene, self.layout, self.scene.edges[lane.triple]
        stroke, status, value = self._stroke(edge), scene.status(edge), scene.value(edge)
        is_direct = lane.left.x < layout.middle_left and lane.right.x >= layout.choices_left
        note = ""
        if value is not None and (is_direct or abs(value) >= NOTABLE):
            note = f"  {as_text(value, scene.view.measure)}"
        elif is_direct and status in STATUS_WORDS:
            note = f" ({STATUS_WORDS[status]})"
        label = shorten(edge.triple.relation, lane.end - lane.start - 8 - text_width(note)) + note
        half = min(text_width(label) / 2 + 3, (lane.end - lane.start) / 2 - 6)
        centre = (lane.start + lane.end) / 2 - (4 if lane.points_right else -4)

        outline = f"M{lane.start:.1f},{lane.y:.1f}"
        if lane.left.x < layout.middle_left:
            out = lane.left.right + self._folds[id(lane.left)][1]
            turn = max(out, layout.question_right - 40)
            outline = (
                f"M{out:.1f},{lane.left.y:.1f} H{turn:.1f} {curve(turn, lane.left.y, lane.start, lane.y)}"
            )
        outline += f" H{centre - half:.1f} M{centre + half:.1f},{lane.y:.1f}"
        tip = (lane.end, lane.y, 1) if lane.points_right else (min(lane.start, centre - half - 8), lane.y, -1)
        inset = 5 + stroke / 2 if lane.points_right else 0
        if lane.right.x >= layout.choices_left:
            arrivals = self._arrivals[id(lane.right)]
            y = lane.right.y + (arrivals.index(lane.y) - (len(arrivals) - 1) / 2) * min(
                12, lane.right.height / len(arrivals)
            )
            outline += (
                f" H{lane.end:.1f} {curve(lane.end, lane.y, lane.right.x - 12, y)} "
                f"H{lane.right.x - inset:.1f}"
            )
            if lane.points_right:
                tip = (lane.right.x, y, 1)
            elif is_direct:
                tip = (centre - half - 9, lane.y, -1)
        else:
            outline += f" H{max(lane.end - inset, centre + half):.1f}"
        struck = "line-through" if status == "cut" else None
        return self._edge(
            edge,
            self._line(edge, outline, stroke, self._colour(edge)),
            arrow(*tip, stroke, self._colour(edge)),
            self._label_reach(centre - half, 2 * half, lane.y),
            text_at(
                label,
                centre,
                lane.y,
                text_anchor="middle",
                text_decoration=struck,
                opacity=None if status in ("kept", "suggested") else 0.6,
            ),
        )

    def _node(self, box: Box) -> Markup:
        scene, node = self.scene, self.scene.graph.nodes.get(box.node or "")
        if box.choice:
            return self._choice(box, box.choice)
        assert node is not None
        is_anchor = node.anchor and not box.is_echo and scene.view.stage == "pruned"
        drawn = shape(
            node.kind,
            box.x,
            box.y,
            box.width,
            box.height,
            stroke_width=2.5 if is_anchor else 1,
            stroke_dasharray=ECHO_DASHES if box.is_echo else None,
        )
        label = (
            text_at(box.text, box.right - PADDING, box.y, text_anchor="end")
            if box.row and box.row.edge
            else text_at(box.text, box.x + box.width / 2, box.y, text_anchor="middle")
        )
        if box.row:
            own = [scene.edges[box.row.edge.triple]] if box.row.edge and node.kind == "concept" else []
        else:
            own = [scene.edges[lane.triple] for lane in scene.lanes if box is lane.left or box is lane.right]
        is_dropped = bool(own) and all(scene.status(edge) != "kept" for edge in own)
        return join(
            self._selectable(node.id, drawn, label, opacity=0.55 if is_dropped else None), self._branch(box)
        )

    def _branch(self, box: Box) -> Markup | None:
        """The AMR edge from a row's parent. Its role is written at the start of the row's box."""
        if not box.row or not box.row.edge or not box.row.parent:
            return None
        edge, parent = self.scene.edges[box.row.edge.triple], self.layout.home[box.row.parent.node]
        stroke, role = min(self._stroke(edge), 3.0), shorten(box.row.role, 80)
        outline = f"M{parent.x + 7:.1f},{parent.y + BOX_HEIGHT / 2:.1f} V{box.y:.1f} H{box.x - 3:.1f}"
        head = tag("path", d=f"M{box.x:.1f},{box.y:.1f} l-6,-3.5 v7 z", fill=self._colour(edge))
        reach = self._label_reach(box.x, PADDING + text_width(role), box.y)
        struck = "line-through" if edge.status == "cut" else None
        return self._edge(
            edge,
            self._line(edge, outline, stroke, self._colour(edge)),
            head,
            reach,
            text_at(role, box.x + PADDING, box.y, opacity=0.72, font_style="italic", text_decoration=struck),
        )

    def _fold(self, box: Box) -> tuple[Markup | None, float]:
        """The "+37 more" beside a node, and the room that it takes."""
        scene, layout, is_left = self.scene, self.layout, box.x < self.layout.middle_left
        is_outer = is_left or box.x >= layout.choices_left
        if box.node is None or box.is_echo or not is_outer or not (fold := fold_at(scene, box.node)):
            return None, 0
        total, weight = sum(fold.counts.values()), held(scene, fold.evidence)
        count = f"{total / 1000:.1f}k" if total >= 1000 else str(total)
        text, x, y = more(count, weight), box.right + 3, box.y
        is_pruned = scene.view.stage == "pruned" and is_left and not scene.graph.nodes[box.node].anchor
        if is_pruned and "pruned" in fold.counts:
            text = f"{count} pruned"
        if box.choice:
            x, y = box.right - text_width(text) - 8, box.y - box.height / 2 - 11
        elif x + text_width(text) + 8 > (layout.question_right + 26 if is_left else layout.width):
            text = text.replace(" more,", ",")
        kinds = ", ".join(f"{n:,} {STATUS_WORDS.get(status, status)}" for status, n in fold.counts.items())
        hint = f"Folded links: {kinds}. {fold_hint(scene, fold.label, fold.evidence)}".strip()
        act = (
            action("open", box.node) if fold.edges else action("explore", node_concept(scene.graph, box.node))
        )
        return self._pill(text, x, y, act, hint)
