"""`train`, for the multiple-choice models and the text encoder."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hopscope.core.cli.options import Result, StateFor
from hopscope.core.cli.terminal import open_workspace
from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.splits import training_split
from hopscope.core.models.base import Settings
from hopscope.core.models.checkpoints import new_model, save_model
from hopscope.core.models.joint.recipe import set_up
from hopscope.core.models.joint.train import train_jointly
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.registry import BASELINE, TEXT_ALONE, plugin_version, resolve
from hopscope.core.models.tools import Tools
from hopscope.core.models.train import read_examples, train_model
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.fit import join_processes, leave_unless_main


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    kind, is_joint = options.model.lower(), options.recipe == "joint"
    if not is_joint:
        new_model(kind, changes)  # A mistyped setting is refused before any data is read.
    workspace = open_workspace(options)
    join_processes(workspace.tools.device)
    training, tuning = training_split(workspace.data)
    torch.manual_seed(_seed(changes))
    changes = {"schema": asdict(workspace.tools.store().schema)} | changes
    if is_joint:
        settings = _train_jointly(options, changes, workspace.tools, training, output, state_for)
    else:
        settings = _train_frozen(kind, changes, workspace.tools, training, output, state_for)

    if kind == TEXT_ALONE:
        flag, system = "--text-model", (BASELINE, str(output), 0.0)
    else:
        flag, system = "--model", (str(output), str(output) if is_joint else "none", 1.0)
    estimate = workspace.evaluate(*system[:2], tuning, weight=system[2]).accuracy if tuning else None
    tuned = estimate.value if estimate else None
    figure = "" if tuned is None else f" It gets {tuned:.1%} of the {len(tuning):,} tuning questions."
    return Result(
        f"Trained on {len(training):,} questions.{figure} Use it with {flag} {options.output or output.stem}",
        {
            "output": str(output),
            "n": len(training),
            "tuning_accuracy": tuned,
            "settings": asdict(settings) | {"schema": settings.schema.title},
        },
    )


def _seed(changes: dict[str, Any]) -> int:
    seed = changes.get("seed", Settings.seed)
    if not isinstance(seed, int) or not 0 <= seed < 2**31:
        raise InputError("the seed must be a whole number from 0 to 2,147,483,647")
    return seed


def _train_frozen(
    kind: str,
    changes: dict[str, Any],
    tools: Tools,
    questions: Sequence[Question],
    output: Path,
    state_for: StateFor,
) -> Settings:
    model = new_model(kind, changes)
    reasoner = NetworkReasoner(model, plugin_version(kind), tools)
    state = state_for([kind, asdict(model.settings), reasoner.version, _content(questions)])
    train_model(model, read_examples(reasoner, questions), state)
    leave_unless_main(tools.device)
    save_model(model, kind, output)
    return model.settings


def _train_jointly(
    options: Namespace,
    changes: dict[str, Any],
    tools: Tools,
    questions: Sequence[Question],
    output: Path,
    state_for: StateFor,
) -> Settings:
    kind, starts = options.model.lower(), list(map(_weights, options.start))
    encoder, model, settings = set_up(kind, options.encoder, changes, starts)
    reasoner = NetworkReasoner(model, plugin_version(kind), tools) if model else None
    run = kind, asdict(settings), asdict(encoder.settings), reasoner.version if reasoner else None
    state = state_for([*run, [file_digest(path) for path in starts], _content(questions)])
    variants = [variant for variant, _ in read_examples(reasoner, questions)] if reasoner else []
    train_jointly(encoder.to(tools.device), model, settings, questions, variants, state)
    leave_unless_main(tools.device)
    save_model(model, kind, output, encoder)
    return settings


def _content(questions: Sequence[Question]) -> list[object]:
    return [(question.model_input, question.answer) for question in questions]


def _weights(name: str) -> Path:
    if path := resolve(name).checkpoint:
        return path
    raise InputError(f"the plug-in {name} has no weights")
