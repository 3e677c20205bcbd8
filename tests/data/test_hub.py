"""Hub models, from a hub on loopback, with the hub's default settings."""

import json
import os
import random
import threading

import pytest
from huggingface_hub import constants
from serving import offer_model, wait_until

from hopscope.core import DownloadError
from hopscope.core.models.joint.encoder import EncoderSettings, TunedEncoder
from hopscope.core.runtime.hub import DownloadNeeded, HubModel, may_download
from hopscope.core.runtime.jobs import start_job
from hopscope.core.runtime.progress import listening

WEIGHTS = random.Random(0).randbytes(400_000)
FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": WEIGHTS}
MODEL = HubModel("lab/model", "a" * 40, len(WEIGHTS))


@pytest.fixture
def hub(server, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("HF_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub/hub"))
    return server


@pytest.mark.parametrize("uses_xet", [True, False])
def test_progress_comes_on_the_callers_thread_and_a_cached_model_makes_no_request(
    hub, tmp_path, monkeypatch, uses_xet
):
    weights, heard = offer_model(hub, MODEL, FILES, tmp_path / "xet"), set()
    if not uses_xet:
        monkeypatch.setenv("HF_HUB_DISABLE_XET", "1")
    with listening(lambda *progress: heard.add(threading.current_thread())):
        assert (MODEL.folder() / "model.safetensors").read_bytes() == WEIGHTS
    assert heard == {threading.current_thread()}
    assert ("GET /token" in hub.asked, f"GET {weights}" in hub.asked) == (uses_xet, not uses_xet)
    hub.asked.clear()
    assert MODEL.folder().name == MODEL.revision and not hub.asked


def test_without_consent_nothing_is_asked_for(hub):
    offer_model(hub, MODEL, FILES)
    token = may_download.set(lambda model: False)
    try:
        with pytest.raises(DownloadNeeded):
            TunedEncoder(EncoderSettings(MODEL.name, MODEL.revision, MODEL.size), 0)
    finally:
        may_download.reset(token)
    assert not hub.asked


def test_a_refusal_names_its_cause(hub):
    hub.answers += [(403,)] * 10
    with pytest.raises(DownloadError, match=r"could not download lab/model.*403"):
        MODEL.folder()


def test_a_hung_download_can_be_stopped_and_taken_up_again(hub, tmp_path):
    weights = offer_model(hub, MODEL, FILES)
    hub.hung[weights] = 100_000
    job = start_job("hung", "Downloading", MODEL.folder)
    wait_until(lambda: f"GET {weights}" in hub.asked)
    assert start_job("hung", "Downloading", MODEL.folder) is job
    job.stop()
    wait_until(lambda: not job.is_running)
    assert not (job.is_done or job.error or MODEL.local_folder() or list(tmp_path.rglob("*.incomplete")))
    hub.hung.clear()
    hub.asked.clear()
    assert (MODEL.folder() / "model.safetensors").read_bytes() == WEIGHTS
    assert [line for line in hub.asked if line.startswith("GET") and "resolve" in line] == [f"GET {weights}"]


def test_a_hung_xet_download_can_be_stopped(hub, tmp_path):
    weights = offer_model(hub, MODEL, FILES, tmp_path / "xet")
    hub.headers["/token"]["X-Xet-Cas-Url"] = hub.url
    plan = f"/v2/reconstructions/{hub.headers[weights]['X-Xet-Hash']}"
    hub.files[plan], hub.hung[plan] = b"{}", 0
    job = start_job("hung", "Downloading", MODEL.folder)
    wait_until(lambda: f"GET {plan}" in hub.asked or not job.is_running)
    job.stop()
    wait_until(lambda: not job.is_running)
    assert f"GET {plan}" in hub.asked and not (
        job.is_done or job.error or list(tmp_path.rglob("*.incomplete"))
    )


def test_an_encoder_of_any_layout_is_pinned_and_then_loads_with_no_request(hub, tmp_path):
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=6, **sizes)).save_pretrained(tmp_path / "saved", max_shard_size="10KB")
    files = {path.name: path.read_bytes() for path in (tmp_path / "saved").iterdir()}
    assert len(set(json.loads(files["model.safetensors.index.json"])["weight_map"].values())) > 1
    offer_model(hub, MODEL, files | {"vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\notter\n"})
    settings = TunedEncoder(EncoderSettings(MODEL.name, lora_rank=0), 0).settings
    assert settings.revision == MODEL.revision
    hub.asked.clear()
    assert TunedEncoder(settings, 0).tokenizer.tokenize("otter") == ["otter"] and not hub.asked
