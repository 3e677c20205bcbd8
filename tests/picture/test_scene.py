"""What is drawn, what is folded, and what the words around the picture say of both."""

from dataclasses import replace

import pytest

from hopscope.core import Choice, Edits, Explanation, Question
from hopscope.core.contract import ChoiceResult, Edge, Evidence, Graph, Node, Path, Triple
from hopscope.core.explain.verdict import verdict
from hopscope.core.picture.evidence import edge_table, path_list
from hopscope.core.picture.figure import drawing, figure, view_controls
from hopscope.core.picture.header import header
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.tours.story import heaviest_link

ASKED = Triple("fish", "AtLocation", "sea")
FACTS = {
    ASKED: (0.13, 0.30),
    Triple("sea", "HasA", "salt"): (0.41, 0.001),
    Triple("whale", "AtLocation", "sea"): (0.44, -0.002),
    Triple("crab", "AtLocation", "sea"): (0.008, -0.2),
    Triple("kelp", "AtLocation", "sea"): (0.007, 0.0),
    Triple("wave", "PartOf", "sea"): (0.005, 0.0031),
}
"""Attention and effect for the answer. Only the first is on a path from the question."""


def built(facts=FACTS, source="conceptnet"):
    nodes = {end: Node(end, "concept", "between") for triple in facts for end in (triple.head, triple.tail)}
    nodes |= {
        "fish": Node("fish", "concept", "question"),
        "sea": Node("sea", "concept", "answer", choices=("A",)),
    }
    edges = [Edge(triple, triple.head, triple.tail, source, choices=("A",)) for triple in facts]
    evidence = [Evidence(*triple, source, *weights) for triple, weights in facts.items()]
    choices = [
        ChoiceResult("A", "sea", 0.9, 0, -0.1, evidence, [Path(tuple(facts)[:1], "", 0.1, 0.3)]),
        ChoiceResult("B", "sky", 0.1, 0, -2.3),
    ]
    question = Question.ask("Where do fish live?", ["sea", "sky"])
    graph = Graph(nodes, edges, concepts={"A": ["sea"], "B": []})
    return Explanation(question, "A", choices, graph, "Toy", "none", 1.0, ("subgraph", "attention", "paths"))


def ends(scene):
    return {box.node for box in scene.boxes} - {"sea", None}


@pytest.mark.parametrize(
    ("measure", "drawn", "fold", "left_out"),
    [
        ("attention", {"fish", "salt", "whale"}, "+3 more, 2%", "(3) hold 2% in all"),
        ("effect", {"fish", "crab"}, "+4 more, ≤0.4", "(4) have ≤0.4 points each"),
    ],
)
def test_the_heaviest_are_drawn_and_a_fold_says_what_it_holds(measure, drawn, fold, left_out):
    scene = Scene(built(), View(measure=measure))
    assert ends(scene) == drawn
    assert f">{fold}<" in drawing(scene).body() and left_out in drawing(scene).caption()


def test_an_opened_fold_draws_what_it_held():
    scene = Scene(built(), View(opened=("sea",)))
    assert set(scene.drawn) == set(FACTS) and "more" not in drawing(scene).body()


def test_the_tour_names_the_heaviest_link_though_no_path_uses_it():
    assert heaviest_link(Scene(built(), View())) == (
        "For “sea”, the heaviest link is that whale is found at sea (44%). "
        "Of those from the question, it is that fish is found at sea (13%)."
    )


def test_a_path_says_why_it_weighs_less_than_its_link():
    explanation = built()
    listed = path_list(explanation, explanation.choice("A"), 1)
    assert "attention 10%, or 13% with other paths over this link" in listed


def test_a_model_with_no_attention_is_drawn_by_effect():
    explanation = built({triple: (None, effect) for triple, (_, effect) in FACTS.items()})
    scene = Scene(explanation, View())
    assert ends(scene) == {"fish", "crab"}
    shown = figure(scene, {}, controls=view_controls(scene)) + edge_table(scene, scene.choice, 9)
    assert ">Attention<" not in shown


def test_the_verdict_does_not_read_an_amr_role_as_a_fact():
    explanation = built({Triple("and", "op1", "company#2"): (0.5, 0.3)}, "amr")
    assert verdict(explanation)[-1] == (
        "Its strongest support is the question’s structure, not a fact: "
        "without the edge to “company” it falls to 60%."
    )


def test_the_verdict_does_not_set_a_choice_against_its_twin():
    explanation = built()
    question = replace(explanation.question, choices=(Choice("A", "sea"), Choice("B", "sea")), answer="B")
    twins = replace(
        explanation, question=question, choices=[replace(c, text="sea") for c in explanation.choices]
    )
    assert verdict(twins)[0] == "Toy answers “sea” (90%), choice A. The gold, B, has the same words."


def test_an_imported_run_may_give_no_answer():
    explanation = built()
    choices = [replace(c, probability=None, graph_score=None) for c in explanation.choices]
    question = replace(explanation.question, answer="B")
    scene = Scene(replace(explanation, question=question, prediction="", choices=choices), View())
    assert verdict(scene.explanation)[0] == "Toy gave no answer that can be read; the gold answer is “sky”."
    assert scene.choice.label == "B" and "predicted" not in header(scene) + figure(scene, {})


def test_the_pruned_caption_counts_edits(sample, hub_models):
    whole = sample.explain("sample-01", "acp", "none")
    edits = Edits(["otter,AtLocation,river", "otter,AtLocation,sea"], ["otter,IsA,volcano"])
    edited, read = sample.explain("sample-01", "acp", "none", edits), whole.graph.count("kept")

    def caption(explanation, stage):
        return drawing(Scene(explanation, View(stage), whole)).caption()

    assert caption(whole, "pruned").endswith(f"; the model reads {read}.")
    assert caption(edited, "pruned").endswith(f"; you cut 2 and added 1; the model reads {read - 1}.")
    assert caption(edited, "expansion") == caption(whole, "expansion")


@pytest.mark.parametrize("model", ["acp", "mhgrn", "evidence"])
def test_every_choices_heaviest_edge_and_every_listed_path_is_drawn(sample, model):
    for question in sample.dev[:6]:
        whole = sample.explain(question, model, "none")
        cut = sample.explain(question, model, "none", Edits([e.triple for e in whole.ranked[0].edges[:1]]))
        for explanation in (whole, cut):
            for measure in ("attention", "effect"):
                drawn = Scene(explanation, View(measure=measure), whole).drawn
                for choice in explanation.choices:
                    weights = {edge.triple: abs(getattr(edge, measure)) for edge in choice.edges}
                    shown = [weight for triple, weight in weights.items() if triple in drawn]
                    assert max(shown, default=0) == max(weights.values(), default=0), question.id
            for choice in explanation.choices if "paths" in explanation.stages else ():
                drawn = Scene(explanation, View("paths", focus=choice.label), whole).drawn
                assert all(triple in drawn for path in choice.paths for triple in path.edges), question.id
