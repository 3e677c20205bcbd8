"""Effects and faithfulness on a scorer so plain that their right values are known."""

import numpy as np
import pytest
from builders import ask

from hopscope.core import Edits, InputError
from hopscope.core.contract import NO_EDITS, Graph, Offers, Scorer, Scores, Trace, Triple
from hopscope.core.explain.case import WORK_SECONDS, Case
from hopscope.core.explain.contrast import contrast
from hopscope.core.explain.faithfulness import measure_faithfulness
from hopscope.core.export.files import export_explanation

WORTH = np.arange(1, 9) / 100
QUESTIONS = [ask(f"Question {number}?", "yes", "no") for number in range(200)]


class Linear(Scorer):
    """The first choice has 55%, and each edge adds its worth to that."""

    title = "Linear"

    def __init__(self, attention=None, worth=WORTH, seconds=0.0):
        self.attention, self.worth, self.seconds, self.runs = attention, worth, seconds, 0
        self.offers, self.provenance = Offers(attention=attention is not None), {}
        self.version = f"{attention} {worth}"

    def graphs(self, questions, parses=()):
        graphs = [Graph(concepts={"A": ["yes"], "B": ["no"]}) for _ in questions]
        for graph in graphs:
            for place in range(len(self.worth)):
                graph.add(Triple(f"clue{place}", "Causes", "yes"))
                graph.edges[-1].source = "conceptnet"
        return graphs

    def score(self, variants):
        self.runs += len(variants)
        shares = [0.55 + self.worth @ variant.keep for variant in variants]
        return [Scores(np.log([share, 1 - share])) for share in shares]

    def cost(self, variant):
        return self.seconds

    def trace(self, graph, variant):
        return None if self.attention is None else Trace(np.array([self.attention] * 2), [[], []])


@pytest.mark.parametrize(
    ("attention", "top_three", "correlation"), [(WORTH, 0.21, 1), (WORTH[::-1], 0.06, -1)]
)
def test_the_faithfulness_ratio_and_correlation(attention, top_three, correlation):
    measured = measure_faithfulness(Linear(attention), QUESTIONS)
    np.testing.assert_allclose(measured.falls("attention"), top_three)
    np.testing.assert_allclose(measured.falls("effect"), 0.21)
    expected = top_three / (3 * WORTH.mean())
    assert measured.ratio.value == pytest.approx(expected, rel=0.03)
    assert measured.ratio.low < measured.ratio.value < measured.ratio.high < 1.05 * expected
    assert measured.correlation.value == pytest.approx(correlation)


def test_where_all_edges_are_alike_attention_is_no_better_than_chance():
    measured = measure_faithfulness(Linear(WORTH, np.full(8, 0.05)), QUESTIONS[:5])
    assert measured.ratio == pytest.approx((1, 1, 1)) and measured.correlation is None


def test_what_is_not_offered_is_not_made_up():
    scorer = Linear()
    explanation = Case.open(scorer, QUESTIONS[0], NO_EDITS).explanation
    answer = explanation.choice("A")
    assert [edge.effect for edge in answer.edges] == pytest.approx(WORTH[::-1])
    assert {edge.attention for edge in answer.edges} == {answer.text_score} == {None} and not answer.paths
    assert b"attention" not in export_explanation(explanation, "svg").lower()
    with pytest.raises(InputError, match="no attention"):
        measure_faithfulness(scorer, QUESTIONS)
    with pytest.raises(InputError, match="added triples"):
        Case.open(scorer, QUESTIONS[0], Edits(add=["otter,IsA,mammal"]))


def test_a_costly_graph_gets_only_its_leading_effects_and_says_so():
    scorer = Linear(WORTH, seconds=WORK_SECONDS / 2.5)
    case = Case.open(scorer, QUESTIONS[0], NO_EDITS)
    assert [edge.effect for edge in case.explanation.choice("A").edges] == [0.08, 0.07, 0.06, *[None] * 5]
    assert "only 3 of its 8 edges" in case.explanation.notices[0] and scorer.runs == 4
    assert b"<svg" in export_explanation(case.explanation, "html")
    contrast(case, "A", "B")
    assert scorer.runs < 4 + len(WORTH)
