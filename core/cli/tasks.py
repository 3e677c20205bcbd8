"""Models with a task of their own. The shared commands hand them to the module that the registry names."""

from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.models.registry import TASKS

StateFor = Callable[[object], Path]
"""Gives a run's resumable state file. `train` removes it, and all of the same stem, once the run is over."""
_FOR_CHOICES_ONLY = ("control", "save", "weight", "encoder", "start")


def hand_over(options: Namespace) -> bool:
    """Point the command at the model's own module, if it has one. Such a module reads its own input."""
    module, _, action = options.command.partition(":")
    if any(module == task.module for task in TASKS.values()):
        return True
    task = TASKS.get(getattr(options, "model", "").lower())
    if task is None:
        if getattr(options, "checkpoint", None):
            raise InputError("--checkpoint is not for this model; give its weights as --model FILE")
        return False
    options.model = options.model.lower()
    if unusable := [name for name in _FOR_CHOICES_ONLY if getattr(options, name, None) not in (None, [])]:
        raise InputError(f"--{unusable[0]} does not apply to {options.model}")
    if action == "train":
        return True  # `train` names the output, and then calls the module's own.
    if not hasattr(import_module(f"hopscope.core.{task.module}"), action):
        hint = f"; use `hopscope {task.command}`" if task.command else ""
        raise InputError(f"`{action}` does not apply to {options.model}{hint}")
    options.command = f"{task.module}:{action}"
    return True
