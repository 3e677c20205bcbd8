"""Models with a task of their own. The shared commands hand them to their own module."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import NamedTuple

from hopscope.core.cli import parse, roles
from hopscope.core.contract.errors import InputError
from hopscope.core.systems import catalog

_FOR_CHOICES_ONLY = ("control", "save", "weight", "encoder", "start")


class Task(NamedTuple):
    module: Callable[[], ModuleType]
    """It has the model's `train`, and may have `evaluate` and `faithfulness`."""
    weights: str
    command: str = ""


TOOLS = {"parser": Task(lambda: parse, "parsing", "parse"), "roles": Task(lambda: roles, "roles")}
TASKS = TOOLS | {
    name: Task(partial(catalog.part, system, "command"), spec.weights, spec.command)
    for system, spec in catalog.SPECS.items()
    for name in (system, *spec.variants)
    if spec.command
}


def hand_over(options: Namespace) -> bool:
    """Point the command at the model's own module, if it has one. Such a module reads its own input."""
    if options.command in (task.command for task in TASKS.values() if task.command):
        return True
    task = TASKS.get(getattr(options, "model", "").lower())
    if task is None:
        if getattr(options, "checkpoint", None):
            raise InputError("--checkpoint is not for this model; give its weights as --model FILE")
        return False
    options.model = options.model.lower()
    if unusable := [name for name in _FOR_CHOICES_ONLY if getattr(options, name, None) not in (None, [])]:
        raise InputError(f"--{unusable[0]} does not apply to {options.model}")
    if options.command == "train":
        return True  # `train` names the output, and then calls the module's own.
    if not hasattr(task.module(), options.command):
        hint = f"; use `hopscope {task.command}`" if task.command else ""
        raise InputError(f"`{options.command}` does not apply to {options.model}{hint}")
    options.run = getattr(task.module(), options.command)
    return True
