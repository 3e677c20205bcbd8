from dataclasses import replace

import pytest
from safetensors.numpy import load_file

from hopscope.core import InputError
from hopscope.core.models.checkpoints import load_model
from hopscope.core.models.registry import resolve
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.devices import choose_device
from hopscope.core.runtime.files import ROOT


@pytest.mark.parametrize("model", ["acp", "mhgrn", "relation-count"])
def test_train_makes_a_model_that_has_learnt_and_opens_by_name(hopscope, training_data, model):
    plain = "--set", "generated=0", "--set", "swapped=0"
    trained = hopscope(
        "train", model, "--data", training_data, "--name", "mine", "--set", "epochs=15", *plain, "--json"
    )
    assert (trained["n"], trained["added"]) == (64, 0)
    assert hopscope("evaluate", "--model", "mine", "--text-model", "none", "--json")["accuracy"] > 0.6
    assert "exists" in hopscope("train", model, "--name", "mine", fails=True)


def test_default_training_adds_generated_questions_and_only_its_card_says_so(
    sample, hopscope, training_data, hub_models
):
    options = "train", "mhgrn", "--data", training_data, "--name", "mine"
    assert "from 0 to 100" in hopscope(*options, "--set", "generated=-1", fails=True)
    assert hopscope(*options, "--set", "epochs=15", "--json")["added"] >= 60
    (planted,) = sample.probe("mine", count=30, only=["planted"])
    assert planted.rate.low > 0.5
    assert load_model(resolve("mine"))[0].settings.generated > 0
    for name in ("acp", "mhgrn", "evidence"):
        settings, card = load_model(resolve(name))[0].settings, read_card(resolve(name).checkpoint)
        assert settings.generated == card["settings"].get("generated", 0)


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_no_model_reads_the_answer_or_the_question_concept(sample, model):
    question = sample.dev[0]
    blind = replace(question, answer=None, concept="volcano", id="other")
    assert sample.explain(blind, model, "none").choices == sample.explain(question, model, "none").choices


def test_the_documented_plugin_runs_everywhere(monkeypatch, hopscope):
    monkeypatch.setenv("HOPSCOPE_PLUGINS", str(ROOT / "docs/examples/direct_links.py"))
    options = "--model", "direct-links", "--text-model", "none", "--json"
    assert hopscope("evaluate", *options)["accuracy"] > 0.3
    river = hopscope("explain", "sample-01", *options)["choices"][4]
    assert river["edges"][0]["attention"] > 0 and river["edges"][0]["effect"] > 0
    assert hopscope("errors", *options)["errors"]


TRAINABLE_PLUGIN = """
import numpy as np
import torch
from hopscope.core.models import GraphModel


class Model(GraphModel):
    title = "Wide"

    def __init__(self, settings):
        super().__init__(settings)
        self.weights = torch.nn.Parameter(torch.zeros(1, 384))
        self.unused = torch.nn.Parameter(torch.ones(1, 384))

    def forward(self, variants):
        return [self.tensor(features.choices) @ self.weights[0] for features, _ in variants]
"""


def test_a_plugin_trains_and_its_wide_weights_get_the_ordinary_decay(monkeypatch, hopscope, training_data):
    (training_data / "wide.py").write_text(TRAINABLE_PLUGIN)
    monkeypatch.setenv("HOPSCOPE_PLUGINS", str(training_data / "wide.py"))
    trained = hopscope(
        "train", "wide", "--data", training_data, "--name", "mine", "--set", "epochs=30", "--json"
    )
    assert load_file(trained["output"])["unused"].min() > 0.99
    before, after = (
        hopscope("evaluate", "--model", name, "--text-model", "none", "--json")["accuracy"]
        for name in ("wide", "mine")
    )
    assert before < 0.35 and after > 0.5


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="not available"):
        choose_device("cuda:99")
