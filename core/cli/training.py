"""`train`. A run that is stopped resumes when the same command is given again."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hopscope.core.cli.terminal import Result, open_workspace
from hopscope.core.errors import InputError
from hopscope.core.files import cache_folder, checked_name, digest, work_folder
from hopscope.core.models.checkpoints import new_model, save_model
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.models.registry import architectures, code_version, trained_checkpoint
from hopscope.core.models.training import accuracy, in_house_split, read_examples, train_model


def train(options: Namespace) -> Result:
    kind, changes = options.model.lower(), dict(map(_setting, options.set))
    if kind not in (known := [*architectures(), "parser"]):
        raise InputError(f"there is no model {options.model!r} to train; choose from {', '.join(known)}")
    name = checked_name(options.name or f"{kind}-local")
    if name.lower() in architectures():
        raise InputError(f"{name!r} is a built-in model's name; choose another")
    default = (
        work_folder() / "parsers" / f"{name}.safetensors" if kind == "parser" else trained_checkpoint(name)
    )
    output = options.output or default
    if output.suffix != ".safetensors":
        raise InputError(f"{output} must end in .safetensors")
    if output.exists() and not options.overwrite:
        raise InputError(f"{output} exists; give another --name, or --overwrite")
    if kind == "parser":
        return _train_parser(options, changes, output)

    torch.manual_seed(new_model(kind, changes).settings.seed)
    model, workspace = new_model(kind, changes), open_workspace(options)
    training, tuning = in_house_split(workspace.data)
    reasoner = Reasoner(model, code_version(kind), workspace.tools)
    run = kind, asdict(model.settings), reasoner.version, [(q.model_input, q.answer) for q in training]
    train_model(model, read_examples(reasoner, training), state := _state_file(run))
    save_model(model, kind, output)
    state.unlink()
    tuned = accuracy(reasoner, read_examples(reasoner, tuning)) if tuning else None
    figure = "" if tuned is None else f" It gets {tuned:.1%} of the {len(tuning):,} tuning questions."
    text = f"Trained on {len(training):,} questions.{figure} Use it with --model {options.output or name}"
    return Result(
        text,
        {
            "output": str(output),
            "n": len(training),
            "tuning_accuracy": tuned,
            "settings": asdict(model.settings),
        },
    )


def _train_parser(options: Namespace, changes: dict[str, Any], output: Path) -> Result:
    from hopscope.core.amr.training import STEPS, train_parser

    steps = changes.pop("steps", STEPS)
    if changes or not isinstance(steps, int) or steps < 1:
        raise InputError("the parser's one setting is steps, a positive whole number")
    workspace = open_workspace(options)
    state = _state_file(["parser", steps, str(workspace.data.path)])
    train_parser(workspace.data.path, output, state, workspace.tools.device, steps)
    state.unlink()
    return Result(f"Trained the parser. Use it with --parser {output}", {"output": str(output)})


def _state_file(run: object) -> Path:
    return cache_folder() / "training" / f"{digest(run)}.pt"


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"{text!r} is not a setting; write it as KEY=VALUE")
    try:
        return key.replace("-", "_"), json.loads(value.lower())
    except ValueError:
        return key.replace("-", "_"), value
