"""Save and load models as safetensors, with their architecture and settings inside.

A file holds a graph model, a fine-tuned encoder, or both.
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from hopscope.core.contract.errors import InputError
from hopscope.core.models.base import GraphModel
from hopscope.core.models.joint.encoder import EncoderSettings, TunedEncoder
from hopscope.core.models.registry import TEXT_ALONE, architecture, code_version, find_checkpoint
from hopscope.core.runtime.cards import reading_checkpoint, write_checkpoint
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.runtime.settings import read_settings

_ENCODER = "encoder/"


def new_model(name: str, changes: dict[str, Any]) -> GraphModel:
    """An untrained model, with these settings changed from its defaults."""
    kind = architecture(name)
    return kind(read_settings(kind.settings_type, changes, name))


def save_model(model: GraphModel | None, name: str, path: Path, encoder: TunedEncoder | None = None) -> None:
    card: dict[str, Any] = {"architecture": name}
    weights: dict[str, Tensor] = {}
    if model:
        card["settings"] = asdict(model.settings)
        weights |= model.state_dict()
    if encoder:
        card["encoder"] = asdict(encoder.settings)
        precision = Tensor.half if encoder.settings.lora_rank else Tensor.float
        weights |= {_ENCODER + key: precision(value) for key, value in encoder.trained_weights().items()}
    write_checkpoint(path, card, weights)


def load_model(name: str) -> tuple[GraphModel, str]:
    """The model, and a version that changes whenever its weights or its plug-in's code do."""
    path = find_checkpoint(name)
    if path is None:
        return new_model(name, {}).eval(), code_version(name)
    with reading_checkpoint(path) as card:
        if card["architecture"] == TEXT_ALONE:
            raise InputError(f"{name} has no graph model", "give it as --text-model")
        model = new_model(card["architecture"], card["settings"])
        model.load_state_dict(graph_weights(path))
    return model.eval(), digest(file_digest(path), code_version(card["architecture"]))


def graph_weights(path: Path) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        return {key: file.get_tensor(key) for key in file.keys() if not key.startswith(_ENCODER)}  # noqa: SIM118


def encoder_weights(path: Path) -> dict[str, Tensor]:
    found = load_file(path).items()
    return {key.removeprefix(_ENCODER): value for key, value in found if key.startswith(_ENCODER)}


def encoder_settings(path: Path) -> EncoderSettings:
    with reading_checkpoint(path) as card:
        if "encoder" not in card:
            raise InputError(f"{path} has no text encoder", "give it as --model")
        return read_settings(EncoderSettings, card["encoder"], "the encoder")


def load_encoder(path: Path) -> TunedEncoder:
    with reading_checkpoint(path):
        weights = encoder_weights(path)
        encoder = TunedEncoder(encoder_settings(path), weights["statement"].shape[1])
        encoder.load_state_dict(
            encoder.state_dict() | {key: weights[key] for key in encoder.trained_weights()}
        )
    return encoder
