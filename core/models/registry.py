"""The models by name. Adding one takes a module and a line here, or a plug-in file."""

import os
import pkgutil
import runpy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hopscope.core.data.hub import FLAN_BASE, FLAN_LARGE, HubModel
from hopscope.core.errors import InputError
from hopscope.core.files import CHECKPOINTS, file_digest, work_folder

if TYPE_CHECKING:
    from hopscope.core.models.base import GraphModel

DEFAULT_MODEL, DEFAULT_TEXT_MODEL, DEFAULT_WEIGHT = "acp", "flan-t5-large", 0.5
BASELINE = "relation-count"
_BUILT_IN = {
    "acp": "hopscope.core.models.acp:ACP",
    "mhgrn": "hopscope.core.models.mhgrn:MHGRN",
    BASELINE: "hopscope.core.models.counts:RelationCount",
}
TEXT_MODELS: dict[str, HubModel | None] = {
    "flan-t5-large": FLAN_LARGE,
    "flan-t5-base": FLAN_BASE,
    "none": None,
}


def plugin_files() -> dict[str, Path]:
    """The files in `HOPSCOPE_PLUGINS`. Each defines a class `Model`, and is named after the file."""
    paths = [Path(part) for part in os.environ.get("HOPSCOPE_PLUGINS", "").split(os.pathsep) if part]
    return {path.stem.replace("_", "-").lower(): path for path in paths}


def architectures() -> list[str]:
    return [*_BUILT_IN, *plugin_files()]


def architecture(name: str) -> type["GraphModel"]:
    if name in _BUILT_IN:
        found: type[GraphModel] = pkgutil.resolve_name(_BUILT_IN[name])
        return found
    if name not in plugin_files():
        raise InputError(f"there is no model {name!r}; choose from {', '.join(architectures())}")
    return _load_plugin(plugin_files()[name], code_version(name))


def code_version(name: str) -> str:
    """Changes when a plug-in's file does, so that its cached scores are not served again."""
    path = plugin_files().get(name)
    if path and not path.is_file():
        raise InputError(f"the plug-in {path} does not exist")
    return file_digest(path) if path else ""


def trained_checkpoint(name: str) -> Path:
    return work_folder() / "checkpoints" / f"{name}.safetensors"


def model_names() -> list[str]:
    """Every graph model that can run: those shipped, plug-ins, and those that the user trained."""
    trained = sorted(path.stem for path in trained_checkpoint("any").parent.glob("*.safetensors"))
    return list(dict.fromkeys([*architectures(), *trained]))


def find_checkpoint(name: str) -> Path | None:
    """The weights for a model's name or path. None for a plug-in that has none."""
    if name.endswith(".safetensors"):
        return Path(name)
    if name in _BUILT_IN:
        return CHECKPOINTS / f"{name}.safetensors"
    if name not in model_names():
        raise InputError(f"there is no model {name!r}; choose from {', '.join(model_names())}")
    return None if name in plugin_files() else trained_checkpoint(name)


@cache
def _load_plugin(path: Path, version: str) -> type["GraphModel"]:
    defined = runpy.run_path(str(path))
    if "Model" not in defined:
        raise InputError(f"the plug-in {path} defines no class named Model")
    model: type[GraphModel] = defined["Model"]
    return model
