"""The probes, on scorers whose right rates are known."""

import zlib
from dataclasses import replace

import numpy as np
import pytest

from hopscope.core import InputError
from hopscope.core.analysis.probes import TESTS, Probing
from hopscope.core.contract import Graph, Offers, Scorer, Scores, concept_name
from hopscope.core.explain.case import Case
from hopscope.core.runtime.progress import Stopped, listening


class ByRule(Scorer):
    title, offers = "By rule", Offers(added_edges=True)

    def __init__(self, rule):
        self.rule, self.version, self.provenance, self.runs = rule, rule.__name__, {}, 0

    def graphs(self, questions, parses=()):
        return [Graph() for _ in questions]

    def score(self, variants):
        self.runs += len(variants)
        readings = (variant.reading for variant in variants)
        return [Scores(np.array(self.rule(q, [e.triple for e in g.edges]), float)) for q, g in readings]


def at_random(question, facts):
    return np.random.default_rng(zlib.crc32(f"{question.key()}{facts}".encode())).normal(size=4)


def any_fact(question, facts):
    return [sum(concept_name(choice.text) in fact for fact in facts) for choice in question.choices]


def facts_of_the_subject(question, facts):
    """It sees one hop, and no relation."""
    return any_fact(question, [fact for fact in facts if question.concept in fact])


def against_the_facts(question, facts):
    return -np.array(any_fact(question, facts))


def the_key(question, facts):
    return [label == question.answer for label in question.labels]


@pytest.fixture(scope="module")
def store(sample):
    return sample.tools.store()


def rates(store, rule, count=40):
    return {probe.name: probe.rate.value for probe in Probing(ByRule(rule), store, count).results()}


def test_random_scores_get_the_chance_levels(store):
    probes = Probing(ByRule(at_random), store).results()
    assert [probe.name for probe in probes] == list(TESTS)
    for probe in probes:
        assert probe.n == 300 and probe.rate.value == pytest.approx(probe.chance, abs=0.075), probe.name


def test_each_probe_tells_its_own_fault(store):
    perfect = dict.fromkeys(TESTS, 1.0) | {"harm": 0, "rival": 0}
    assert rates(store, the_key) == perfect | {"content": 0}

    one_hop = rates(store, facts_of_the_subject)
    for name in ("planted", "which-thing", "irrelevant", "content", "harm", "rival"):
        assert one_hop[name] == perfect[name]
    assert max(one_hop["relation"], one_hop["two-hop"], one_hop["everyday"]) < 0.45 and one_hop["order"] == 0

    blind = rates(store, any_fact)
    assert blind["content"] == blind["irrelevant"] == blind["harm"] == 0 and blind["which-thing"] < 0.7
    contrary = rates(store, against_the_facts)
    assert contrary["harm"] == contrary["rival"] == 1 and contrary["planted"] == 0


def test_a_failure_shows_its_fault_when_it_is_opened(store):
    scorer = ByRule(any_fact)
    (probe,) = Probing(scorer, store, 20).results(["two-hop"])
    assert probe.failures
    for failure in probe.failures:
        said = failure.question.choice(Case.open(scorer, failure.question, failure.edits).outline.prediction)
        assert said.label != failure.question.answer and failure.note.startswith(f"Says “{said.text}”")


def test_a_stopped_run_resumes_and_a_finished_one_is_not_run_again(store, empty_home):
    scorer = ByRule(the_key)
    probing = Probing(scorer, store, 200)

    def stop_midway(title, done, total):
        if scorer.runs:
            raise Stopped

    with pytest.raises(Stopped), listening(stop_midway):
        probing.results(["planted"])
    assert 0 < scorer.runs < 200 and probing.count_finished() == 0
    assert probing.results(["planted"]) == Probing(scorer, store, 200).results(["planted"])
    assert scorer.runs == 200 and probing.count_finished() == 1


def test_a_model_that_takes_no_added_facts_gets_the_probes_that_add_none(store):
    scorer = ByRule(the_key)
    scorer.offers = replace(scorer.offers, added_edges=False)
    assert [probe.name for probe in Probing(scorer, store, 5).results()] == ["everyday", "order"]
    with pytest.raises(InputError, match="no probe 'planted'"):
        Probing(scorer, store, 5).results(["planted"])


def test_the_command(hopscope, hub_models):
    options = "probe", "--data", "sample", "--model", "mhgrn"
    probes = hopscope(*options, "--count", 5, "--json")["probes"]
    assert [probe["name"] for probe in probes] == list(TESTS)
    assert all(p["n"] == 5 and p["interval"][0] <= p["rate"] <= p["interval"][1] for p in probes)
    assert "chance 25%" in hopscope(*options, "--count", 5, "--only", "planted")
    assert "1 to 10,000" in hopscope(*options, "--count", 0, fails=True)
