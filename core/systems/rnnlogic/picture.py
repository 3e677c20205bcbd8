"""One answer's rules, the weightiest first. Under each, a row is a path from the head to the answer.

An entity is drawn in every row that passes it, so no lines cross.
"""

import json
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from hopscope.core.contract import ChoiceResult, Explanation, Node, Triple, plain
from hopscope.core.contract.explanation import RuleUse, rule_name
from hopscope.core.explain.verdict import percent
from hopscope.core.picture.layout import Box, Lane, Plan, fitted
from hopscope.core.picture.markup import button, join, shorten, tag, text_width
from hopscope.core.picture.palette import BLUE, GREY, PURPLE, SKY
from hopscope.core.picture.svg import MAX_STROKE, Legend, Pen, arrow, shape, swatch, text_at
from hopscope.core.picture.view import Stage, View

STAGES = {"rules": Stage("Rules and their paths", ("kept", "cut"))}
WIDTH, TOP, TITLE, PITCH, GAP, LEAST_HEIGHT = 960.0, 4.0, 22.0, 25.0, 7.0, 90.0
END_WIDTHS, MAX_BOX = (64.0, 150.0), 240.0


def fact_action(triple: Triple) -> Markup:
    """For the card of a fact in any question's graph."""
    return button("Rules that support it", "set", "support", json.dumps(triple))


def signed(value: float) -> str:
    """
    >>> signed(1.234), signed(-0.001)
    ('+1.23', '0.00')
    """
    return f"{value:+.2f}".replace("-", "−") if abs(value) >= 0.005 else "0.00"


def brief(relation: str) -> str:
    """Freebase's relations are whole paths, of which the last part says most.

    >>> brief("!/people/person/nationality"), brief("_hypernym")
    ('!nationality', 'hypernym')
    """
    bare = relation.removeprefix("!")
    last = bare.rpartition("/")[2] if bare.startswith("/") else bare
    return relation.removesuffix(bare) + (last.lstrip("_") or bare)


def brief_rule(body: tuple[str, ...]) -> str:
    return rule_name(map(brief, body))


def path_count(count: int) -> str:
    return f"{count:,} {'path' if count == 1 else 'paths'}"


def shown_choice(explanation: Explanation, view: View) -> ChoiceResult:
    """The one in focus, else the one that was asked about, else the best."""
    if view.focus:
        return explanation.choice(view.focus)
    asked = [node.id for node in explanation.graph.nodes.values() if node.anchor]
    return next((choice for choice in explanation.choices if choice.text in asked), explanation.choices[0])


class Group(NamedTuple):
    rule: RuleUse
    y: float
    rows: list[list[Lane]]


class Layout(Plan):
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        self.choice, self.width = shown_choice(explanation, view), WIDTH
        self.head, self.tail = (self._end(node) for node in (str(explanation.graph.focus), self.choice.text))
        self.tail.x = WIDTH - self.tail.width - 2
        self.boxes, self.groups, y = [self.head, self.tail], list[Group](), TOP
        for rule in (rule for rule in self.choice.rules if rule.paths):
            paths = list(filter(None, rule.paths))
            rows = [self._row(rule, path, y + TITLE + (n + 0.5) * PITCH) for n, path in enumerate(paths)]
            self.groups.append(Group(rule, y + TITLE / 2, rows))
            y += TITLE + len(rows) * PITCH + GAP
        self.height = max(y, LEAST_HEIGHT)
        for box in (self.head, self.tail):
            box.y, box.height = self.height / 2, self.height - 2 * TOP
        lanes = (lane for group in self.groups for row in group.rows for lane in row)
        self.lanes = list({lane.triple: lane for lane in lanes}.values())
        """One for each edge, which has one card however often it is drawn."""

    def _end(self, node: str) -> Box:
        text, width = fitted(plain(node), END_WIDTHS[1])
        return Box(node, text, 2, 0, max(width, END_WIDTHS[0]))

    def _row(self, rule: RuleUse, path: tuple[Triple, ...], y: float) -> list[Lane]:
        is_forward = [not relation.startswith("!") for relation in rule.body]
        left, stride = self.head.right, (self.tail.x - self.head.right) / len(path)
        boxes = [self.head]
        for step, triple in enumerate(path[:-1]):
            node = triple.tail if is_forward[step] else triple.head
            text, width = fitted(plain(node), min(MAX_BOX, stride * 0.55))
            # The outer lanes lose room to one box and the inner to two, so the boxes lean outwards.
            lean = ((step + 1) / len(path) - 0.5) * min(width, stride * 0.5)
            boxes.append(Box(node, text, left + (step + 1) * stride - width / 2 + lean, y, width))
        self.boxes += boxes[1:]
        return [
            Lane(triple, near, far, y, near.right, far.x, forward)
            for triple, forward, (near, far) in zip(
                path, is_forward, pairwise([*boxes, self.tail]), strict=True
            )
        ]


class Drawing(Pen):
    shows_choices = False

    @property
    def layout(self) -> Layout:
        assert isinstance(self.scene.layout, Layout)
        return self.scene.layout

    def body(self) -> Markup:
        layout = self.layout
        largest = max([0.01, *(abs(group.rule.contribution) for group in layout.groups)])
        return join(
            (self._group(group, largest) for group in layout.groups),
            not layout.groups
            and text_at("No path to draw", WIDTH / 2, layout.height / 2, text_anchor="middle", opacity=0.72),
            self._node(layout.head, SKY, font_weight=600),
            self._node(layout.tail, BLUE, font_weight=600),
        )

    def verdict(self) -> str:
        """The ranked answers. Their scores are no probabilities."""
        ranked = [choice for choice in self.scene.explanation.choices if choice.label.isdecimal()]
        scores = (
            f"{c.label}. {plain(c.text)} {signed(sum(r.contribution for r in c.rules))}" for c in ranked
        )
        return (
            f"Answers and their scores: {'; '.join(scores)}." if ranked else "No rule reaches a new answer."
        )

    def caption(self) -> str:
        rules, drawn = self.layout.choice.rules, len(self.layout.groups)
        some = f"{drawn} of the {len(rules):,} rules" if drawn < len(rules) else "The rules"
        return (
            f"{some} that reach “{plain(self.layout.choice.text)}”, with paths that follow them. "
            "Width is the rule’s contribution, and “!” walks an edge backwards."
        )

    def hint(self) -> str:
        return "Click an edge to cut it."

    def legend(self) -> Legend:
        weights = [group.rule.weight for group in self.layout.groups]
        return [
            (any(weight > 0 for weight in weights), swatch(GREY), "supports"),
            (any(weight < 0 for weight in weights), swatch(PURPLE), "works against"),
            *super().legend(),
        ]

    def node_card(self, node: Node) -> tuple[str, list[object], object]:
        is_head = node.id == self.scene.graph.focus
        actions = [
            button("Cut all its edges", "cut-node", node.id),
            not is_head and button("Ask about it", "ask", node.id),
        ]
        return plain(node.id), [], actions

    def _group(self, group: Group, largest: float) -> Markup:
        rule, left, right = group.rule, self.layout.head.right + 10, self.layout.tail.x - 10
        facts = (
            "switched off"
            if rule.is_off
            else f"{path_count(rule.count)} · precision {percent(rule.precision)}"
        )
        name = shorten(brief_rule(rule.body), right - left - 70 - text_width(facts))
        stroke = 1 + (MAX_STROKE - 3) * abs(rule.contribution) / largest
        return join(
            tag(
                "g",
                tag("title", rule.name),
                tag(
                    "rect",
                    x=left - 6,
                    y=group.y - 10,
                    width=right - left + 12,
                    height=20,
                    rx=4,
                    fill=GREY,
                    fill_opacity=0.1,
                ),
                text_at(signed(rule.contribution), left, group.y, font_weight=700),
                text_at(
                    name, left + 46, group.y, font_weight=600, text_decoration=rule.is_off and "line-through"
                ),
                text_at(facts, right, group.y, text_anchor="end", opacity=0.72),
            ),
            (self._path(row, rule, stroke) for row in group.rows),
        )

    def _path(self, row: list[Lane], rule: RuleUse, stroke: float) -> Markup:
        is_broken = rule.is_off or any(self.scene.edges[lane.triple].status == "cut" for lane in row)
        colour = PURPLE if rule.weight < 0 else GREY
        return tag(
            "g",
            (self._lane(lane, 1 if is_broken else stroke, colour) for lane in row),
            (self._node(lane.right, GREY) for lane in row[:-1]),
            opacity=is_broken and 0.55,
        )

    def _lane(self, lane: Lane, stroke: float, colour: str) -> Markup:
        edge, y = self.scene.edges[lane.triple], lane.y
        colour = BLUE if edge.source == "user" else colour
        label = shorten(brief(edge.triple.relation), lane.end - lane.start - 22)
        direction, inset = (1 if lane.points_right else -1), 5 + stroke / 2
        half, centre = text_width(label) / 2 + 2, (lane.start + lane.end) / 2 - 3 * direction
        start, end = (lane.start, lane.end - inset) if lane.points_right else (lane.start + inset, lane.end)
        outline = f"M{start:.1f},{y:.1f} H{centre - half:.1f} M{centre + half:.1f},{y:.1f} H{end:.1f}"
        return self._edge(
            edge,
            self._line(edge, outline, stroke, colour),
            arrow(lane.end if lane.points_right else lane.start, y, direction, stroke, colour),
            self._label_reach(centre - half, 2 * half, y),
            text_at(
                label,
                centre,
                y,
                text_anchor="middle",
                text_decoration=edge.status == "cut" and "line-through",
            ),
        )

    def _node(self, box: Box, colour: str, **type_: object) -> Markup:
        return self._selectable(
            str(box.node),
            shape("entity", box.x, box.y, box.width, box.height, fill=colour, stroke=colour),
            text_at(box.text, box.x + box.width / 2, box.y, text_anchor="middle", **type_),
        )
