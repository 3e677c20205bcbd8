"""The training loop that every model shares. A killed run resumes from its last saved step.

Under `accelerate launch` the processes share each batch, so their number does not change the recipe.
"""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Generic, TypeVar

import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import broadcast_object_list
from torch import Tensor

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.adapters import trained_weights
from hopscope.core.runtime.batches import sliced
from hopscope.core.runtime.devices import OutOfMemory, enough_memory
from hopscope.core.runtime.files import replacing
from hopscope.core.runtime.kernels import has_bfloat16
from hopscope.core.runtime.progress import track

Item = TypeVar("Item")
SAVE_EVERY_SECONDS = 90


def learning_rate_factor(step: int, steps: int) -> float:
    """Rise over the first 3% of the run, hold, and fall to zero over the last 60%."""
    return min((step + 1) / (0.03 * steps), 1.0, (steps - step) / (0.6 * steps))


def join_processes(device: torch.device) -> Accelerator:
    """Call it before moving a model, so that `cuda` means this process's own GPU."""
    # The first call settles how the processes talk. `Accelerator(cpu=True)` would raise after a run on a GPU.
    PartialState(cpu=device.type == "cpu")
    return Accelerator()


def leave_unless_main(device: torch.device) -> None:
    """Call it after the last `fit`: one process saves and reports."""
    if not join_processes(device).is_main_process:
        raise SystemExit(0)


def fit(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[Sequence[Item]],
    loss_of: Callable[[Sequence[Item]], Tensor],
    state_file: Path,
    title: str,
    mixed_precision: bool = False,
    after_step: Callable[[int], None] = lambda count: None,
) -> None:
    """Take a step for each batch. `loss_of` gives the mean loss of a batch, or of any part of one.

    `after_step` is told how many steps are done, before the state is saved.
    """
    trained = trained_weights(model)
    device = next(iter(trained.values())).device
    accelerator = join_processes(device)
    peaks = [group["lr"] for group in optimizer.param_groups]

    def snapshot(step: int) -> dict[str, Any]:
        weights = {name: tensor.detach().cpu() for name, tensor in trained.items()}
        return {"model": weights, "optimizer": optimizer.state_dict(), "seed": seed, "step": step}

    seed = torch.initial_seed() % 2**31
    (state,) = broadcast_object_list([_saved_state(state_file) or snapshot(0)])
    model.load_state_dict(state["model"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    seed = state["seed"]

    def precision() -> AbstractContextManager[Any]:
        if mixed_precision and accelerator.mixed_precision != "no":
            chosen: AbstractContextManager[Any] = accelerator.autocast()
            return chosen
        return torch.autocast(device.type, torch.bfloat16, enabled=mixed_precision and has_bfloat16(device))

    gradients = _Gradients(accelerator, list(trained.values()), loss_of, precision)
    stepper = accelerator.prepare_optimizer(optimizer, device_placement=False)
    model.train()
    saved_at = time.monotonic()
    for step in track(range(state["step"], len(batches)), title):
        torch.manual_seed(hash((seed, step, accelerator.process_index)))
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * learning_rate_factor(step, len(batches))
        gradients.compute(batches[step])
        accelerator.clip_grad_norm_(trained.values(), 1.0)
        stepper.step()
        after_step(step + 1)
        is_due = time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == len(batches)
        if is_due and accelerator.is_main_process:
            with replacing(state_file) as draft:
                torch.save(snapshot(step + 1), draft)
            saved_at = time.monotonic()
    model.eval()


class _Gradients(Generic[Item]):
    """A batch's gradient, in pieces that fit in memory, summed over the processes.

    The sum is one call after all pieces, so that a process can retry with smaller ones alone.
    """

    def __init__(
        self,
        accelerator: Accelerator,
        parameters: Sequence[Tensor],
        loss_of: Callable[[Sequence[Item]], Tensor],
        precision: Callable[[], AbstractContextManager[Any]],
    ) -> None:
        self.accelerator, self.loss_of, self.precision = accelerator, loss_of, precision
        self.piece_count = 1
        sizes = [parameter.numel() for parameter in parameters]
        self.flat = parameters[0].new_zeros(sum(sizes))
        for parameter, part in zip(parameters, self.flat.split(sizes), strict=True):
            parameter.grad = part.view_as(parameter)

    def compute(self, batch: Sequence[Item]) -> None:
        share = batch[self.accelerator.process_index :: self.accelerator.num_processes]
        while not self._accumulate(share, len(batch)):
            if self.piece_count >= len(share):
                raise InputError(
                    f"one example does not fit in the memory of {self.flat.device}",
                    "choose a smaller model, or --device cpu. The run resumes from its last saved step",
                )
            self.piece_count *= 2
        if self.accelerator.num_processes > 1:
            self.flat.copy_(self.accelerator.reduce(self.flat, "sum"))

    def _accumulate(self, share: Sequence[Item], total: int) -> bool:
        """False if memory ran out."""
        self.flat.zero_()
        size = max(1, math.ceil(len(share) / self.piece_count))
        try:
            for piece in sliced(share, size):
                with enough_memory(self.flat.device):
                    with self.precision():
                        loss = self.loss_of(piece)
                    self.accelerator.backward(loss * (len(piece) / total))
        except OutOfMemory:
            return False
        return True


def _saved_state(path: Path) -> dict[str, Any]:
    """Empty if there is none, or if it is damaged: the run then starts again."""
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except (OSError, EOFError, RuntimeError, UnpicklingError):
        return {}
