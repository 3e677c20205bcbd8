"""Save and load models as safetensors, with their architecture and settings inside.

A file holds a graph model, a fine-tuned encoder, or both.
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from torch import Tensor

from hopscope.core.contract.errors import InputError
from hopscope.core.models.base import GraphModel
from hopscope.core.models.joint.encoder import TunedEncoder
from hopscope.core.models.joint.weights import PREFIX
from hopscope.core.models.registry import ModelName, architecture, plugin_version
from hopscope.core.runtime.adapters import trained_weights
from hopscope.core.runtime.cards import read_weights, reading_checkpoint, write_checkpoint
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.runtime.settings import read_settings


def new_model(name: str, changes: dict[str, Any]) -> GraphModel:
    """An untrained model, with these settings changed from its defaults."""
    kind = architecture(name)
    if not issubclass(kind, GraphModel):
        raise InputError(f"{name} has no weights to train")
    model: GraphModel = kind(read_settings(kind.settings_type, changes, name))
    return model


def save_model(model: GraphModel | None, name: str, path: Path, encoder: TunedEncoder | None = None) -> None:
    card: dict[str, Any] = {"architecture": name}
    weights: dict[str, Tensor] = {}
    if model:
        card["settings"] = asdict(model.settings)
        weights |= model.state_dict()
    if encoder:
        card["encoder"] = asdict(encoder.settings)
        precision = Tensor.half if encoder.settings.lora_rank else Tensor.float
        weights |= {PREFIX + key: precision(value) for key, value in trained_weights(encoder).items()}
    write_checkpoint(path, card, weights)


def load_model(name: ModelName) -> tuple[GraphModel, str]:
    """The model, and a version that changes whenever its weights or its plug-in's code do."""
    if name.checkpoint is None:
        return new_model(name.architecture, {}).eval(), plugin_version(name.architecture)
    with reading_checkpoint(name.checkpoint) as card:
        if not name.has_graph:
            raise InputError(f"{name.name} has no graph model", "give it as --text-model")
        model = new_model(card["architecture"], card["settings"])
        model.load_state_dict(graph_weights(name.checkpoint))
    return model.eval(), digest(file_digest(name.checkpoint), plugin_version(name.architecture))


def graph_weights(path: Path) -> dict[str, Tensor]:
    return read_weights(path, lambda key: not key.startswith(PREFIX))
