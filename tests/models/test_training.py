import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from hopscope.core import InputError, Workspace, fitting
from hopscope.core.data.sources import SAMPLE
from hopscope.core.devices import choose_device
from hopscope.core.files import ROOT


@pytest.fixture
def training_data(tmp_path, sample):
    folder = shutil.copytree(SAMPLE.path, tmp_path / "data")
    shutil.copy(SAMPLE.split("dev"), folder / "commonsenseqa/train_rand_split.jsonl")
    (folder / "commonsenseqa/inhouse_split_qids.txt").write_text("\n".join(q.id for q in sample.dev[:64]))
    return folder


@pytest.mark.parametrize("model", ["acp", "mhgrn", "relation-count"])
def test_train_makes_a_model_that_has_learnt_and_opens_by_name(hopscope, training_data, model):
    trained = hopscope(
        "train", model, "--data", training_data, "--name", "mine", "--set", "epochs=15", "--json"
    )
    assert trained["n"] == 64
    assert hopscope("evaluate", "--model", "mine", "--text-model", "none", "--json")["accuracy"] > 0.6
    assert "exists" in hopscope("train", model, "--name", "mine", fails=True)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", -1)

    def run(name, killed_at=None):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(4, 1))

        def loss_at(step):
            if step == killed_at:
                raise KeyboardInterrupt
            return (model(torch.full((4,), float(step))) - 1).square().sum()

        fitting.fit(model, torch.optim.AdamW(model.parameters(), 0.1), loss_at, 10, tmp_path / name, "")
        return model.state_dict()

    with pytest.raises(KeyboardInterrupt):
        run("killed.pt", killed_at=6)
    (tmp_path / "damaged.pt").write_bytes((tmp_path / "killed.pt").read_bytes()[:99])
    torch.testing.assert_close(run("killed.pt", killed_at=2), run("damaged.pt"))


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


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_cuda_agrees_with_the_cpu(sample, model):
    on_cpu, on_gpu = (w.explain("sample-01", model, "none") for w in (sample, Workspace("sample", "cuda")))
    np.testing.assert_allclose(*([c.probability for c in e.choices] for e in (on_cpu, on_gpu)), atol=1e-4)
