"""Draw rows of sentences as SVG: ties on the left, roles within the words, and a line to the choice."""

from itertools import groupby

from markupsafe import Markup

from hopscope.core.contract import Edge, Mark
from hopscope.core.picture.folds import fold_hint, held, more
from hopscope.core.picture.markup import action, join, shorten, tag, text_width
from hopscope.core.picture.palette import BLUE, GREY, MARK_COLOURS, PURPLE, SKY
from hopscope.core.picture.rows import GROUP_GAP, LINE, Group, Row, Rows
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.svg import (
    MAX_STROKE,
    STATUS_WORDS,
    Legend,
    Pen,
    arrow,
    column_title,
    curve,
    text_at,
)
from hopscope.core.picture.view import as_text

Styles = dict[str, dict[str, object]]
ROLE_STYLES: Styles = {"argument": {"text_decoration": "underline"}, "predicate": {"font_weight": 700}}
TIE_COLOUR = SKY


class RowDrawing(Pen):
    titles = ("Rank", "Source", "Sentence", "Choices")

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        rows = scene.layout
        assert isinstance(rows, Rows)
        self.rows, self.columns = rows, rows.columns
        values = (scene.value_for(row.triple, group.label) for group in rows.groups for row in group.rows)
        self._largest = max([0.01, *(abs(value) for value in values if value is not None)])
        self._rules = {frozenset(tie[:2]): tie.rule for tie in scene.graph.ties}

    def body(self) -> Markup:
        columns = self.columns
        titles = zip(self.titles, (columns.number, columns.source, columns.text, columns.choice), strict=True)
        return join(
            (column_title(title, x) for title, x in titles),
            map(self._group, self.rows.groups),
        )

    def caption(self) -> str:
        view = self.scene.view
        if view.stage == "sentences":
            return (
                "The sentences that the model reads, in the order of reading. "
                "Rank is by retrieval, within each source."
            )
        if view.stage == "roles":
            return "Who does what in each sentence. An arc leads to the nearest linked sentence."
        if view.measure == "effect":
            return (
                "Width is each sentence’s effect: the points of probability that the choice loses without it."
            )
        return "Width is the attention on each sentence’s nodes."

    def hint(self) -> str:
        if self.scene.stage.weighted and len(self.rows.groups) > 1 and not self.scene.view.only:
            return "Click a choice above for all of its evidence."
        return "Click a sentence for more."

    def legend(self) -> Legend:
        groups = self.rows.groups
        used = {
            self._style_of(m, group.label)
            for group in groups
            for row in group.rows
            for m in row.sentence.marks
        }
        arc = tag("path", d="M20,1 C4,1 4,13 20,13", fill="none", stroke=TIE_COLOUR, stroke_width=1.5)
        return [
            *(
                (name in used, tag("text", "abc", x=2, y=11, **{"fill": "currentColor"} | style), name)
                for name, style in self._styles().items()
            ),
            (bool(self.scene.graph.ties) and self.scene.stage.marked, arc, "linked"),
            *super().legend(),
        ]

    def _styles(self) -> Styles:
        """Those that this stage shows. Where marks overlap, the last wins."""
        return ROLE_STYLES if self.scene.stage.marked else {}

    def _style_of(self, mark: Mark, label: str) -> str | None:
        return "predicate" if mark.role == "V" else "argument"

    def _source(self, row: Row) -> str:
        return row.sentence.origin

    def _group(self, group: Group) -> Markup:
        box, rule_y = group.box, group.top - GROUP_GAP / 2
        fold = bool(group.folded) and self._pill(
            more(len(group.folded), held(self.scene, group.folded)),
            box.x,
            box.y + box.height / 2 + 11,
            action("open", group.label),
            f"Show all of this evidence. {fold_hint(self.scene, group.label, group.folded)}".strip(),
        )
        return join(
            tag("path", d=f"M0,{rule_y:.1f} H{self.rows.width}", stroke=GREY, stroke_opacity=0.3),
            not group.rows and text_at("No evidence was found", self.columns.text, box.y, opacity=0.72),
            self.scene.stage.marked and self._ties(self._read_rows(group)),
            (self._row(group, row, place) for place, row in enumerate(group.rows)),
            self._choice(box, group.label),
            fold and fold[0],
        )

    def _read_rows(self, group: Group) -> list[Row]:
        edges = self.scene.edges
        return [row for row in group.rows if row.triple not in edges or edges[row.triple].status == "kept"]

    def _ties(self, rows: list[Row]) -> Markup:
        """Only to the nearest tied row above, or the arcs would tangle. A sentence's card lists all."""
        arcs = []
        for place, row in enumerate(rows):
            tied = [other for other in rows[:place] if frozenset((row.triple, other.triple)) in self._rules]
            arcs += [self._arc(other, row, TIE_COLOUR, 1.5) for other in tied[-1:]]
        return join(arcs)

    def _arc(self, first: Row, second: Row, colour: str, stroke: float) -> Markup:
        x = self.columns.number - 4
        bulge = x - min(8 + abs(second.y - first.y) / 4, x * 1.25)
        outline = (
            f"M{x},{first.y:.1f} C{bulge:.1f},{first.y:.1f} {bulge:.1f},{second.y:.1f} {x},{second.y:.1f}"
        )
        rule = self._rules.get(frozenset((first.triple, second.triple)), "the next step")
        return tag("path", tag("title", rule), d=outline, fill="none", stroke=colour, stroke_width=stroke)

    def _row(self, group: Group, row: Row, place: int) -> Markup:
        columns, edge = self.columns, self.scene.edges.get(row.triple)
        status = edge.status if edge else "kept"
        source = shorten(self._source(row), columns.text - columns.source - 4)
        words = tag(
            "g",
            row.number is not None and text_at(row.number, columns.number + 6, row.y, opacity=0.72),
            text_at(source, columns.source, row.y, opacity=0.72),
            (
                text_at(
                    [
                        self._words(row, line, group.label),
                        line == row.lines[-1] and line[1] < len(row.text) and "…",
                    ],
                    columns.text,
                    row.y + number * LINE,
                    text_decoration="line-through" if status == "cut" else None,
                )
                for number, line in enumerate(row.lines)
            ),
            opacity=None if status == "kept" else 0.6,
        )
        if edge is None:
            return words
        reach = tag(
            "rect",
            x=float(columns.number),
            y=row.top,
            width=float(columns.value + 44 - columns.number),
            height=row.height,
            fill_opacity=0,
            class_="hs-label",
        )
        return self._edge(edge, reach, words, self._lead(group, row, edge, place))

    def _words(self, row: Row, line: tuple[int, int], label: str) -> Markup:
        styles, shown = [(mark, self._style_of(mark, label)) for mark in row.sentence.marks], self._styles()

        def style_at(place: int) -> str | None:
            here = {style for mark, style in styles if mark.start <= place < mark.end}
            return next((name for name in reversed(shown) if name in here), None)

        runs = ((style, "".join(row.text[p] for p in run)) for style, run in groupby(range(*line), style_at))
        return join(tag("tspan", text, **shown[style]) if style else text for style, text in runs)

    def _lead(self, group: Group, row: Row, edge: Edge, place: int) -> Markup:
        """The sentence's weight, and its line to the choice."""
        scene, box, x = self.scene, group.box, self.columns.value + 40
        if edge.status != "kept":
            return text_at(STATUS_WORDS[edge.status], x, row.y, text_anchor="end", opacity=0.6)
        value, marks = scene.value_for(row.triple, group.label), scene.marks(group.label)
        stroke = 1.3 if value is None else 1 + (MAX_STROKE - 1) * abs(value) / self._largest
        colour = MARK_COLOURS[marks[0]] if marks and value is not None else GREY
        colour = BLUE if edge.source == "user" else PURPLE if (value or 0) <= -0.0005 else colour
        count = len(group.rows)
        y = box.y + (place - (count - 1) / 2) * min(11, (box.height - 6) / count)
        outline = f"M{x + 4},{row.y:.1f} {curve(x + 4, row.y, box.x - 9, y)} H{box.x - 5:.1f}"
        shown = as_text(value, scene.view.measure)
        # Dots lead the eye from a short sentence to its line.
        start = self.columns.text + text_width(row.text[slice(*row.lines[0])]) + 12
        end = x - 36 if shown else x
        dots = {"stroke": GREY, "stroke_opacity": 0.5, "stroke_dasharray": "1 5"}
        return join(
            start < end and tag("path", d=f"M{end},{row.y:.1f} H{start:.1f}", **dots),
            bool(shown) and text_at(shown, x, row.y, text_anchor="end"),
            self._line(edge, outline, stroke, colour),
            count <= 6 and arrow(box.x, y, 1, min(stroke, 4), colour),
        )
