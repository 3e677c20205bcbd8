"""The models by name. Adding one takes a module and a line here, or a plug-in file."""

import os
import pkgutil
import runpy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.files import CHECKPOINTS, file_digest, file_stamp, work_folder
from hopscope.core.runtime.hub import FLAN_BASE, FLAN_LARGE, HubModel

if TYPE_CHECKING:
    from hopscope.core.models.base import GraphModel

DEFAULT_MODEL, DEFAULT_TEXT_MODEL, DEFAULT_WEIGHT = "acp", "flan-t5-large", 0.5
BASELINE = "relation-count"


class Answerer(NamedTuple):
    """Answers multiple-choice questions."""

    title: str
    graph_model: str
    """Its class, in `core/models`."""


class Task(NamedTuple):
    """Does a task of its own."""

    title: str
    module: str
    """In `core/cli`. It has the model's `train`, and may have `evaluate` and `faithfulness`."""
    folder: str
    command: str = ""


MODELS: dict[str, Answerer | Task] = {
    "acp": Answerer("ACP", "acp.network:ACP"),
    "mhgrn": Answerer("MHGRN", "mhgrn.network:MHGRN"),
    "evidence": Answerer("Evidence Graph", "evidence.network:EvidenceGraph"),
    BASELINE: Answerer("Relation count", "relation_count.network:RelationCount"),
    "srlgrn": Task("SRLGRN", "systems.srlgrn.command", "reading", "read"),
    "srlgrn-no-graph": Task("SRLGRN without its graph", "systems.srlgrn.command", "reading", "read"),
    "rnnlogic": Task("RNNLogic", "systems.rnnlogic.command", "rules", "rules"),
    "comet": Task("COMET", "systems.comet.command", "completing", "complete"),
    "prover": Task("PRover", "systems.prover.command", "proving", "prove"),
    "parser": Task("The AMR parser", "cli.parse", "parsing", "parse"),
    "roles": Task("The role tagger", "cli.roles", "roles"),
}
TASKS = {name: entry for name, entry in MODELS.items() if isinstance(entry, Task)}
_BUILT_IN = {name: entry for name, entry in MODELS.items() if isinstance(entry, Answerer)}
JOINABLE, TEXT_ALONE = ("acp", "mhgrn"), "text"
"""What the joint recipe trains."""
TEXT_MODELS: dict[str, HubModel | None] = {
    "flan-t5-large": FLAN_LARGE,
    "flan-t5-base": FLAN_BASE,
    "none": None,
}


def plugin_files() -> dict[str, Path]:
    """The files in `HOPSCOPE_PLUGINS`. Each defines a class `Model`, and is named after the file."""
    paths = [Path(part) for part in os.environ.get("HOPSCOPE_PLUGINS", "").split(os.pathsep) if part]
    return {path.stem.replace("_", "-").lower(): path for path in paths}


def model_title(name: str) -> str:
    """A user's own model goes by its name."""
    kind = name.removesuffix("-roberta")
    if kind != name and kind in JOINABLE:
        return f"{MODELS[kind].title} + RoBERTa"
    return MODELS[name].title if name in _BUILT_IN else name


def architectures() -> list[str]:
    return [*_BUILT_IN, *plugin_files()]


def architecture(name: str) -> type["GraphModel"]:
    if name in _BUILT_IN:
        found: type[GraphModel] = pkgutil.resolve_name(f"hopscope.core.systems.{_BUILT_IN[name].graph_model}")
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


def trained_checkpoint(name: str, kind: str = "") -> Path:
    """Each task has a folder of its own, so that its weights are not offered for multiple choice."""
    folder = TASKS[kind].folder if kind in TASKS else ""
    return work_folder() / "checkpoints" / folder / f"{name}.safetensors"


@cache
def _parts(path: Path, stamp: str) -> tuple[bool, bool]:
    """Whether a checkpoint has a graph model, and an encoder. A damaged one is listed, and says so in use."""
    try:
        card = read_card(path)
    except InputError:
        return True, False
    return card.get("architecture") != TEXT_ALONE, "encoder" in card


def has_encoder(path: Path | None) -> bool:
    return path is not None and path.is_file() and _parts(path, file_stamp(path))[1]


def shipped_variants() -> list[Path]:
    """Built-in models that were trained by the joint recipe."""
    return sorted((CHECKPOINTS / "variants").glob("*.safetensors"))


def _named_checkpoints() -> dict[str, Path]:
    """The shipped variants, then what the user trained."""
    trained = sorted(trained_checkpoint("any").parent.glob("*.safetensors"))
    return {path.stem: path for path in shipped_variants() + trained}


def shipped_names() -> list[str]:
    return [*architectures(), *TEXT_MODELS, *(path.stem for path in shipped_variants())]


def model_names() -> list[str]:
    """Every graph model that can run: those shipped, plug-ins, and those that the user trained."""
    named = [name for name, path in _named_checkpoints().items() if _parts(path, file_stamp(path))[0]]
    return list(dict.fromkeys([*architectures(), *named]))


def text_model_names(model: str = "") -> list[str]:
    """The text models to offer beside a graph model, its default first. A joint model's own leads."""
    alone = [name for name, path in _named_checkpoints().items() if not _parts(path, file_stamp(path))[0]]
    is_joint = (model.endswith(".safetensors") or model in model_names()) and has_encoder(
        find_checkpoint(model)
    )
    frozen = [name for name, source in TEXT_MODELS.items() if source]
    return [*[model] * is_joint, *frozen, *alone, "none"]


def joint_models() -> list[str]:
    return [model for model in model_names() if text_model_names(model)[0] == model]


def find_weights(name: str) -> Path:
    """The checkpoint of a graph model or of an encoder, by its name or path."""
    path = _named_checkpoints().get(name) if name not in _BUILT_IN else None
    if path := path or find_checkpoint(name):
        return path
    raise InputError(f"the plug-in {name} has no weights")


def find_checkpoint(name: str) -> Path | None:
    """The weights for a model's name or path. None for a plug-in that has none."""
    if name.endswith(".safetensors"):
        return Path(name)
    if name in _BUILT_IN:
        return CHECKPOINTS / f"{name}.safetensors"
    if name in plugin_files():
        return None
    if name not in _named_checkpoints():
        raise InputError(f"there is no model {name!r}; choose from {', '.join(model_names())}")
    return _named_checkpoints()[name]


@cache
def _load_plugin(path: Path, version: str) -> type["GraphModel"]:
    defined = runpy.run_path(str(path))
    if "Model" not in defined:
        raise InputError(f"the plug-in {path} defines no class named Model")
    model: type[GraphModel] = defined["Model"]
    return model
