import json
from dataclasses import replace

import numpy as np
import pytest
from serving import offer

from hopscope.core import Edits, Explanation, InputError, Problem
from hopscope.core.contract import Paragraph
from hopscope.core.explain.verdict import verdict
from hopscope.core.runtime.hub import HubModel
from hopscope.core.systems.srlgrn import cached_model as reader
from hopscope.core.systems.srlgrn import data as hotpot
from hopscope.core.systems.srlgrn import train as training
from hopscope.core.systems.srlgrn.problems import read_problems, split_paragraphs, write_paragraphs
from hopscope.core.systems.srlgrn.relevance import Relevance

TEXT = "Titan\nTitan orbits Saturn. It has lakes.\n\nSaturn\nSaturn has rings.\n"
BIRTHPLACE = "Mary Shelley,Sentence,1"


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr(HubModel, "folder", lambda model: pytest.fail(f"{model.name} was loaded"))


@pytest.fixture
def asked(tmp_path, problems):
    path = tmp_path / "paragraphs.txt"
    path.write_text("\n\n".join(f"{p.title}\n{' '.join(p.sentences)}" for p in problems[0].paragraphs))
    return "read", "--question", problems[0].question, path


def test_the_samples_are_explained_with_no_model(sample, problems, offline):
    for problem in problems:
        explanation, found = sample.reader().explain(problem), sample.reader().answer(problem)
        answer = explanation.choice(explanation.prediction)
        assert answer.text == found.answer
        texts = {edge.triple: edge.text for edge in answer.edges}
        assert [texts[triple] for triple in answer.paths[0].edges] == found.support
        assert Explanation.from_json(explanation.to_json()) == explanation


def test_an_effect_is_what_cutting_the_sentence_does(sample, problems, offline):
    whole = sample.reader().explain(problems[0])
    answer = whole.choice(whole.prediction)
    for edge in answer.edges:
        cut = sample.reader().explain(problems[0], Edits([edge.triple])).choice(answer.label)
        assert answer.probability - cut.probability == pytest.approx(edge.effect, abs=1e-5)
        assert all(edge.triple not in path.edges for path in cut.paths)
    assert ",".join(max(answer.edges, key=lambda edge: edge.effect).triple) == BIRTHPLACE


def test_an_explanation_without_effects_differs_in_nothing_else(sample, problems, offline):
    whole, quick = (sample.reader().explain(problems[0], effects=wanted) for wanted in (True, False))
    assert verdict(quick) == [verdict(whole)[0], "The effects are not measured yet."]
    for measured, choice in zip(whole.choices, quick.choices, strict=True):
        edges, paths = ([replace(x, effect=None) for x in part] for part in (measured.edges, measured.paths))
        assert choice == replace(measured, edges=edges, paths=paths, node_effects={})


def test_the_read_command(hopscope, asked, tmp_path, offline):
    found = hopscope(*asked, "--json", "--effects", "--output", tmp_path / "chain.html")
    assert found["answer"] == "London" and any("born in London" in text for text in found["support"])
    assert "London" in (tmp_path / "chain.html").read_text()
    assert hopscope(*asked, "--remove", BIRTHPLACE.lower(), "--json")["answer"] == "Geneva"
    assert "Dracula Sentence 1" in hopscope(*asked, "--remove", "Dracula,Sentence,1", fails=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "not 0"),
        (b"A b.\n\n" * 31, "not 31"),
        (b"a " * 20_001, "limit"),
        (TEXT.encode("utf-16-le"), "UTF-8"),
    ],
    ids=["empty", "many", "long", "utf-16"],
)
def test_bad_paragraphs_are_refused(hopscope, tmp_path, content, cause, offline):
    (tmp_path / "p.txt").write_bytes(content)
    assert cause in hopscope("read", "--question", "Why?", tmp_path / "p.txt", fails=True)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n"),
        "\n\n" + TEXT.replace("\n\n", "\n \t\n\n"),
        TEXT.replace("Titan\n", "# Titan\n\n").replace("\nSaturn\n", "\nSaturn:\n"),
        TEXT.replace("orbits ", "orbits\n"),
        TEXT.replace("Saturn. ", "Saturn.[1][12] "),
        "Titan\n- Titan orbits Saturn.\n- It has lakes.\n\nSaturn\n1. Saturn has rings.",
    ],
)
def test_paragraphs_read_the_same_however_they_are_laid_out(saved):
    assert split_paragraphs(saved) == split_paragraphs(TEXT)


@pytest.mark.parametrize("layout", ["- {}\n- {}", "1. {}\n2. {}", "{}\n{}", "{}\n\n{}"])
def test_notes_without_full_stops_are_sentences_and_no_titles(layout):
    notes = ["Titan is a moon", "Saturn has rings"]
    assert [text for one in split_paragraphs(layout.format(*notes)) for text in one.sentences] == notes


def test_titles_that_look_like_prose_survive_the_form():
    paragraphs = (Paragraph("Acme Inc.", ("It sells anvils.",)), Paragraph("Pods", ("iPods play music.",)))
    assert split_paragraphs(write_paragraphs(paragraphs)) == paragraphs


def test_titles_are_optional_and_made_distinct():
    found = split_paragraphs("Titan is a moon that\norbits Saturn.\n\nIo\nIt is hot.\n\nIO\nIt is yellow.")
    assert [paragraph.title for paragraph in found] == ["Paragraph 1", "Io", "IO (2)"]


def test_both_editions_of_hotpotqa_are_read(tmp_path, problems):
    rows = json.loads(hotpot.SAMPLE_FILE.read_bytes())
    for row in rows:
        row["id"] = row.pop("_id")
        for field, second in (("context", "sentences"), ("supporting_facts", "sent_id")):
            row[field] = dict(zip(("title", second), zip(*row[field], strict=True), strict=True))
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert read_problems(tmp_path / "q.jsonl") == problems
    (tmp_path / "q.jsonl").write_text('\n{"question": "Why?", "context": "text"}')
    with pytest.raises(InputError, match="line 2: expected HotpotQA"):
        read_problems(tmp_path / "q.jsonl")


def test_other_commands_say_what_to_use(hopscope):
    assert "hopscope read" in hopscope("explain", "x", "--model", "srlgrn", fails=True)
    assert "--control" in hopscope("evaluate", "--model", "srlgrn", "--control", "shuffled", fails=True)
    assert "fetch-data hotpotqa" in hopscope("evaluate", "--model", "srlgrn", "--data", "sample", fails=True)


def test_fetch_train_evaluate_and_edit(
    hopscope, server, monkeypatch, tmp_path, tiny_reader, sample, hub_models
):
    rows = json.loads(hotpot.SAMPLE_FILE.read_bytes())
    parts = ((hotpot.DEV, rows[:4]), (hotpot.TRAIN, rows[4:]))
    served = [offer(server, item.path, json.dumps(part).encode()) for item, part in parts]
    monkeypatch.setattr(hotpot, "ALL_DOWNLOADS", served)
    monkeypatch.setattr(hotpot, "TEST_SIZE", 2)
    monkeypatch.setattr(hotpot, "TUNING_SIZE", 1)
    monkeypatch.setattr(training, "pretrained_reader", tiny_reader)
    monkeypatch.setattr(reader, "pretrained_reader", tiny_reader)
    monkeypatch.setattr(Relevance, "score", lambda _, pairs: np.zeros(len(pairs)))
    output = tmp_path / "mine.safetensors"
    hopscope("fetch-data", "hotpotqa-train")
    assert hopscope("train", "srlgrn", "--data", "sample", "--output", output, "--json")["n"] == 3
    command = "--model", "srlgrn", "--checkpoint", output, "--data", "sample", "--json"
    assert hopscope("evaluate", *command)["n"] == 2
    assert hopscope("evaluate", *command, "--questions", hotpot.SAMPLE_FILE)["n"] == 3, (
        "three were trained on"
    )

    system, problem = sample.reader(output), Problem.ask("What does Titan orbit?", TEXT)
    assert system.faithfulness([problem]).ids == ["asked"]
    other = replace(problem, paragraphs=problem.paragraphs[:1])
    assert len(system.explain(other).graph.edges) == 2
    assert system.answer(other, Edits(remove_nodes=["text:titan"])).support == []
    assert "No sentence is left" in system.notices(other, Edits(remove_nodes=["text:titan"]))[0]
    monkeypatch.setattr("hopscope.core.systems.srlgrn.system._UNSURE", 0.9)
    long, unsure = system.notices(Problem.ask("Why?", "Titan\n" + "It is. " * 33))
    assert "did not read 3 of its 33 sentences, starting with sentence 31" in long
    assert unsure.startswith("The model is unsure"), "its weights are random"
    assert unsure.partition(":")[0] in system.explain(problem).notices[-1]
    with pytest.raises(InputError, match="SRLGRN does not read added triples"):
        system.explain(problem, Edits(add=["moon,IsA,rock"]))
