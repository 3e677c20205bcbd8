import json
import os
from pathlib import Path

import pytest
import torch

from hopscope.core import Edits, Explanation, InputError
from hopscope.core.data.sources import DataFolder
from hopscope.core.export.files import FORMATS
from hopscope.core.systems.prover import checker as checking
from hopscope.core.systems.prover import data as ruletaker
from hopscope.core.systems.prover.evaluate import evaluate_network
from hopscope.core.systems.prover.logic import Proof
from hopscope.core.systems.prover.network import load_network
from hopscope.core.systems.prover.pasted import split_theory
from hopscope.core.systems.prover.problems import Problem
from hopscope.core.systems.prover.samples import FOLDER, sample_problems

LINES = ("Socrates is a man.", "All men are mortal.", "If someone is mortal, they need sleep.")
THEORY = "\n".join(LINES)
BIRDS = FOLDER / "garden-birds.txt"


@pytest.fixture
def theory_file(tmp_path):
    (path := tmp_path / "theory.txt").write_text(THEORY)
    return path


@pytest.mark.parametrize(
    "text",
    [
        " ".join(LINES),
        "".join(LINES),
        "\ufeff" + "\r\n\r\n".join(LINES),
        "Facts:\n- {}\n\n## Rules\n* {}\n• {}".format(*LINES),
        "1. {}\n2) {}\n(3) {}".format(*LINES),
        "a. {}\nB. **{}**\n3\t“{}”".format(*LINES),
        "Facts: {} Rules: {} {}".format(*LINES),
        "Socrates is a man.\nAll men are mortal.\nIf someone is mortal:\n  they need sleep.",
        "Fact 1: {}\nR1: {}\nRule: {}".format(*LINES),
        '{},,\n{};\n"{}"'.format(*LINES),
        "Socrates is a man. All men\nare mortal. If someone is mortal,\nthey need sleep.",
        "Socrates\tis\xa0a  man. All men are mortal.\nIf someone is mortal, they\nneed sleep.",
    ],
)
def test_a_theory_may_be_pasted_in_many_forms(text):
    assert split_theory(text) == LINES


def test_lines_need_no_full_stops_and_he_stays_with_his_sentence():
    assert split_theory("Bob is red. Al is big,\nanne is big") == ("Bob is red.", "Al is big", "anne is big")
    assert split_theory("Mr. Ito is tall. He is kind. It rains.") == (
        "Mr. Ito is tall. He is kind.",
        "It rains.",
    )


def test_prove_gives_the_answer_and_its_proof(hopscope, theory_file):
    found = hopscope("prove", theory_file, "Socrates needs sleep", "--json")
    assert found["answer"] is True and found["checker_answer"] is True
    assert [(node["text"], node["kind"], node["check"]) for node in found["proof"]["nodes"]] == [
        (text, kind, "valid") for text, kind in zip(LINES, ("fact", "rule", "rule"), strict=True)
    ]
    assert [(edge["from"], edge["to"]) for edge in found["proof"]["edges"]] == [("1", "2"), ("2", "3")]
    shown = hopscope("prove", theory_file, "Does Socrates need sleep?", "--remove", 1)
    assert shown.startswith("false") and "Fails for want of Socrates: man" in shown


@pytest.mark.parametrize(
    ("text", "statement", "cause"),
    [
        ("# Nothing\n\n", "Bob is red.", "the theory is empty"),
        ("Bob is red.\n" * 61, "Bob is red.", "the limit is 60"),
        ("Bob is " + "red " * 60, "Bob is red.", "sentence 1 is too long"),
        (THEORY, " ?", "the statement is empty"),
        (THEORY, "All men need sleep.", "one named thing"),
        (THEORY, "Someone is mortal.", "one named thing"),
        (THEORY, "Socrates is a person.", "mean anyone"),
        (THEORY, "Who is mortal?", "true or false"),
        (THEORY, "Socrates is mortal and wise.", "2 claims"),
    ],
)
def test_bad_input_is_named(hopscope, theory_file, text, statement, cause):
    theory_file.write_text(text)
    assert cause in hopscope("prove", theory_file, statement, fails=True)


def test_every_sample_statement_is_proved_validly(sample):
    answers = set()
    for problem in sample_problems():
        for query in problem.queries:
            explanation = sample.prover().explain(Problem(problem.id, problem.sentences, (query,)))
            assert explanation.proof.checker_answer == (explanation.prediction == "T"), query
            assert {step.verdict for step in explanation.proof.steps} == {"valid"}, query
            assert not explanation.notices
            answers.add(explanation.prediction)
    assert answers == {"T", "F"}


def test_an_effect_is_what_removing_the_sentence_does(sample):
    text, prover = BIRDS.read_text(), sample.prover()
    whole = prover.prove(text, "Moss builds a nest.").choices[0]
    for edge in whole.edges[::4]:
        cut = prover.prove(text, "Moss builds a nest.", Edits([edge.triple]))
        retyped = prover.prove(text.replace(f"\n{edge.text}", ""), "Moss builds a nest.")
        assert cut.choices[0].probability == pytest.approx(whole.probability - edge.effect, abs=1e-3)
        assert cut.choices[0].probability == pytest.approx(retyped.choices[0].probability, abs=1e-3)
        assert edge.triple not in [step.triple for step in cut.proof.steps]


def test_a_theory_can_be_cut_to_nothing(sample):
    explanation = sample.prover().prove("Bob is red.", "Bob is not red.", Edits(["theory,Sentence,1"]))
    assert explanation.prediction == "T" and not explanation.proof.steps


def test_the_checker_never_stands_in_for_the_model(sample, monkeypatch):
    true_parse, theory = checking.parse, THEORY + "\nPlato is a man."
    monkeypatch.setattr(checking, "parse", lambda text: true_parse(text.replace("All men", "All cats")))
    explanation = sample.prover().prove(theory, "Plato is mortal.")
    assert explanation.prediction == "T" and explanation.proof.checker_answer is False
    assert [step.verdict for step in explanation.proof.steps] == ["valid", "invalid"]
    assert "disagrees" in explanation.proof.summary


@pytest.mark.parametrize(
    ("extra", "notice"),
    [
        ("Plato is wise or old.", "Sentence 4: the model has no logic for “or”"),
        ("Someone is wise.", "Sentence 4: the model reads this as true of everyone"),
        ("Socrates is not mortal.", "The theory contradicts itself"),
        ("Al might run. Jo is old or ill.", "Sentences 4, 5: the model has no logic for “might”, “or”;"),
        ("It is not true that Plato is a man.", "Sentence 4: the model has no logic for “not true that”"),
        ("Men who earn over 500 are rich.", "Sentence 4: the model compares no numbers"),
        ("C++ is fast.", "Sentence 4: the model does not read “+”"),
        ("If X teaches Y then X is wise.", "Sentence 4: a rule can have only one variable"),
        ("If someone is wise then Plato likes them.", "Sentence 4: a rule can have only one variable"),
        ("If a student studies, the student passes.", "Sentence 4: the model takes “the student” for a name"),
        ("Plato is a person.", "Sentence 4: “people” and “things” mean anyone"),
    ],
)
def test_what_the_logic_cannot_hold_is_pointed_out(sample, extra, notice):
    assert sample.prover().prove(f"{THEORY}\n{extra}", "Socrates is mortal.").notices[0].startswith(notice)


@pytest.mark.parametrize(
    ("theory", "statement", "notice"),
    [
        ("The lawn gets wet. If the lawn is wet, Bob is sad.", "Bob is sad.", "“wet” and “gets wet” are"),
        ("Bob passed. Anyone who passes is glad.", "Bob is glad.", "“passes” and “passed” are"),
        ("Dr. Smith is tall.", "Smith is tall.", "“Smith” and “Dr Smith” are"),
        (THEORY, "Socrates is mortl.", "“mortl” and “mortal” are"),
        (THEORY, "Socrates might be mortal.", "The statement: the model has no logic for “might”"),
        (
            "Everything in Peru is high.",
            "Lima is high.",
            "Check sentence 1: the model reads it as “anyone: in",
        ),
        (THEORY, "Socrates is immortal.", ""),
        ("Room 101 is open. Cy is taller than Ben.", "Room 102 is taller than Ann.", ""),
    ],
)
def test_words_that_nearly_match_and_unconfirmed_readings_are_pointed_out(sample, theory, statement, notice):
    notices = sample.prover().prove(theory, statement).notices
    assert notices[0].startswith(notice) if notice else not notices


def test_an_answer_needs_only_what_leads_to_its_statement():
    encoder, problems = load_network().encoder, sample_problems()
    with torch.no_grad():
        assert torch.allclose(encoder.statements(problems), encoder(problems).statement, atol=1e-4)


def test_an_explanation_is_saved_and_drawn_without_the_model(sample, tmp_path):
    explanation = sample.prover().prove(BIRDS.read_text().replace("Pip", "<i>Pip"), "<i>Pip builds a nest.")
    assert Explanation.from_json(explanation.to_json()) == explanation
    for kind in FORMATS:
        Explanation.from_json(explanation.to_json()).save(tmp_path / f"proof.{kind}")
    assert "&lt;i&gt;Pip builds a nest" in (tmp_path / "proof.svg").read_text(encoding="utf-8")
    assert "<i>" not in (tmp_path / "proof.html").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="PRover does not read added triples"):
        sample.prover().prove(THEORY, "Socrates is mortal.", Edits(add=["man,IsA,animal"]))


def test_training_needs_no_data_folder(hopscope, tmp_path, theory_file):
    changes = ["sentences=3000", "theories=16", "held_in=0", "paraphrases=0", "epochs=2", "reader_width=16"]
    output = tmp_path / "mine.safetensors"
    assert (
        hopscope("train", "prover", "--output", output, "--json", *(f"--set={one}" for one in changes))["n"]
        == 16
    )
    assert load_network(output).settings.reader_width == 16
    assert "fetch-data ruletaker" in hopscope("train", "prover", fails=True)


def write_split(folder, with_meta):
    """In RuleTaker's format, shuffled: the second rule, the fact, the first rule."""
    texts = {
        "triple1": "Ida is warm.",
        "rule1": "Warm things are calm.",
        "rule2": "If Ida is warm then Ida is calm.",
    }
    proofs = {
        "Ida is calm.": (True, 1, "[(((triple1) -> rule1) OR ((triple1) -> rule2))]"),
        "Joe is calm.": (False, 1, "[@1: Joe is calm.[CWA. Example of deepest failure = (rule1 <- FAIL)]]"),
        "Ida is not tall.": (True, 0, "[@0: Ida is tall.[CWA. Example of deepest failure = (FAIL)]]"),
    }
    questions = [{"text": q, "label": p[0], "meta": {"QDep": p[1], "Qid": q}} for q, p in proofs.items()]
    context = " ".join(texts[name] for name in ("rule2", "triple1", "rule1"))
    record = {"id": "t", "context": context, "meta": {"sentenceScramble": [3, 1, 2]}, "questions": questions}
    (folder / "test.jsonl").write_text(json.dumps(record))
    if with_meta:
        parts = {
            kind + "s": {n: {"text": t} for n, t in texts.items() if kind in n} for kind in ("triple", "rule")
        }
        meta = {"id": "t", "NFact": 1, "questions": {q: {"proofs": p[2]} for q, p in proofs.items()}} | parts
        (folder / "meta-test.jsonl").write_text(json.dumps(meta))
    return folder / "test.jsonl"


@pytest.mark.parametrize("with_meta", [True, False])
def test_gold_proofs_are_read_or_derived_and_scored(hopscope, tmp_path, with_meta):
    (problem,) = ruletaker.read_problems(path := write_split(tmp_path, with_meta))
    assert problem.rules == {0, 2}
    assert [set(query.proofs) for query in problem.queries] == [
        {Proof(frozenset({1, rule}), frozenset({(1, rule)})) for rule in (0, 2)},
        {Proof(frozenset({2}))},
        {Proof()},
    ]
    found = hopscope("evaluate", "--model", "prover", "--questions", path, "--json")
    assert (found["n"], found["full"], found["depths"]["1"]["n"]) == (3, 1.0, 2)
    path.write_text('{"id": "t"}')
    assert "line 1: this is not a RuleTaker" in hopscope(
        "evaluate", "--model", "prover", "--questions", path, fails=True
    )


@pytest.mark.real_data
def test_the_targets_hold_on_part_of_the_tuning_set():
    data = DataFolder(Path(os.environ["HOPSCOPE_TEST_DATA"]))
    problems = ruletaker.read_problems(ruletaker.find_split(data, ruletaker.TUNING))[:48]
    figures = evaluate_network(load_network(), problems)["all"]
    assert figures["answer"] > 0.95 and figures["proof"] > 0.75
