"""Where models run."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import clear_frames

import torch

from hopscope.core.contract.errors import HopscopeError, InputError

# cuDNN would run float32 LSTMs with 10-bit fractions, and their answers would differ from the CPU's.
torch.backends.cudnn.allow_tf32 = False

# Only CUDA raises `torch.OutOfMemoryError` for a tensor. MPS, the CPU and CUDA's libraries say it in words.
_SIGNS_OF_NO_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "_ALLOC_FAILED")


class OutOfMemory(HopscopeError):
    def __init__(self, device: torch.device) -> None:
        super().__init__(
            f"{device} ran out of memory; close other programs that use it, or choose a smaller model",
            advice="" if device.type == "cpu" else "--device cpu uses the computer's main memory",
        )


@contextmanager
def enough_memory(device: torch.device) -> Iterator[None]:
    """Raise `OutOfMemory` in place of whichever error the device has for it."""
    try:
        yield
    except RuntimeError as error:
        if isinstance(error, torch.OutOfMemoryError) or any(s in str(error) for s in _SIGNS_OF_NO_MEMORY):
            # The failed call's frames hold its tensors, which would leave no room for the next call.
            clear_frames(error.__traceback__)
            raise OutOfMemory(device) from None
        raise


def choose_device(name: str | None = None) -> torch.device:
    """The device named, else CUDA, else MPS, else the CPU."""
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    available = [kind for kind, count in counts.items() if count]
    kind, _, index = (name or available[0]).lower().partition(":")
    if kind not in available or (index and not (index.isdigit() and int(index) < counts[kind])):
        raise InputError(f"the device {name!r} is not available; this machine has {', '.join(available)}")
    return torch.device(kind, int(index)) if index else torch.device(kind)
