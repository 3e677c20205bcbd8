"""A tiny BART stands in for amrlib's released parser, in the same layout."""

import hashlib
import io
import json
import os
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from serving import offer
from transformers import BartConfig, BartForConditionalGeneration

from hopscope.core import InputError, Workspace
from hopscope.core.amr import released
from hopscope.core.amr.amrlib_model import load_inference
from hopscope.core.amr.search import greedy_search

GRAPH = "( nap-01 :ARG0 ( goat ) )"
SIZES = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}


@pytest.fixture(scope="module")
def weights(hub_models):
    """Taught to give one graph for any sentence."""
    from transformers import AutoTokenizer

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(hub_models[1])
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in SIZES.items()}
    tokens = {"pad_token_id": 0, "eos_token_id": 1, "decoder_start_token_id": 1, "forced_eos_token_id": None}
    model = BartForConditionalGeneration(
        BartConfig(vocab_size=32100, d_model=16, dropout=0.0, **sizes, **tokens)
    )
    optimizer = torch.optim.Adam(model.parameters(), 0.03)
    inputs, labels = (tokenizer(text, return_tensors="pt").input_ids for text in ("Goats nap.", GRAPH))
    for _ in range(80):
        optimizer.zero_grad()
        model(inputs, labels=labels).loss.backward()
        optimizer.step()
    return model


@pytest.fixture
def folder(tmp_path, weights, hub_models):
    folder = tmp_path / released.RELEASE.inside
    task = {"model_name_or_path": str(hub_models[1]), "max_in_len": 100, "max_out_len": 30}
    folder.mkdir()
    # As transformers 4 wrote it, with settings for generation among the model's.
    old = {"task_specific_params": {"parse_amr": task}, "no_repeat_ngram_size": 0, "num_beams": 4}
    (folder / "config.json").write_text(json.dumps(weights.config.to_dict() | old))
    (folder / "amrlib_meta.json").write_text(json.dumps({"inference_module": ".parse_xfm.inference"}))
    torch.save(weights.state_dict(), folder / "pytorch_model.bin")
    return folder


def test_the_release_is_fetched_and_used_by_name(folder, server, hopscope, monkeypatch, tmp_path):
    (tmp_path / "q.txt").write_text("Goats nap.")
    assert "fetch-parser" in hopscope("parse", tmp_path / "q.txt", "--parser", "amrlib", fails=True)
    archive = io.BytesIO()
    (folder / "link").symlink_to(tmp_path / "q.txt")
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        tar.add(folder, folder.name)
    body = archive.getvalue()
    served = {"url": offer(server, "model.tar.gz", body).url, "checksum": hashlib.md5(body).hexdigest()}
    monkeypatch.setattr(released, "RELEASE", replace(released.RELEASE, size=int(len(body) * 1.05), **served))
    fetched = hopscope("fetch-parser", "--json")["output"]
    assert sorted(path.name for path in Path(fetched).iterdir()) == [
        "amrlib_meta.json",
        "config.json",
        "pytorch_model.bin",
    ]
    graph = hopscope("parse", tmp_path / "q.txt", "--parser", "amrlib")
    assert " ".join(graph.split()) == "(n / nap-01 :ARG0 (g / goat))"


def test_our_search_generates_what_amrlibs_does_for_bart(folder):
    inference, sentences = (
        load_inference(folder, torch.device("cpu"), 1),
        ["Goats nap.", "Why do the goats nap?"],
    )
    assert greedy_search(inference, sentences) == inference.parse_sents(sentences)


def test_a_changed_folder_is_another_parser(folder):
    tools = Workspace("sample", parser=folder).tools
    before = tools.parser.version
    (folder / "pytorch_model.bin").write_bytes(b"damaged")
    assert tools.parser.version != before
    with pytest.raises(InputError, match="damaged"):
        tools.parser.parse(["Goats nap."])


def test_weights_that_would_run_code_are_refused(folder, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"weight": MakesAFolder()}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="more than tensors"):
        Workspace("sample", parser=folder).parse(["Goats nap."])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("meta", "cause"),
    [('{"inference_module": ".generate_xfm.inference"}', "parse_xfm"), ("[]", "not an amrlib model")],
)
def test_another_kind_of_folder_is_named(tmp_path, meta, cause):
    (tmp_path / "amrlib_meta.json").write_text(meta)
    with pytest.raises(InputError, match=cause):
        Workspace("sample", parser=tmp_path)
