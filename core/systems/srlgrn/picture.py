"""One answer's sentences as rows: the question, the supporting chain step by step, then the rest."""

from itertools import pairwise

from markupsafe import Markup

from hopscope.core.contract import ChoiceResult, Edge, Mark, Sentence, Triple
from hopscope.core.contract.graph import QUESTION_TRIPLE
from hopscope.core.picture.markup import join, tag
from hopscope.core.picture.palette import MARK_COLOURS
from hopscope.core.picture.rows import Row, Rows
from hopscope.core.picture.rows_svg import RowDrawing, Styles
from hopscope.core.picture.selection import by_weight
from hopscope.core.picture.svg import Legend
from hopscope.core.picture.view import Stage

STAGES = {"chain": Stage("Supporting chain", ("kept", "cut"), weighted=True, marked=True, shares=False)}
TERMS = {"Supporting chain": "The sentences that the model picks, in turn, as the grounds of its answer."}
MAX_ROWS = 9
_ANSWER: Styles = {
    "answer": {"font_weight": 700, "text_decoration": "underline", "fill": MARK_COLOURS["predicted"]}
}


def _chain(choice: ChoiceResult) -> tuple[Triple, ...]:
    return choice.paths[0].edges if choice.paths else ()


class Layout(Rows):
    """All choices read the same sentences, so there is one group. The pinned sentences are the gold facts."""

    def _labels(self) -> tuple[str, ...]:
        return (self._view.focus or self._explanation.prediction,)

    def _is_whole(self, label: str) -> bool:
        return label in self._view.opened

    def _pick(self, choice: ChoiceResult) -> list[Triple]:
        heaviest = (edge.triple for edge in by_weight(choice.edges, self._view.measure))
        picked = list(dict.fromkeys([*_chain(choice), *heaviest]))[: max(MAX_ROWS, len(_chain(choice)))]
        return [*picked, *_chain(self._explanation.choice(choice.label))]

    def _sentences(self, label: str, picked: set[Triple]) -> dict[Triple, Sentence]:
        sentences = super()._sentences(label, picked)
        if any(QUESTION_TRIPLE in tie[:2] for tie in self._explanation.graph.ties):
            return {QUESTION_TRIPLE: Sentence(self._explanation.question.text, "The question")} | sentences
        return sentences

    def _shows_unread(self) -> bool:
        return True

    def _turn(self, edge: Edge, label: str) -> int:
        chain = _chain(self._base.choice(label))
        return chain.index(edge.triple) if edge.triple in chain else len(chain)

    def _number(self, triple: Triple, sentence: Sentence, label: str) -> int | None:
        """Its step in the chain as that is now, after any edits."""
        chain = _chain(self._explanation.choice(label))
        return chain.index(triple) + 1 if triple in chain else None

    def _is_in_full(self, triple: Triple, label: str) -> bool:
        return self._is_whole(label) or triple in _chain(self._base.choice(label))


class Drawing(RowDrawing):
    titles = ("Step", "Source", "Sentence", "Answer")

    def caption(self) -> str:
        view = self.scene.view
        if view.stage == "sentences":
            return "The sentences that the model reads."
        if view.stage == "chain" and view.measure == "attention":
            return "The supporting sentences, step by step. Width is the model’s probability for each."
        return super().caption()

    def legend(self) -> Legend:
        has_gold = bool(self.scene.view.pinned) and not self.scene.view.blind
        return [*super().legend(), (has_gold, tag("text", "✓", x=12, y=11, fill="currentColor"), "gold fact")]

    def _styles(self) -> Styles:
        """No roles in the chain, where they would drown the mark on the answer."""
        roles = {} if self.scene.view.stage == "chain" else super()._styles()
        return roles if self.scene.view.blind else roles | _ANSWER

    def _style_of(self, mark: Mark, label: str) -> str | None:
        if mark.choice:
            return "answer" if mark.choice == label else None
        return super()._style_of(mark, label)

    def _source(self, row: Row) -> str:
        is_gold = row.triple in self.scene.view.pinned and not self.scene.view.blind
        return f"✓ {row.sentence.origin}" if is_gold else row.sentence.origin

    def _ties(self, rows: list[Row]) -> Markup:
        steps = sorted((row for row in rows if row.number), key=lambda row: row.number or 0)
        arcs = (self._arc(one, other, MARK_COLOURS["predicted"], 2.5) for one, other in pairwise(steps))
        return join(super()._ties(rows), self.scene.view.stage == "chain" and arcs)
