"""Save and load graph models as safetensors, with their architecture and settings inside."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from hopscope.core.contract.loading import load
from hopscope.core.errors import InputError
from hopscope.core.files import digest, file_digest, replacing
from hopscope.core.models.base import GraphModel
from hopscope.core.models.registry import architecture, code_version, find_checkpoint

FORMAT = 1


def new_model(name: str, changes: dict[str, Any]) -> GraphModel:
    """An untrained model, with these settings changed from its defaults."""
    kind = architecture(name)
    known = [field.name for field in fields(kind.settings_type)]
    if unknown := set(changes) - set(known):
        raise InputError(f"{name} has no setting {min(unknown)!r}; it has {', '.join(known)}")
    return kind(load(kind.settings_type, json.dumps(changes), "the settings"))


def save_model(model: GraphModel, name: str, path: Path) -> None:
    card = {"format": FORMAT, "architecture": name, "settings": asdict(model.settings)}
    with replacing(path) as draft:
        save_file(
            {key: value.cpu() for key, value in model.state_dict().items()},
            draft,
            {"hopscope": json.dumps(card)},
        )


def load_model(name: str) -> tuple[GraphModel, str]:
    """The model, and a version that changes whenever its weights or its plug-in's code do."""
    path = find_checkpoint(name)
    if path is None:
        return new_model(name, {}).eval(), code_version(name)
    try:
        with safe_open(path, "pt") as file:
            card = json.loads((file.metadata() or {})["hopscope"])
        if card["format"] > FORMAT:
            raise InputError(f"{path} has format {card['format']}; it needs a newer Hopscope")
        model = new_model(card["architecture"], card["settings"])
        model.load_state_dict(load_file(path))
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except (SafetensorError, KeyError, ValueError, RuntimeError):
        raise InputError(f"{path} is damaged, or is not a Hopscope graph model") from None
    return model.eval(), digest(file_digest(path), code_version(card["architecture"]))
