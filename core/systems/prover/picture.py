"""A proof graph: facts on the left, a row for each rule, and the statement at the foot.

Rules stand in the order of their use, so arrows run to the right and down. Beside each rule is what the
checker makes of it.
"""

from dataclasses import dataclass

from markupsafe import Markup

from hopscope.core.contract import Explanation
from hopscope.core.contract.proof import NAF_TRIPLE, Premise, ProofStep
from hopscope.core.explain.verdict import answer_sentence, percent
from hopscope.core.language.masking import mask
from hopscope.core.picture.layout import PADDING, Box, Lane, Plan
from hopscope.core.picture.markup import join, tag, text_width
from hopscope.core.picture.palette import GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from hopscope.core.picture.rows import LINE, wrap
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.svg import Legend, Pen, arrow, column_title, curve, frame, swatch, text_at
from hopscope.core.picture.view import Stage, View

STAGES = {"proof": Stage("Proof", ("kept",))}
TOP, GAP, STACK_GAP, NUMBER = 26.0, 20.0, 6.0, 24.0
FACTS, RULES, NOTES = (2.0, 270.0), (332.0, 350.0), (728.0, 230.0)
"""Each column's left edge and width."""
COLOURS = {"fact": SKY, "rule": PURPLE, "naf": GREY}
SIGNS = {"valid": ("✓", GREEN), "invalid": ("×", VERMILION), "unchecked": ("?", ORANGE)}
JOINING = "5 4"
_TITLES = {"fact": "Fact", "rule": "Rule", "naf": "Negation as failure"}


def _lines(text: str, width: float) -> list[str]:
    masked = mask(text)
    return [masked[start:end] for start, end in wrap(masked, width)]


@dataclass
class Card:
    box: Box
    lines: list[str]
    step: ProofStep | None = None

    @property
    def top(self) -> float:
        return self.box.y - self.box.height / 2

    @property
    def bottom(self) -> float:
        return self.box.y + self.box.height / 2


def _card(text: str, column: tuple[float, float], step: ProofStep | None = None) -> Card:
    lines = _lines(text, column[1] - 2 * PADDING - (NUMBER + 16 if step else 80))
    return Card(Box(None, text, column[0], 0, column[1], len(lines) * LINE + 12), lines, step)


class Layout(Plan):
    def __init__(self, explanation: Explanation, view: View, before: Explanation | None = None) -> None:
        assert explanation.proof
        steps = explanation.proof.steps
        texts = {edge.triple: edge.sentence.text for edge in explanation.graph.edges if edge.sentence}
        self.cards = {
            step.triple: _card(
                texts.get(step.triple) or _naf_text(step), RULES if step.kind == "rule" else FACTS, step
            )
            for step in steps
        }
        self.height = TOP
        waiting = {step.triple: self.cards[step.triple] for step in steps if step.kind != "rule"}
        for step in steps:
            if step.kind == "rule":
                firsts = [waiting.pop(one.source) for one in step.premises if one.source in waiting]
                self._place_row(
                    self.cards[step.triple], firsts, len(_lines(step.note, NOTES[1] - NUMBER)) * LINE
                )
        self.statement = _card(explanation.question.text, RULES)
        self._place_row(self.statement, list(waiting.values()), 2 * LINE)
        used = {one.source for step in steps for one in step.premises}
        self.ends = [card for triple, card in self.cards.items() if triple not in used] or [
            *self.cards.values()
        ][-1:]
        self.width, self.height, self.boxes = sum(NOTES) + 2, self.height - GAP + 6, []
        self.lanes = [
            Lane(triple, card.box, card.box, card.box.y, card.box.x, card.box.right, True)
            for triple, card in self.cards.items()
            if triple != NAF_TRIPLE
        ]

    def _place_row(self, main: Card, facts: list[Card], note_height: float) -> None:
        stacked = sum(card.box.height + STACK_GAP for card in facts) - STACK_GAP
        height = max(main.box.height, stacked, note_height)
        main.box.y = self.height + height / 2
        y = main.box.y - stacked / 2
        for card in facts:
            card.box.y = y + card.box.height / 2
            y = card.bottom + STACK_GAP
        self.height += height + GAP


def _naf_text(step: ProofStep) -> str:
    return step.note if step.verdict == "valid" else "Something cannot be proved"


def _paragraph(lines: list[str], x: float, y: float, **attributes: object) -> Markup:
    return join(
        text_at(line, x, y + (n - (len(lines) - 1) / 2) * LINE, **attributes) for n, line in enumerate(lines)
    )


def _sign(verdict: str, x: float, y: float) -> Markup:
    sign, colour = SIGNS[verdict]
    return text_at(sign, x, y, fill=colour, font_weight=700, font_size=16, text_anchor="middle")


class Drawing(Pen):
    shows_choices = False

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert isinstance(scene.layout, Layout) and scene.explanation.proof
        self.layout, self.proof = scene.layout, scene.explanation.proof
        self._column = [card for card in self.layout.cards.values() if card.box.x == RULES[0]]
        self._column.append(self.layout.statement)

    def body(self) -> Markup:
        layout, steps = self.layout, self.proof.steps
        kinds = {step.kind for step in steps}
        rules = "Rules tried" if self.proof.is_failure else "Rules"
        titles = {
            "Facts" if kinds - {"rule"} else "": FACTS,
            rules if "rule" in kinds else "Statement": RULES,
            "What the checker finds": NOTES,
        }
        return join(
            (column_title(title, x) for title, (x, _) in titles.items()),
            (
                self._link(layout.cards[one.source], layout.cards[step.triple], one)
                for step in steps
                for one in step.premises
            ),
            (self._link(card, layout.statement, None) for card in layout.ends),
            (self._step(layout.cards[step.triple], step) for step in steps),
            self._statement(),
        )

    def verdict(self) -> str:
        return f"{answer_sentence(self.scene.explanation)} {self.proof.summary}"

    def caption(self) -> str:
        is_denial = self.scene.explanation.ranked[0] is self.scene.explanation.choices[0]
        rule = "What cannot be proved is false" + (", so its denial is true" if is_denial else "")
        if not self.proof.steps:
            return f"The model finds no fact or rule that bears on this. {rule}."
        if self.proof.is_failure:
            return f"The model finds no proof. {rule}. Each rule that it tried points to what needed it."
        return "The model’s predicted proof."

    def hint(self) -> str:
        is_proof = self.proof.steps and not self.proof.is_failure
        return "Click a sentence to see its effect, or to remove it." if is_proof else ""

    def legend(self) -> Legend:
        steps, chip = self.proof.steps, Box(None, "", 1, 7, 24, 12)
        kinds, verdicts = {step.kind for step in steps}, {step.verdict for step in steps}
        is_joined = any(one.is_joining for step in steps for one in step.premises)
        return [
            *(
                (kind in kinds, frame(chip, COLOURS[kind], **self._outline(kind, 12)), title)
                for kind, title in _TITLES.items()
            ),
            *((verdict in verdicts, _sign(verdict, 18, 7), f"{verdict} step") for verdict in SIGNS),
            (is_joined, swatch(GREY, JOINING), "added only to connect the proof"),
        ]

    @staticmethod
    def _outline(kind: str, height: float) -> dict[str, object]:
        """Shape tells the kinds apart as well as colour does."""
        return {
            "rx": 2 if kind == "rule" else min(height / 2, 14),
            "stroke_dasharray": kind == "naf" and "3 3",
        }

    def _step(self, card: Card, step: ProofStep) -> Markup:
        box, is_invalid = card.box, step.verdict == "invalid"
        alarm = {"stroke": VERMILION, "stroke_width": 2.5} if is_invalid else {}
        label = "NAF" if step.kind == "naf" else step.triple.tail
        indent = max(NUMBER, text_width(label) + 4) + PADDING
        parts = join(
            frame(box, COLOURS[step.kind], class_="hs-line", **self._outline(step.kind, box.height), **alarm),
            text_at(label, box.x + PADDING, box.y, opacity=0.72),
            _paragraph(card.lines, box.x + indent, box.y),
            self._note(step.verdict, step.note, box.y)
            if step.kind == "rule"
            else tag("g", tag("title", step.note), _sign(step.verdict, box.right - 14, box.y)),
        )
        edge = self.scene.edges.get(step.triple)
        return self._edge(edge, parts) if edge else tag("g", tag("title", step.note), parts)

    def _note(self, verdict: str, note: str, y: float) -> Markup:
        return join(
            _sign(verdict, NOTES[0] + 6, y), _paragraph(_lines(note, NOTES[1] - NUMBER), NOTES[0] + 20, y)
        )

    def _statement(self) -> Markup:
        card, explanation = self.layout.statement, self.scene.explanation
        said, theirs = explanation.choice(explanation.prediction), self.proof.checker_answer
        agrees = theirs == (said is explanation.choices[0])
        verdict = "unchecked" if theirs is None else "valid" if agrees else "invalid"
        return join(
            frame(card.box, GREY, stroke="currentColor", stroke_width=1.5),
            _paragraph(card.lines, card.box.x + PADDING, card.box.y, font_weight=600),
            text_at(
                said.text.upper(), card.box.right - PADDING, card.box.y, font_weight=700, text_anchor="end"
            ),
            self._note(
                verdict,
                "No answer" if theirs is None else f"The statement is {str(theirs).lower()}",
                card.box.y,
            ),
        )

    def _link(self, source: Card, target: Card, premise: Premise | None) -> Markup:
        start, end = source.box, target.box
        if source not in self._column:
            y = end.y + max(-1.0, min((start.y - end.y) / 40, 1.0)) * (end.height / 2 - 7)
            outline = f"M{start.right:.1f},{start.y:.1f} {curve(start.right, start.y, end.x - 8, y)}"
            tip = arrow(end.x, y, 1, 1.5, GREY)
        elif (apart := self._column.index(target) - self._column.index(source)) == 1:
            x = start.x + start.width / 2
            outline = f"M{x:.1f},{source.bottom:.1f} V{target.top - 6:.1f}"
            tip = tag("path", d=f"M{x:.1f},{target.top:.1f} l-4,-8 h8 z", fill=GREY)
        else:
            x, from_y, to_y = start.right + min(16 + 8 * abs(apart), 52), start.y + 5, end.y - 5
            bend = f"C{x:.1f},{from_y:.1f} {x:.1f},{to_y:.1f} {end.right + 7:.1f},{to_y:.1f}"
            outline = f"M{start.right:.1f},{from_y:.1f} {bend}"
            tip = arrow(end.right, to_y, -1, 1.5, GREY)
        dashes = bool(premise and premise.is_joining) and JOINING
        return tag(
            "g",
            premise and tag("title", f"Edge probability {percent(premise.probability)}"),
            tag("path", d=outline, fill="none", stroke=GREY, stroke_width=1.8, stroke_dasharray=dashes),
            tip,
        )
