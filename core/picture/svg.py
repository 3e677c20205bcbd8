"""The marks that all drawings share. Tints are translucent, so one SVG suits light and dark pages."""

from abc import ABC, abstractmethod

from markupsafe import Markup

from hopscope.core.contract import Edge, Node
from hopscope.core.explain.case import edge_sentence
from hopscope.core.explain.verdict import verdict
from hopscope.core.picture.layout import BOX_HEIGHT, PADDING, Box
from hopscope.core.picture.markup import classes, edge_key, join, tag, text_width
from hopscope.core.picture.palette import BLUE, GREY, MARK_COLOURS, MARK_TITLES, NODE_COLOURS, PURPLE, SKY
from hopscope.core.picture.scene import Scene

MAX_STROKE = 7.0
DASHES = {"cut": "2 4", "pruned": "6 4", "capped": "1 4", "suggested": "9 5"}
STATUS_WORDS = {"cut": "cut", "pruned": "pruned", "capped": "over cap", "suggested": "generated"}
ECHO_DASHES = "3 3"
Legend = list[tuple[bool, Markup, str]]
"""For each kind of mark: whether the scene draws it, a swatch of 26 by 14, and a title."""
_BASELINE = 4.2


def node_key(node: str) -> str:
    return f"node:{node}"


def text_at(content: object, x: float, y: float, **attributes: object) -> Markup:
    return tag("text", content, x=float(x), y=y + _BASELINE, **attributes)


def column_title(title: str, x: float) -> Markup:
    return text_at(title, x, 9, font_weight=600, opacity=0.72)


def frame(box: Box, colour: str, **attributes: object) -> Markup:
    paint = {"rx": 6, "fill": colour, "fill_opacity": 0.16, "stroke": colour} | attributes
    return tag("rect", x=box.x, y=box.y - box.height / 2, width=box.width, height=box.height, **paint)


def shape(kind: str, x: float, y: float, width: float, height: float, **attributes: object) -> Markup:
    """A frame is a hexagon, an AMR concept a rectangle, and a ConceptNet concept a pill."""
    colour, top = NODE_COLOURS[kind], y - height / 2
    paint = {"fill": colour, "fill_opacity": 0.2, "stroke": colour, "class_": "hs-shape"} | attributes
    if kind == "frame":
        outline = (
            f"M{x:.1f},{y:.1f} l6,{-height / 2} h{width - 12:.1f} l6,{height / 2} l-6,{height / 2} "
            f"h{12 - width:.1f} z"
        )
        return tag("path", d=outline, **paint)
    radius = 2.0 if kind == "amr" else min(height, BOX_HEIGHT) / 2
    return tag("rect", x=float(x), y=top, width=float(width), height=float(height), rx=radius, **paint)


def swatch(colour: str = GREY, dashes: str | None = None) -> Markup:
    """A line for the legend."""
    return tag("path", d="M1,7 H25", stroke=colour, stroke_width=2, stroke_dasharray=dashes)


def arrow(x: float, y: float, direction: int, stroke: float, colour: str) -> Markup:
    """An arrowhead with its tip at x."""
    half = 3.2 + stroke * 0.55
    return tag(
        "path",
        d=f"M{x:.1f},{y:.1f} l{-direction * (half + 4):.1f},{-half:.1f} v{2 * half:.1f} z",
        fill=colour,
    )


class Pen(ABC):
    """What every drawing has: the frame, edges that can be picked, the choices and folds.

    It also gives the words around the picture, so that a page and its exports say the same.
    """

    shows_choices = True
    """The choices and their probabilities stand above the picture."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @abstractmethod
    def body(self) -> Markup: ...

    @abstractmethod
    def caption(self) -> str: ...

    def hint(self) -> str:
        """What a click does. It follows the caption, but not in a file."""
        return ""

    def title(self) -> str:
        return self.scene.explanation.question.text

    def verdict(self) -> str:
        return " ".join(verdict(self.scene.explanation))

    def legend(self) -> Legend:
        scene, edges = self.scene, self.scene.drawn.values()
        marks = {mark for box in scene.boxes if box.choice for mark in scene.marks(box.choice)}
        statuses = {scene.status(scene.edges[lane.triple]) for lane in scene.lanes}
        return [
            (
                any(box.is_echo for box in scene.boxes),
                shape("concept", 1, 7, 24, 12, stroke_dasharray=ECHO_DASHES),
                "drawn twice",
            ),
            *((mark in marks, swatch(MARK_COLOURS[mark]), title) for mark, title in MARK_TITLES.items()),
            *(
                (status in statuses, swatch(SKY if status == "suggested" else GREY, DASHES[status]), title)
                for status, title in STATUS_WORDS.items()
            ),
            (any(edge.source == "user" for edge in edges), swatch(BLUE), "added"),
            (any((scene.value(edge) or 0) <= -0.0005 for edge in edges), swatch(PURPLE), "works against"),
        ]

    def legend_items(self) -> list[tuple[Markup, str]]:
        """The legend's swatches and titles for what is drawn."""
        items = [*self.legend(), (bool(self.scene.lit), swatch(BLUE), "highlighted")]
        return [(sign, title) for is_drawn, sign, title in items if is_drawn]

    def node_card(self, node: Node) -> tuple[str, list[object], object] | None:
        """A title, lines and the buttons that edit, in place of the usual ones."""
        return None

    def svg(self) -> Markup:
        scene, layout = self.scene, self.scene.layout
        # It may shrink until its 13 px labels are 12 px.
        least_width, least_height = layout.width * 12 / 13, layout.height * 12 / 13
        sizes = f"min-width:{least_width:.0f}px;--least-height:{least_height:.0f}px;"
        sizes += f"--most-width:{layout.width * 1.2:.0f}px"
        return tag(
            "svg",
            self.body(),
            viewBox=f"0 0 {layout.width:.0f} {layout.height:.0f}",
            width=round(layout.width),
            height=round(layout.height),
            fill="currentColor",
            class_=classes("hs-graph", dimmed=scene.lit),
            style=sizes,
            role="group",
            aria_label=f"The graph at the stage {scene.stage.title}",
        )

    def _edge(self, edge: Edge, *parts: object) -> Markup:
        scene = self.scene
        is_aside = scene.view.focus is not None and edge.is_fact and not edge.serves(scene.view.focus)
        is_faint = edge.triple not in scene.lit if scene.lit else is_aside
        return tag(
            "g",
            tag("title", edge_sentence(edge)),
            parts,
            class_=classes("hs-edge", scene.status(edge), lit=edge.triple in scene.view.lit),
            opacity=0.25 if is_faint else None,
            data_key=edge_key(edge.triple),
            tabindex=0,
            role="button",
        )

    def _label_reach(self, left: float, width: float, y: float) -> Markup:
        """Takes the clicks that fall between a label's letters."""
        return tag("rect", x=left, y=y - 10, width=width, height=20, fill_opacity=0, class_="hs-label")

    def _line(self, edge: Edge, outline: str, stroke: float, colour: str) -> Markup:
        paint = {
            "stroke": BLUE if edge.triple in self.scene.lit else colour,
            "stroke_width": stroke,
            "stroke_dasharray": DASHES.get(
                self.scene.status(edge), DASHES["suggested"] if edge.source == "generated" else None
            ),
        }
        reach = tag(
            "path", d=outline, fill="none", stroke="#000", stroke_opacity=0, stroke_width=9, class_="hs-reach"
        )
        return join(reach, tag("path", d=outline, fill="none", stroke_opacity=0.8, class_="hs-line", **paint))

    def _selectable(self, node: str, *parts: object, **attributes: object) -> Markup:
        title = tag("title", node.replace("_", " "))
        return tag(
            "g",
            title,
            parts,
            class_="hs-node",
            data_key=node_key(node),
            tabindex=0,
            role="button",
            **attributes,
        )

    def _choice(self, box: Box, label: str) -> Markup:
        marks = self.scene.marks(label)
        colour = MARK_COLOURS[marks[0]] if marks else GREY
        outline = frame(
            box,
            colour,
            fill_opacity=0.14,
            stroke_width=2.5 if {"gold", "predicted"} & set(marks) else 1,
            stroke_dasharray="5 3" if "distractor" in marks else None,
            class_="hs-shape",
        )
        y = box.y - 8 if marks else box.y
        parts = [
            outline,
            text_at(label, box.x + PADDING, y, font_weight=700),
            text_at(box.text, box.x + 26, y, font_weight=600),
        ]
        parts.append(text_at(self._marks(marks, box.width), box.x + PADDING, box.y + 9, opacity=0.8))
        if box.node in self.scene.graph.nodes:
            return self._selectable(str(box.node), parts)
        return tag("g", tag("title", self.scene.explanation.choice(label).text), parts)

    def _marks(self, marks: list[str], width: float) -> str:
        """In full where they fit; the legend explains the signs."""
        titles, room = [MARK_TITLES[mark] for mark in marks], width - PADDING
        return " ".join(
            titles
            if text_width(" ".join(titles)) <= room + 8
            else [*titles[:1], *(title[0] for title in titles[1:])]
        )

    @staticmethod
    def _pill(text: str, x: float, y: float, act: str, hint: str) -> tuple[Markup, float]:
        width = text_width(text) + 8
        back = tag("rect", x=float(x), y=y - 9, width=width, height=18, rx=9, fill=GREY, fill_opacity=0.1)
        label = text_at(text, x + width / 2, y, text_anchor="middle", opacity=0.72)
        return tag(
            "g", tag("title", hint), back, label, class_="hs-fold", data_act=act, tabindex=0, role="button"
        ), width + 3


def curve(from_x: float, from_y: float, to_x: float, to_y: float) -> str:
    middle = (from_x + to_x) / 2
    return f"C{middle:.1f},{from_y:.1f} {middle:.1f},{to_y:.1f} {to_x:.1f},{to_y:.1f}"
