"""`train`. A run that is stopped resumes when the same command is given again."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from hopscope.core.cli.options import Command, Result, add_repeated
from hopscope.core.cli.tasks import TASKS, TOOLS
from hopscope.core.contract.errors import InputError
from hopscope.core.models.registry import TEXT_ALONE, architectures, shipped_names, trained_checkpoint
from hopscope.core.runtime.files import cache_folder, checked_name, digest
from hopscope.core.systems.catalog import SPECS


def _train_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help=f"{', '.join([*SPECS, *TOOLS])}, a plug-in, or text (with --recipe joint)",
    )
    parser.add_argument(
        "--recipe",
        choices=["frozen", "joint"],
        default="frozen",
        help="frozen (default) trains the graph model alone; joint fine-tunes --encoder with it",
    )
    parser.add_argument("--encoder", metavar="NAME", help="any Hugging Face encoder, or its folder")
    add_repeated(parser, "--start", "FILE_OR_NAME", "a checkpoint to start from")
    parser.add_argument("--name", help="use it later as --model NAME (default: MODEL-local)")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write the weights here instead")
    parser.add_argument("--overwrite", action="store_true", help="replace existing weights")
    add_repeated(parser, "--set", "KEY=VALUE", "change a setting")


def train(options: Namespace) -> Result:
    kind, changes = options.model.lower(), dict(map(_setting, options.set))
    if kind not in (known := [*architectures(), TEXT_ALONE, *TASKS]):
        raise InputError(f"there is no model {options.model!r} to train; choose from {', '.join(known)}")
    is_joint = options.recipe == "joint"
    if not is_joint and (kind == TEXT_ALONE or options.encoder or options.start):
        raise InputError(f"`train {TEXT_ALONE}`, --encoder and --start need --recipe joint")
    name = checked_name(options.name or f"{kind}-local")
    if name.lower() in shipped_names():
        raise InputError(f"{name!r} is a built-in model's name; choose another")
    output = options.output or trained_checkpoint(name, TASKS[kind].weights if kind in TASKS else "")
    if output.suffix != ".safetensors":
        raise InputError(f"{output} must end in .safetensors")
    if output.exists() and not options.overwrite:
        raise InputError(f"{output} exists; give another --name, or --overwrite")
    states: list[Path] = []

    def state_for(run: object) -> Path:
        states.append(cache_folder() / "training" / f"{digest(run)}.pt")
        return states[-1]

    from hopscope.core.cli import train_choices
    from hopscope.core.runtime.devices import choose_device, enough_memory

    module = TASKS[kind].module() if kind in TASKS and not is_joint else train_choices
    with enough_memory(choose_device(options.device)):
        result: Result = module.train(options, changes, output, state_for)
    for state in states:
        for stage in state.parent.glob(f"{state.stem}.*"):
            stage.unlink()
    return result


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"{text!r} is not a setting; write it as KEY=VALUE")
    try:
        return key.replace("-", "_"), json.loads(value.lower())
    except ValueError:
        return key.replace("-", "_"), value


COMMANDS = (Command("train", train, _train_options),)
