"""`train`, for the multiple-choice models and the text encoder."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hopscope.core.cli.options import Result, StateFor
from hopscope.core.cli.terminal import open_workspace
from hopscope.core.contract import NO_EDITS
from hopscope.core.contract.errors import InputError
from hopscope.core.data.splits import Split, dev_questions, training_split
from hopscope.core.explain.case import Case
from hopscope.core.knowledge.generator import Generator, Reserved
from hopscope.core.knowledge.mix import Lesson, generated_questions, swapped_questions
from hopscope.core.models.base import Settings
from hopscope.core.models.checkpoints import new_model, save_model
from hopscope.core.models.joint.recipe import set_up
from hopscope.core.models.joint.train import train_jointly
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.registry import BASELINE, TEXT_ALONE, plugin_version, resolve
from hopscope.core.models.tools import Tools
from hopscope.core.models.train import Example, read_examples, train_model
from hopscope.core.runtime.files import file_digest
from hopscope.core.runtime.fit import join_processes, leave_unless_main
from hopscope.core.runtime.progress import batches


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    kind, is_joint = options.model.lower(), options.recipe == "joint"
    if not is_joint:
        # A mistyped setting is refused before any data is read.
        changes = new_model(kind, changes).training_defaults | changes
    workspace = open_workspace(options)
    join_processes(workspace.tools.device)
    training, tuning = split = training_split(workspace.data)
    torch.manual_seed(_seed(changes))
    changes = {"schema": asdict(workspace.tools.store().schema)} | changes
    if is_joint:
        settings, added = _train_jointly(options, changes, workspace.tools, split, output, state_for)
    else:
        settings, added = _train_frozen(kind, changes, workspace.tools, split, output, state_for)

    if kind == TEXT_ALONE:
        flag, system = "--text-model", (BASELINE, str(output), 0.0)
    else:
        flag, system = "--model", (str(output), str(output) if is_joint else "none", 1.0)
    estimate = workspace.evaluate(*system[:2], tuning, weight=system[2]).accuracy if tuning else None
    tuned = estimate.value if estimate else None
    figure = "" if tuned is None else f" It gets {tuned:.1%} of the {len(tuning):,} tuning questions."
    mixed = f" and {added:,} generated or swapped ones" if added else ""
    return Result(
        f"Trained on {len(training):,} questions{mixed}.{figure} "
        f"Use it with {flag} {options.output or output.stem}",
        {
            "output": str(output),
            "n": len(training),
            "added": added,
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
    split: Split,
    output: Path,
    state_for: StateFor,
) -> tuple[Settings, int]:
    model = new_model(kind, changes)
    reasoner = NetworkReasoner(model, plugin_version(kind), tools)
    mix = _mix(model.settings, tools, split, model.reads_amr)
    state = state_for([kind, asdict(model.settings), reasoner.version, _content(split, mix)])
    train_model(model, _examples(reasoner, split, mix), state)
    leave_unless_main(tools.device)
    save_model(model, kind, output)
    return model.settings, len(mix)


def _train_jointly(
    options: Namespace,
    changes: dict[str, Any],
    tools: Tools,
    split: Split,
    output: Path,
    state_for: StateFor,
) -> tuple[Settings, int]:
    kind, starts = options.model.lower(), list(map(_weights, options.start))
    encoder, model, settings = set_up(kind, options.encoder, changes, starts)
    reasoner = NetworkReasoner(model, plugin_version(kind), tools) if model else None
    if settings.generated and not model:
        raise InputError("generated questions turn on added facts, which a text model does not read")
    mix = _mix(settings, tools, split, bool(model and model.reads_amr))
    questions = split[0] + [question for question, _ in mix]
    run = kind, asdict(settings), asdict(encoder.settings), reasoner.version if reasoner else None
    state = state_for([*run, [file_digest(path) for path in starts], _content(split, mix)])
    variants = [variant for variant, _ in _examples(reasoner, split, mix)] if reasoner else []
    train_jointly(encoder.to(tools.device), model, settings, questions, variants, state)
    leave_unless_main(tools.device)
    save_model(model, kind, output, encoder)
    return settings, len(mix)


def _mix(settings: Settings, tools: Tools, split: Split, reads_structure: bool) -> list[Lesson]:
    if not (settings.generated or settings.swapped):
        return []
    training, tuning = split
    reserved = Reserved([*tuning, *dev_questions(tools.data)])
    generator = Generator(tools.store(settings.all_relations), settings.seed, reserved=reserved)
    return [
        *generated_questions(generator, round(settings.generated * len(training)), reads_structure),
        *swapped_questions(generator, training, round(settings.swapped * len(training)), settings.seed),
    ]


def _examples(reasoner: NetworkReasoner, split: Split, mix: Sequence[Lesson]) -> list[Example]:
    """A generated question's facts go in as a user's edits do."""
    return read_examples(reasoner, split[0]) + [
        (case.variant, case.question.labels.index(str(case.question.answer)))
        for batch in batches(mix, 512, "Building the added questions' graphs")
        for case in Case.open_many(reasoner, *zip(*batch, strict=True))
    ]


def _content(split: Split, mix: Sequence[Lesson]) -> list[object]:
    lessons = [*((question, NO_EDITS) for question in split[0]), *mix]
    return [(question.model_input, question.answer, edits.add) for question, edits in lessons]


def _weights(name: str) -> Path:
    if path := resolve(name).checkpoint:
        return path
    raise InputError(f"the plug-in {name} has no weights")
