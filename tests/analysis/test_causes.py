from dataclasses import replace

import numpy as np
import pytest
from builders import ask, make_store

from hopscope.core.analysis.facts import question_facts
from hopscope.core.analysis.funnel import _fate
from hopscope.core.analysis.report import Row
from hopscope.core.analysis.runs import Outcome
from hopscope.core.systems.acp.graph import expand_amr

FACTS = (
    "otter AtLocation river",
    "otter AtLocation zoo",
    "otter HasA fur",
    "moon IsA rock",
    "cage AtLocation otter",
)
QUESTION = ask("Where does an otter swim?", "river", "zoo", "fur", "cage", answer="A", concept="otter")
AMR = "(s / swim-01 :ARG0 (o / otter) :location (a / amr-unknown))"


@pytest.fixture
def diagnose(tmp_path):
    store = make_store(tmp_path, *FACTS)

    def run(prediction, question=QUESTION, amr=AMR, cap=9, text=None, graph=None):
        (facts,) = question_facts([question], store)
        fate = _fate(expand_amr(question, store, amr, "code", cap), facts)
        scores = [
            list(np.log([0.7 if c == best else 0.1 for c in "ABCD"]))
            for best in (text or prediction, graph or prediction)
        ]
        return Row(Outcome(question, prediction, list(np.exp(scores[0])), *scores), facts, fate)

    return run


def names(row):
    return [cause.name for cause in row.causes]


def test_a_hard_distractor_shares_relation_and_direction(diagnose):
    assert names(diagnose("B")) == ["hard-distractor"]
    assert diagnose("B").causes[0].intervention.remove == (("otter", "AtLocation", "zoo"),)
    assert names(diagnose("C")) == names(diagnose("D")) == ["unexplained"]


def test_the_concept_is_inferred_where_the_data_lacks_it(diagnose):
    assert names(diagnose("B", replace(QUESTION, concept=None))) == ["hard-distractor"]


@pytest.mark.parametrize(
    ("changes", "cause", "lost_at"),
    [
        ({"amr": "(s / swim-01 :ARG0 (a / amr-unknown))"}, "amr-fault", "amr"),
        ({"amr": "(s / swim-01 :topic (o / otter))"}, "pruned-away", "pruning"),
        ({"cap": 0}, "pruned-away", "cap"),
        (
            {"question": replace(QUESTION, text="Where does it swim?"), "amr": "(s / swim-01)"},
            "grounding-miss",
            "grounded",
        ),
        (
            {"question": replace(QUESTION, concept="moon", text="Where is the moon?")},
            "missing-knowledge",
            "conceptnet",
        ),
        ({"graph": "A"}, "text-overruled-graph", "answer"),
        ({"text": "A"}, "graph-overruled-text", "ranked"),
        ({"question": replace(QUESTION, text="Where does an otter not swim?")}, "negation", "ranked"),
        (
            {"question": ask(QUESTION.text, "river", "zoo", "River", "cage", answer="A")},
            "duplicate-choice",
            "ranked",
        ),
    ],
)
def test_each_cause_on_a_constructed_case(diagnose, changes, cause, lost_at):
    row = diagnose("C", **changes)
    assert (names(row), row.lost_at) == ([cause], lost_at)


def test_a_negation_outside_the_asking_clause_is_not_blamed(diagnose):
    assert names(diagnose("C", replace(QUESTION, text="It is not late. Where does an otter swim?"))) == [
        "unexplained"
    ]


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_fixable_means_that_the_edit_gives_the_gold(sample, model):
    report = sample.analyse(model, "none")
    trials = report.trials(report.errors)
    assert {trial.fixed for trial in trials.values()} == {True, False}
    for row in report.errors:
        for cause in (cause for cause in row.causes if cause.intervention):
            rerun = sample.explain(row.question, model, "none", cause.intervention)
            assert trials[row.question.id, cause.name].fixed == (rerun.prediction == row.question.answer)
    assert {row.question.id for row in report.errors} <= {
        key for lost in report.funnel.values() for key in lost
    }
