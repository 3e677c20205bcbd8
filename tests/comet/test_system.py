import json
import shutil
import tarfile
from dataclasses import replace
from itertools import pairwise

import pytest
from recovery import measure_recovery, without_direct_edges
from serving import offer

from hopscope.core import Choice, Edits, Explanation, Growth, InputError, Question
from hopscope.core.contract import concept_name
from hopscope.core.data.sources import SAMPLE, DataFolder
from hopscope.core.picture.figure import figure
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.systems.comet import data as bases
from hopscope.core.systems.comet.facts import Fact, read_facts, read_split
from hopscope.core.systems.comet.growth import EXAMPLES
from hopscope.core.systems.comet.holdout import pair, question_pairs, without_pairs
from hopscope.core.systems.comet.overlay import with_suggestions
from hopscope.core.systems.comet.suggestions import Suggestion
from hopscope.core.systems.comet.train import training_facts

TEN = [
    *(("AtLocation", *pair) for pair in [("otter", "river"), ("bread", "kitchen"), ("cat", "the kitchen")]),
    *(("IsA", *pair) for pair in [("otter", "mammal"), ("river", "water"), ("bread", "food")]),
    *(("CapableOf", *pair) for pair in [("otter", "swim"), ("cat", "purr"), ("flour", "spill")]),
    ("MadeOf", "bread", "flour"),
]
EVENTS = "event,oEffect,oReact,oWant,xAttr,xEffect,xIntent,xNeed,xReact,xWant,prefix,split\n"
EVENTS += 'PersonX dries ___,"[""none""]",[],[],[],[],[],"[""A towel."", ""water""]",[],[],[],trn\n'


@pytest.fixture
def tuples(tmp_path):
    (tmp_path / "ckbc").mkdir()
    for name in ("train100k", "dev1", "dev2", "test"):
        lines = ["\t".join([*row, "1"]) for row in TEN] + ["IsA\totter\tbread\t0"]
        (tmp_path / "ckbc" / f"{name}.txt").write_text("\n".join(lines))
    return tmp_path


@pytest.mark.parametrize("settings", [["rank=16"], ["pretrained=false", "width=64", "layers=1"]])
def test_a_tiny_model_memorises_ten_triples(hopscope, tiny, tuples, settings):
    output = tuples / "mine.safetensors"
    changes = [
        word
        for text in [*settings, f"passes={[0] * 120}", "learning_rate=0.006", "rows_per_batch=1"]
        for word in ("--set", text)
    ]
    trained = hopscope("train", "comet", "--data", tuples, "--output", output, *changes, "--json")
    assert trained["n"] == 10 and trained["tuning"]["perplexity"] < 1.2
    result = hopscope("evaluate", "--model", "comet", "--checkpoint", output, "--data", tuples, "--json")
    assert (result["n"], result["new_triples"], result["new_objects"]) == (10, 0, 0)

    asked = "complete", "Cat", "at location", "--checkpoint", output, "--json"
    best, *others = hopscope(*asked, "--output", tuples / "cat.html")["completions"]
    assert (best["text"], best["novelty"]) == ("the kitchen", "known")
    assert others and all(other["score"] <= best["score"] for other in others)
    page = (tuples / "cat.html").read_text(encoding="utf-8")
    assert "What COMET writes about “cat”" in page and ">the kitchen<" in page
    same, river, moon = hopscope(*asked, "--object", "The kitchen", "--object", "river", "--object", "moon")[
        "completions"
    ]
    assert same["score"] == pytest.approx(best["score"], abs=0.02)
    assert (river["novelty"], moon["novelty"]) == ("new fact", "new phrase")
    assert "which has no xWant" in hopscope("complete", "cat", "xWant", "--checkpoint", output, fails=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" ", "IsA"], "the subject is empty"),
        (["otter " * 30, "IsA"], "the limit is 120"),
        (["ott\udcff", "IsA"], "not UTF-8"),
        (["otter", "AtLocaton"], "did you mean AtLocation?"),
        (["otter", "IsA", "--count", "0"], "from 1 to 20"),
        (["otter", "IsA", "--output", "otter.doc"], "cannot export"),
        (["otter", "IsA", "--checkpoint", __file__], "damaged"),
    ],
)
def test_bad_input_is_refused_before_any_download(hopscope, no_hub, arguments, cause):
    assert cause in hopscope("complete", *arguments, fails=True)


def test_files_are_read_as_people_save_them(tmp_path):
    path = tmp_path / "facts.txt"
    path.write_bytes(b'\xef\xbb\xbfat location\tOtter\t"river"\t2.5\r\n\r\nIsA\totter\tbread\t0\r\n')
    assert read_facts(path, bases.CONCEPTNET) == [Fact("otter", "AtLocation", "river", 2.5)]
    path.write_text("IsA;otter;pet, at times")
    assert read_facts(path, bases.CONCEPTNET) == [Fact("otter", "IsA", "pet, at times")]
    path.write_text("IsA\totter\tmammal\t1\nIsA,otter,pet,1")
    with pytest.raises(InputError, match=r"line 2: expected a relation"):
        read_facts(path, bases.CONCEPTNET)
    path.write_text(EVENTS.replace('"[""none""]"', "none"))
    with pytest.raises(InputError, match="line 2: oEffect is not a JSON list"):
        read_facts(path, bases.ATOMIC)


def test_atomic_is_downloaded_unpacked_and_found(hopscope, server, tmp_path, monkeypatch):
    (tmp_path / "events.csv").write_text(EVENTS)
    with tarfile.open(tmp_path / "atomic.tgz", "w:gz") as archive:
        archive.add(tmp_path / "events.csv", "v4_atomic_trn.csv")
    served = offer(server, "atomic_data.tgz", (tmp_path / "atomic.tgz").read_bytes())
    (real,) = bases.ATOMIC_DOWNLOADS
    monkeypatch.setattr(bases, "ATOMIC_DOWNLOADS", [replace(served, path=real.path, inside=real.inside)])
    assert "fetch-data atomic" in hopscope("evaluate", "--model", "comet", "--dataset", "atomic", fails=True)
    hopscope("fetch-data", "atomic")
    found = [fact[:3] for fact in read_split(SAMPLE, bases.ATOMIC, "train")]
    assert found == [
        ("personx dries ___", *rest)
        for rest in [("xNeed", "a towel"), ("xNeed", "water"), ("oEffect", "none")]
    ]


def test_pairs_are_withheld_both_ways_for_every_choice():
    choices = Choice("A", "the movies"), Choice("B", "kitchen cabinets")
    question = Question("q", "Where?", choices, "A", "shopping people")
    held = [
        ("person shop", "movie"),
        ("in movie", "shop person"),
        ("person shop", "kitchen cabinet"),
        ("person shop", "cabinet"),
    ]
    free = [("person", "movie"), ("movie", "kitchen cabinet"), ("person shop", "mall")]
    kept = without_pairs([Fact(subject, "AtLocation", target) for subject, target in held + free], [question])
    assert [(fact.subject, fact.object) for fact in kept] == free


def test_training_withholds_the_pairs_of_the_folders_dev_set(sample, tuples):
    shutil.copytree(SAMPLE.path / "commonsenseqa", tuples / "commonsenseqa")
    question = sample.dev[0]
    lines = [f"AtLocation\t{choice.text}\t{question.concept}\t2" for choice in question.choices]
    (tuples / "ckbc" / "train100k.txt").write_text("\n".join([*lines, "IsA\tquark\tparticle\t2"]))
    assert training_facts(DataFolder(tuples), bases.CONCEPTNET) == ([Fact("quark", "IsA", "particle", 2)], 5)


@pytest.mark.parametrize("subject", EXAMPLES)
def test_examples_open_with_no_download_and_nothing_overlaps(sample, no_hub, subject):
    explanation = sample.completer().explain(Growth.of(subject, EXAMPLES[subject]))
    assert sum(choice.probability for choice in explanation.choices) == pytest.approx(1)
    assert Explanation.from_json(explanation.to_json()) == explanation
    scene = Scene(explanation, View())
    assert len(scene.lanes) == len(explanation.graph.edges) > 8
    heights = sorted(lane.y for lane in scene.lanes)
    assert min(b - a for a, b in pairwise(heights)) >= 20


def test_nothing_grows_beyond_a_cut(sample, tiny, tuples, hopscope):
    output = tuples / "mine.safetensors"
    hopscope("train", "comet", "--data", tuples, "--output", output, "--set", "rank=1")
    system, growth = sample.completer(output), Growth.of("otter", "IsA").then("my pet", "CapableOf")
    own = "otter,AtLocation,my pet"
    starts = [
        {edge.start for edge in system.explain(growth, edits).graph.edges}
        for edits in (
            Edits(),
            Edits(add=[own]),
            Edits([own], [own]),
            Edits(add=[own], remove_nodes=["my_pet"]),
        )
    ]
    assert starts == [{"otter"}, {"otter", "my pet"}, {"otter"}, {"otter"}]


def test_suggestions_ignore_the_labels_and_serve_every_choice(sample, no_hub):
    suggester = sample.completer().suggester
    for question in sample.dev:
        ranked = suggester.rank(question)
        assert ranked == suggester.rank(replace(question, answer=None, concept=None))
        assert {one.label for one in ranked} == set(question.labels)


@pytest.mark.parametrize("model", ["acp", "mhgrn", "evidence"])
def test_suggestions_are_drawn_but_not_read_until_added(sample, no_hub, model):
    question, system = sample.dev[0], sample.system(model, "none")
    triples = [edge.triple for edge in sample.explain(question, model, "none").graph.edges]
    cuts = [triple for triple in triples if pair(triple.head, triple.tail) in question_pairs([question])]
    before = sample.explain(question, model, "none", Edits(cuts))
    saved, suggestions = before.to_json(), sample.completer().suggest(before)
    fresh = [one.triple for one in suggestions if one.triple not in cuts]
    scene = Scene(with_suggestions(before, suggestions, system), View(), before)
    assert cuts and fresh and before.to_json() == saved
    assert {edge.triple for edge in scene.drawn.values() if edge.status == "suggested"} == set(fresh)
    assert "Generated by COMET" in figure(scene, {})
    assert json.loads(scene.explanation.to_json())["choices"] == json.loads(saved)["choices"]
    if model != "evidence":  # It would have to embed the new sentence.
        after = sample.explain(question, model, "none", Edits(cuts, fresh[:1]))
        assert after.choices[0].probability != before.choices[0].probability
        assert fresh[0] not in [one.triple for one in sample.completer().suggest(after)]


def test_recovery_removes_the_edges_and_adds_only_main_suggestions(sample, no_hub):
    system, questions = sample.system("mhgrn", "none"), sample.dev[:24]
    whole = system.reasoner.store
    store = without_direct_edges(whole, questions)

    def direct(question, within):
        ends = ((concept_name(question.concept), concept_name(choice.text)) for choice in question.choices)
        return [edge.triple for pair in ends for edge in within.between(*pair)]

    def oracle(is_main):
        return lambda question, _: [Suggestion("", t, 0, is_main, None) for t in direct(question, whole)]

    assert all(direct(question, whole) and not direct(question, store) for question in questions)
    idle = measure_recovery(system, store, oracle(False), questions)
    assert idle.suggested.tolist() == idle.removed.tolist() == idle.by_chance.tolist()
    found = measure_recovery(system, store, oracle(True), questions)
    assert found.removed.sum() < found.suggested.sum() and found.removed.sum() < found.whole.sum()
    assert system.reasoner.store is whole


def test_added_edges_can_move_the_focus(sample, no_hub):
    question = sample.dev[0]
    added = [f"trout,AtLocation,{choice.text}" for choice in question.choices]
    foci = [sample.explain(question, "mhgrn", "none", Edits(add=added[:n])).graph.focus for n in (0, 1, 5)]
    assert foci == ["otter", "otter", "trout"]
