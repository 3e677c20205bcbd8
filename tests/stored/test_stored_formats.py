"""Files as format 1 wrote them. Every later version must open them whole, so never write them again."""

import shutil
from pathlib import Path

import pytest

from hopscope.core import Explanation
from hopscope.core.analysis.notebook import notes_on, saved_slices
from hopscope.core.data.uploads import upload_file
from hopscope.core.export.files import export_explanation
from hopscope.core.models.registry import trained_checkpoint
from hopscope.core.systems.rnnlogic.uploads import uploaded_graphs
from hopscope.core.tours.steps import slide
from hopscope.core.tours.stored import read_tour, tour_steps

STORED = Path(__file__).parent / "format-1"


@pytest.fixture(autouse=True)
def stored_work(shared_home):
    shutil.copytree(STORED / "work", shared_home / "work", dirs_exist_ok=True)


def test_notes_slices_and_uploads(sample):
    first, _ = sample.questions(upload_file("mine"))
    (note,) = notes_on({first.id: first})
    assert (note.text, note.tags) == ("A note, with “quotes”.", ["hard"])
    assert saved_slices() == {"Negated": {"negation": "yes", "result": "wrong"}}


def test_tours(sample):
    (step,) = tour_steps("Mine").values()
    assert read_tour(STORED / "tour.json").steps == [step]
    assert (step.edits.remove, step.view.focus) == ((("otter", "AtLocation", "river"),), "E")
    assert "The otter loses its river." in slide(sample, step)


def test_runs(sample):
    run = sample.evaluate("kept")
    assert run.predictions == {"sample-01": "E", "sample-02": "C", "sample-03": "C"}
    assert run.manifest["text_model"] == "flan-t5-large" and len(run.outcomes[0].graph_scores) == 5


@pytest.mark.parametrize("name", ["tiny-acp", "tiny-mhgrn"])
def test_checkpoints(sample, name):
    assert sample.explain("sample-01", name, "none").choice("E").edges


def test_explanations():
    explanation = Explanation.from_json((STORED / "explanation.json").read_bytes())
    assert explanation.edits.add == (("otter", "IsA", "fur"),) and b"otter" in export_explanation(
        explanation, "svg"
    )


@pytest.mark.parametrize(
    ("name", "word"), [("proof", "pilot"), ("rules", "next"), ("grown", "otter"), ("reading", "Shelley")]
)
def test_explanations_of_the_other_models(name, word):
    explanation = Explanation.from_json((STORED / f"explanation-{name}.json").read_bytes())
    assert word.encode() in export_explanation(explanation, "svg")


def test_uploaded_graphs_and_their_rules(sample):
    system = sample.rules(uploaded_graphs()["chain"], trained_checkpoint("tiny", "rules"))
    assert system.answers("n0", "skip")[0].entity == "n2"


def test_a_provers_checkpoint(sample):
    prover = sample.prover(trained_checkpoint("tiny", "proving"))
    assert prover.prove("Ann is red.", "Ann is red.").proof.checker_answer is True


@pytest.mark.real_data
def test_comets_checkpoint(sample):
    assert (
        sample.completer(trained_checkpoint("tiny", "completing")).rate("otter", "IsA", "mammal").novelty
        == "known"
    )
