"""Where models run."""

import torch

from hopscope.core.contract.errors import InputError


def choose_device(name: str | None = None) -> torch.device:
    """The device named, else CUDA, else MPS, else the CPU."""
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    available = [kind for kind, count in counts.items() if count]
    kind, _, index = (name or available[0]).lower().partition(":")
    if kind not in available or (index and not (index.isdigit() and int(index) < counts[kind])):
        raise InputError(f"the device {name!r} is not available; this machine has {', '.join(available)}")
    return torch.device(kind, int(index)) if index else torch.device(kind)
