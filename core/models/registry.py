"""Multiple-choice models by name: built in, plugged in, shipped as variants, or trained by the user.

>>> name = resolve("MHGRN")
>>> name.title, name.checkpoint.name, name.has_encoder
('MHGRN', 'mhgrn.safetensors', False)
"""

import os
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.files import CHECKPOINTS, file_digest, file_stamp, work_folder
from hopscope.core.runtime.hub import FLAN_BASE, FLAN_LARGE, HubModel
from hopscope.core.systems import catalog

DEFAULT_MODEL, DEFAULT_TEXT_MODEL, DEFAULT_WEIGHT = "acp", "flan-t5-large", 0.5
BASELINE = "relation-count"
TEXT_ALONE = "text"
"""The architecture of a checkpoint that holds an encoder and no graph model."""
TEXT_MODELS: dict[str, HubModel | None] = {
    "flan-t5-large": FLAN_LARGE,
    "flan-t5-base": FLAN_BASE,
    "none": None,
}
_BUILT_IN = {name: spec for name, spec in catalog.SPECS.items() if spec.model}


@dataclass(frozen=True)
class ModelName:
    """What a name stands for. It differs from an earlier one of the same name if the file has changed."""

    name: str
    architecture: str
    checkpoint: Path | None = None
    """None for a plug-in that has not been trained."""
    has_encoder: bool = False
    stamp: str = ""

    @property
    def has_graph(self) -> bool:
        return self.architecture != TEXT_ALONE

    @property
    def title(self) -> str:
        """A user's own model goes by its name."""
        if self.name in _BUILT_IN:
            return _BUILT_IN[self.name].title
        if self.architecture in _BUILT_IN and self.name == f"{self.architecture}-roberta":
            return f"{_BUILT_IN[self.architecture].title} (joint RoBERTa)"
        return Path(self.name).name.removesuffix(".safetensors")


def resolve(given: str, noun: str = "model") -> ModelName:
    """From a name or a checkpoint's path. A name that is not the user's own may be in any letter case."""
    if given.endswith(".safetensors"):
        read_card(Path(given))
        return _described(given, Path(given), file_stamp(Path(given)))
    known = known_models()
    if given in known or given.lower() in shipped_names() & known.keys():
        return known.get(given) or known[given.lower()]
    names = model_names() if noun == "model" else text_model_names()
    raise InputError(f"there is no {noun} {given!r}; choose from {', '.join(names)}")


def known_models() -> dict[str, ModelName]:
    trained = sorted(trained_checkpoint("any").parent.glob("*.safetensors"))
    built_in = {name: ModelName(name, name, CHECKPOINTS / f"{name}.safetensors") for name in _BUILT_IN}
    plugged = {name: ModelName(name, name) for name in _plugin_files() if name not in built_in}
    files = {path.stem: path for path in shipped_variants() + trained if path.stem not in built_in | plugged}
    return (
        built_in | plugged | {name: _described(name, path, file_stamp(path)) for name, path in files.items()}
    )


@cache
def _described(name: str, path: Path, stamp: str) -> ModelName:
    try:
        card = read_card(path)
    except InputError:
        card = {}  # A damaged file is listed, and says so when it is used.
    return ModelName(name, card.get("architecture", ""), path, "encoder" in card, stamp)


def model_title(name: str) -> str:
    """A saved run goes by its name."""
    found = known_models().get(name)
    return found.title if found else name


def model_names() -> list[str]:
    return [name for name, model in known_models().items() if model.has_graph]


def joint_models() -> list[str]:
    return [name for name, model in known_models().items() if model.has_graph and model.has_encoder]


def text_model_names(model: str = "") -> list[str]:
    """The text models to offer beside a graph model, its default first. A joint model's own leads."""
    own = [model] if model in joint_models() else []
    frozen = [name for name, source in TEXT_MODELS.items() if source]
    return [*own, *frozen, *(name for name, found in known_models().items() if not found.has_graph), "none"]


def shipped_variants() -> list[Path]:
    """Built-in models that were trained by the joint recipe."""
    return sorted((CHECKPOINTS / "variants").glob("*.safetensors"))


def shipped_names() -> set[str]:
    return {*architectures(), *TEXT_MODELS, *(path.stem for path in shipped_variants())}


def trained_checkpoint(name: str, folder: str = "") -> Path:
    """Each other task has a folder, so that its weights are not offered for multiple choice."""
    return work_folder() / "checkpoints" / folder / f"{name}.safetensors"


def architectures() -> list[str]:
    return [*_BUILT_IN, *_plugin_files()]


def architecture(name: str) -> Any:
    """A subclass of `GraphModel` or of `Reasoner`."""
    if name in _BUILT_IN:
        return catalog.find(name, _BUILT_IN[name].model)
    if name not in _plugin_files():
        raise InputError(f"there is no model {name!r}; choose from {', '.join(architectures())}")
    return _load_plugin(_plugin_files()[name], plugin_version(name))


def plugin_version(name: str) -> str:
    """Changes when a plug-in's file does, so that its cached scores are not served again."""
    path = _plugin_files().get(name)
    if path and not path.is_file():
        raise InputError(f"the plug-in {path} does not exist")
    return file_digest(path) if path else ""


def _plugin_files() -> dict[str, Path]:
    """The files in `HOPSCOPE_PLUGINS`. Each defines a class `Model`, and is named after the file."""
    paths = [Path(part) for part in os.environ.get("HOPSCOPE_PLUGINS", "").split(os.pathsep) if part]
    return {path.stem.replace("_", "-").lower(): path for path in paths}


@cache
def _load_plugin(path: Path, version: str) -> Any:
    defined = runpy.run_path(str(path))
    if "Model" not in defined:
        raise InputError(f"the plug-in {path} defines no class named Model")
    return defined["Model"]
