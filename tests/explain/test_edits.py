import numpy as np
import pytest
from builders import ask

from hopscope.core import Edits, Explanation, InputError
from hopscope.core.amr.notation import EMPTY
from hopscope.core.explain.verdict import percent, verdict

pytestmark = pytest.mark.parametrize("model", ["acp", "mhgrn", "evidence"])


def probabilities(explanation):
    return np.array([choice.probability for choice in explanation.choices])


@pytest.mark.parametrize("text_model", ["none", "flan-t5-base"])
def test_effects_are_what_removal_gives(sample, model, text_model):
    def without(**edits):
        return probabilities(whole) - probabilities(
            sample.explain("sample-01", model, text_model, Edits(**edits))
        )

    whole = sample.explain("sample-01", model, text_model)
    for place in (0, 4):
        choice = whole.choices[place]
        for edge in choice.edges[:3] + choice.edges[-1:]:
            assert edge.effect == pytest.approx(without(remove=[edge.triple])[place], abs=1e-5)
        assert choice.paths[0].effect == pytest.approx(without(remove=choice.paths[0].edges)[place], abs=1e-5)
        assert choice.node_effects["otter"] == pytest.approx(without(remove_nodes=["otter"])[place], abs=1e-5)


def test_the_score_splits_exactly_and_equals_the_runs(sample, model):
    run = sample.evaluate(model)
    for question in sample.dev[:5]:
        explanation = sample.explain(question, model)
        totals = np.exp([choice.text_score + 0.5 * choice.graph_score for choice in explanation.choices])
        np.testing.assert_allclose(probabilities(explanation), totals / totals.sum())
        np.testing.assert_allclose(
            probabilities(explanation), run.by_id[question.id].probabilities, atol=1e-5
        )


def test_removing_nothing_changes_nothing_and_edits_do_not_last(sample, model):
    before = sample.explain("sample-01", model, "none").to_json()
    idle = sample.explain("sample-01", model, "none", Edits(remove=["moon,IsA,cheese"]))
    assert (
        idle.choices == Explanation.from_json(before).choices
        and "not in this model's graph" in idle.notices[0]
    )
    sample.explain("sample-01", model, "none", Edits(remove_relations=["AtLocation"]))
    assert sample.explain("sample-01", model, "none").to_json() == before


def test_a_cut_applies_to_every_choice_and_the_cap_does_not_refill(sample, model):
    whole = sample.explain("sample-01", model, "none")
    cut = sample.explain("sample-01", model, "none", Edits(remove_relations=["at location"]))
    assert all(
        {e.triple for e in new.edges} == {e.triple for e in old.edges if e.relation != "AtLocation"}
        for old, new in zip(whole.choices, cut.choices, strict=True)
    )


def test_an_added_triple_is_read_and_has_its_effect(sample, model):
    whole = sample.explain("sample-01", model, "none")
    added = sample.explain("sample-01", model, "none", Edits(add=["Otter, atlocation, post office"]))
    (edge,) = [edge for edge in added.choice("C").edges if edge.source == "user"]
    assert edge.triple == ("otter", "AtLocation", "post_office")
    assert edge.effect == pytest.approx(
        added.choice("C").probability - whole.choice("C").probability, abs=1e-5
    )
    assert edge.effect > 0
    with pytest.raises(InputError, match="did you mean AtLocation"):
        sample.explain("sample-01", model, "none", Edits(add=["otter,AtLocaton,zoo"]))


def test_an_explanation_loads_again(sample, model):
    explanation = sample.explain("sample-02", model, edits=Edits(add=["umbrella,IsA,rain"]))
    assert Explanation.from_json(explanation.to_json()) == explanation


def test_found_cuts_flip_the_answer_and_none_is_spare(sample, model):
    flipped = 0
    for question in sample.dev[:4]:
        first, second = (choice.label for choice in sample.explain(question, model, "none").ranked[:2])
        cuts = sample.contrast(question, first, second, model, "none").cuts

        def lead(triples, question=question, first=first, second=second):
            after = sample.explain(question, model, "none", Edits(remove=triples))
            return after.choice(first).probability - after.choice(second).probability

        if cuts:
            flipped += 1
            assert lead(cuts) < 0
            assert all(lead([other for other in cuts if other != spared]) > -1e-3 for spared in cuts)
    assert flipped


def test_a_contrast_says_when_the_text_term_decides(sample, model):
    first, *_, last = (choice.label for choice in sample.explain("sample-01", model).ranked)
    found = sample.contrast("sample-01", first, last, model, weight=0.05)
    assert found.cuts is None and found.text_decides


def test_the_verdicts_claims_hold_when_tested(sample, model):
    tested = set()
    for question in sample.dev[:12]:
        explanation = sample.explain(question, model, "none")
        answer, claim = explanation.ranked[0], verdict(explanation)[-1]
        edits = Edits(remove=[max(answer.edges, key=lambda edge: edge.effect).triple])
        if "back each other up" in claim:
            edits = Edits(remove_nodes=explanation.graph.concepts[answer.label][:1])
        if not claim.startswith("No single edge"):
            after = sample.explain(question, model, "none", edits).choice(answer.label)
            assert claim.endswith(f" to {percent(after.probability)}.")
            tested.add(edits)
    assert len(tested) > 6


def test_a_failed_parse_is_still_answered(sample, model, hub_models):
    explanation = sample.explain("sample-01", model, "none", Edits(amr=EMPTY))
    assert probabilities(explanation).sum() == pytest.approx(1) and explanation.graph.parse_failed == (
        model == "acp"
    )


@pytest.mark.parametrize("text", ["Zzyzx qwv?", "Где живёт выдра?", "🦦 → ❓", "the of and"])
def test_odd_questions_are_answered(sample, model, hub_models, text):
    explanation = sample.explain(ask(text, "river", "river", "🌊"), model, "none")
    assert explanation.choice("A").probability == pytest.approx(explanation.choice("B").probability)
    assert explanation.prediction != "B"


def test_faithfulness_curves_are_real_reruns(sample, model):
    measured = sample.faithfulness(model, questions=sample.dev[:6])
    answer = sample.explain(sample.dev[0], model, "none").ranked[0]
    after = sample.explain(
        sample.dev[0], model, "none", Edits(remove=[edge.triple for edge in answer.edges[:3]])
    )
    assert measured.falls("attention")[0] == pytest.approx(
        answer.probability - after.choice(answer.label).probability, abs=1e-5
    )
    assert (measured.deletion["effect"][:, 1] <= measured.deletion["attention"][:, 1] + 1e-5).all()
    np.testing.assert_allclose(
        measured.insertion["random"][:, 0], measured.insertion["attention"][:, 0], atol=1e-6
    )


def test_an_addition_that_touches_nothing_gets_a_hint(sample, model, hub_models):
    def hints(*added):
        notices = sample.explain("sample-01", model, "none", Edits(add=added)).notices
        return [notice.split("”")[0][1:] for notice in notices if "touches nothing" in notice]

    assert hints("florn,IsA,dask", "otter,IsA,mip") == ["florn IsA dask"]
    assert not hints("florn,IsA,dask", "dask,IsA,mip", "otter,IsA,mip")


def test_a_concept_that_only_an_addition_knows_is_found_in_the_question_and_choices(
    sample, model, hub_models
):
    question = ask("Where do florns live?", "river", "the dask")
    added = sample.explain(question, model, "none", Edits(add=["florn,AtLocation,dask"]))
    assert (9, 15, "florn") in added.graph.mentions and added.graph.concepts["B"] == ["dask"]
    assert not any("touches nothing" in notice for notice in added.notices)
    assert [edge.effect != 0 for edge in added.choice("B").edges if edge.source == "user"] == [True]


def test_an_addition_that_moves_the_focus_says_so(sample, model, hub_models):
    def notices(*added):
        return sample.explain("sample-01", model, "none", Edits(add=added)).notices

    assert notices("otter,AtLocation,post_office") == []
    places = "sea", "zoo", "post_office", "fur", "river"
    assert any(
        "moved the focus from “otter” to “splash”" in notice
        for notice in notices(*(f"splash,AtLocation,{place}" for place in places))
    )
