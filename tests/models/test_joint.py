import shutil

import numpy as np
import pytest
import torch
from safetensors import safe_open
from stand_ins import write_bert

from hopscope.core import Edits
from hopscope.core.contract import NO_EDITS
from hopscope.core.models.joint.scorer import TunedScorer
from hopscope.core.models.joint.weights import load_encoder
from hopscope.core.models.registry import model_names, text_model_names, trained_checkpoint


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory, sample):
    words = {word for q in sample.dev for text in q.model_input for word in text.lower().split()}
    return write_bert(tmp_path_factory.mktemp("encoder"), words=sorted(words), initializer_range=0.2)


@pytest.fixture
def train(hopscope, training_data, tiny_encoder):
    def run(kind, name, *options, **settings):
        changes = [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]
        common = "--recipe", "joint", "--encoder", tiny_encoder, "--data", training_data, "--json"
        return hopscope("train", kind, "--name", name, *common, *options, *changes)

    return run


@pytest.mark.parametrize("lora_rank", [8, 0])
def test_an_encoder_alone_learns_and_opens_as_a_text_model(train, sample, hopscope, lora_rank):
    train("text", "mine", epochs=25, encoder_rate=0.01, lora_rank=lora_rank)
    assert "mine" in text_model_names() and "mine" not in model_names()
    assert sample.evaluate("mhgrn", "mine", sample.dev[:64], weight=0).accuracy.value > 0.5
    assert "give it as --text-model" in hopscope("evaluate", "--model", "mine", fails=True)
    with safe_open(trained_checkpoint("mine"), "pt") as file:
        assert any("word_embeddings" in key for key in file.keys()) == (lora_rank == 0)  # noqa: SIM118


@pytest.mark.parametrize("kind", ["acp", "mhgrn"])
def test_a_joint_model_brings_its_own_text_term_and_its_effects_are_exact(train, sample, kind):
    train(kind, "both", "--start", kind, epochs=2, encoder_rate=0.01)
    whole = sample.explain("sample-01", "both")
    assert (whole.text_model, whole.weight) == ("both", 1.0)
    edge = max(whole.choice("E").edges, key=lambda edge: abs(edge.effect))
    cut = sample.explain("sample-01", "both", edits=Edits(remove=[edge.triple]))
    assert whole.choice("E").probability - cut.choice("E").probability == pytest.approx(edge.effect, abs=1e-5)
    assert cut.choice("E").text_score == whole.choice("E").text_score

    case = sample.case(sample.system("both"), sample.dev[0], NO_EDITS)
    with_encoder = case.totals([()])
    case.variant.reading.reading.features.statements = None
    assert not np.allclose(with_encoder, case.totals([()]))


def test_starting_from_checkpoints_takes_both_as_they_are(train, sample):
    train("text", "alone", epochs=1, encoder_rate=0.01)
    train(
        "mhgrn", "both", "--start", "alone", "--start", "mhgrn", epochs=0.1, encoder_rate=0, learning_rate=0
    )
    joint, apart = (
        sample.explain("sample-01", "both"),
        sample.explain("sample-01", "mhgrn", "alone", weight=1),
    )
    np.testing.assert_allclose(*([c.probability for c in e.choices] for e in (joint, apart)), atol=1e-5)


def test_merged_adapters_give_the_trained_scores(train, sample):
    train("text", "alone", epochs=2, encoder_rate=0.01)
    path, questions = trained_checkpoint("alone"), sample.dev[:12]
    with torch.no_grad():
        expected = [load_encoder(path).eval()([question])[0][:, 0].log_softmax(0) for question in questions]
    np.testing.assert_allclose(TunedScorer(path, torch.device("cpu")).score(questions), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("text", "need --recipe joint"),
        ("relation-count --recipe joint", "the joint recipe trains"),
        ("acp --recipe joint --start mhgrn", "nothing more that acp can start from"),
        ("mhgrn --recipe joint --start mhgrn --set width=32", "change the shape"),
        ("text --recipe joint --set lora_rank=-1", "0 or more"),
        ("mhgrn --recipe joint --set epochs=0", "above 0"),
    ],
)
def test_bad_recipes_are_named(hopscope, training_data, tiny_encoder, arguments, cause):
    encoder = ["--encoder", tiny_encoder] * ("joint" in arguments)
    assert cause in hopscope("train", *arguments.split(), *encoder, "--data", training_data, fails=True)


def test_a_changed_encoder_folder_is_refused(train, tiny_encoder, hopscope, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    train("text", "alone", "--encoder", folder, epochs=0.1)
    (folder / "config.json").write_text((folder / "config.json").read_text().replace("gelu", "relu"))
    assert "has changed" in hopscope("evaluate", "--text-model", "alone", "--data", "sample", fails=True)
