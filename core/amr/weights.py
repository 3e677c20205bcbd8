"""The parser's checkpoint: a 4-bit difference from Flan-T5 small, merged for amrlib on first use."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from hopscope.core.amr.linearise import extend_tokenizer
from hopscope.core.runtime.cards import read_weights, reading_checkpoint, stored_card, write_checkpoint
from hopscope.core.runtime.files import cache_folder, file_digest, replacing
from hopscope.core.runtime.hub import FLAN_SMALL

_GROUP = 64
_JSON_FILES = ("amrlib_meta", "config", "tokenizer", "tokenizer_config")
_TOKEN_TABLES = {"new_inputs": "shared.weight", "new_outputs": "lm_head.weight"}
_AMRLIB_META = {
    "model_type": "stog",
    "inference_module": ".parse_xfm.inference",
    "inference_class": "Inference",
    "model_fn": "model.safetensors",
}


def pack(difference: Tensor) -> tuple[Tensor, Tensor]:
    """Two 4-bit levels a byte, and one step size for each group of values."""
    groups = difference.reshape(-1, _GROUP)
    steps = (groups.abs().amax(1, keepdim=True) / 7.5).half().clamp(min=1e-7)
    levels = (groups / steps + 7.5).round().clamp(0, 15).to(torch.uint8)
    return levels[:, ::2] * 16 + levels[:, 1::2], steps


def unpack(packed: Tensor, steps: Tensor) -> Tensor:
    return ((torch.stack([packed // 16, packed % 16], dim=2).flatten(1) - 7.5) * steps.float()).flatten()


def save_parser(trained: Mapping[str, Tensor], new_tokens: list[str], path: Path) -> None:
    base = load_file(FLAN_SMALL.folder() / "model.safetensors")
    tensors = {}
    for name, tensor in trained.items():
        if tensor.numel() < 10_000 or name in _TOKEN_TABLES:
            tensors[name] = tensor.detach().cpu().half()
        else:
            tensors[f"{name}:levels"], tensors[f"{name}:steps"] = pack(tensor.detach().cpu() - base[name])
    card = {"architecture": "parser", "base": FLAN_SMALL.version, "tokens": new_tokens}
    write_checkpoint(path, card, tensors)


def read_parser(path: Path) -> tuple[list[str], dict[str, Tensor]]:
    """The new tokens, and the tensors as stored."""
    with reading_checkpoint(path, "parser", _card) as card:
        return card["tokens"], read_weights(path)


def _card(metadata: dict[str, str]) -> dict[str, Any]:
    """The first parsers, the shipped one among them, have their tokens in place of a card."""
    if "tokens" in metadata:
        return {"format": 1, "tokens": json.loads(metadata["tokens"])}
    return stored_card(metadata)


def amrlib_folder(checkpoint: Path) -> Path:
    """A folder that `amrlib.load_stog_model` opens."""
    folder = cache_folder() / "parsers" / file_digest(checkpoint)[:24]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / ".lock"):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            with replacing(folder) as draft:
                draft.mkdir()
                _merge(checkpoint, draft, folder)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        with safe_open(folder / "model.safetensors", "pt"):
            return all(json.loads((folder / f"{name}.json").read_bytes()) for name in _JSON_FILES)
    except (OSError, SafetensorError, ValueError):
        return False


def _merge(checkpoint: Path, draft: Path, final: Path) -> None:
    from tokenizers import Tokenizer
    from transformers import PreTrainedTokenizerFast

    new_tokens, stored = read_parser(checkpoint)
    base_folder = FLAN_SMALL.folder()
    original = Tokenizer.from_file(str(base_folder / "tokenizer.json"))
    weights = {
        n: t for n, t in load_file(base_folder / "model.safetensors").items() if "embed_tokens" not in n
    }
    for name, tensor in weights.items():
        if f"{name}:levels" in stored:
            weights[name] = tensor + unpack(stored[f"{name}:levels"], stored[f"{name}:steps"]).view_as(tensor)
        elif name in stored:
            weights[name] = stored[name].float()
    for new, table in _TOKEN_TABLES.items():
        weights[table] = torch.cat([weights[table][: original.get_vocab_size()], stored[new].float()])
    save_file(weights, draft / "model.safetensors", {"format": "pt"})

    tokenizer = extend_tokenizer(original, new_tokens)
    special = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(draft)
    task = {"model_name_or_path": str(final), "max_in_len": 128, "max_out_len": 200}
    config = json.loads((base_folder / "config.json").read_bytes()) | {
        "vocab_size": tokenizer.get_vocab_size(),
        "task_specific_params": {"parse_amr": task},
    }
    (draft / "config.json").write_text(json.dumps(config), encoding="utf-8")
    (draft / "amrlib_meta.json").write_text(json.dumps(_AMRLIB_META), encoding="utf-8")
