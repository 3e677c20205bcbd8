from dataclasses import replace

import pytest

from hopscope.core import InputError
from hopscope.core.runtime.devices import choose_device
from hopscope.core.runtime.files import ROOT


@pytest.mark.parametrize("model", ["acp", "mhgrn", "relation-count"])
def test_train_makes_a_model_that_has_learnt_and_opens_by_name(hopscope, training_data, model):
    trained = hopscope(
        "train", model, "--data", training_data, "--name", "mine", "--set", "epochs=15", "--json"
    )
    assert trained["n"] == 64
    assert hopscope("evaluate", "--model", "mine", "--text-model", "none", "--json")["accuracy"] > 0.6
    assert "exists" in hopscope("train", model, "--name", "mine", fails=True)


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


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="not available"):
        choose_device("cuda:99")
