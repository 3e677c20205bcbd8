"""The training loop that every model shares. A killed run resumes from its last saved step."""

import time
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from hopscope.core.files import replacing
from hopscope.core.progress import track

SAVE_EVERY_SECONDS = 90


def learning_rate_factor(step: int, steps: int) -> float:
    """Rise over the first 3% of the run, hold, and fall to zero over the last 60%."""
    return min((step + 1) / (0.03 * steps), 1.0, (steps - step) / (0.6 * steps))


def _saved_state(path: Path) -> dict[str, Any]:
    """Empty if there is none, or if it is damaged: the run then starts again."""
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except (OSError, EOFError, RuntimeError, UnpicklingError):
        return {}


def fit(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_at: Callable[[int], torch.Tensor],
    steps: int,
    state_file: Path,
    title: str,
) -> None:
    """Minimise `loss_at(step)`. It must pick its batch from the step alone, so that resuming is exact."""
    peaks = [group["lr"] for group in optimizer.param_groups]
    start = 0
    if state := _saved_state(state_file):
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        start = state["step"]
    model.train()
    saved_at = time.monotonic()
    for step in track(range(start, steps), title):
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * learning_rate_factor(step, steps)
        loss_at(step).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == steps:
            state = {
                "model": model.state_dict(),
                "optimizer": optimizer.state_dict(),
                "random": torch.get_rng_state(),
                "step": step + 1,
            }
            with replacing(state_file) as draft:
                torch.save(state, draft)
            saved_at = time.monotonic()
    model.eval()
