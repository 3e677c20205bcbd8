"""Run every shipped model, and a few steps of every training, on a GPU and on the CPU, and compare them.

It needs no network and no data, and leaves nothing behind. Hub models that are absent get random stand-ins.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from gpu_tasks import Numbers, Place, Task, repeat_sums, shipped, trainings
from stand_ins import FITTED, SMALL, standing_in

from hopscope.core import InputError
from hopscope.core.runtime.devices import choose_device
from hopscope.core.runtime.kernels import has_bfloat16

# Sentence vectors are kept in float16, so even float32 results differ in the fourth digit.
FLOAT32_TOLERANCE, BFLOAT16_TOLERANCE = 2e-3, 5e-2
CPU = torch.device("cpu")
ROW = "{:<35}{:>9}{:>9}{:>12}  {:<9}{}"


@dataclass
class Outcome:
    numbers: Numbers = field(default_factory=list)
    seconds: float = 0
    devices: set[str] = field(default_factory=set)
    """Those that some network ran on."""
    stand_ins: set[str] = field(default_factory=set)


class Bench:
    def __init__(self, folder: Path, is_small: bool = False) -> None:
        """With `is_small`, tiny models replace every hub model. Most shipped weights do not fit those."""
        self.folder, self.is_small = folder, is_small

    def run(self, task: Task, device: torch.device) -> Outcome:
        outcome, logits = Outcome(), []

        def stand_in(name: str) -> Path:
            outcome.stand_ins.add(name)
            if not (folder := self.folder / name).exists():
                began = time.perf_counter()
                SMALL[name](folder, **({} if self.is_small else FITTED.get(name, {})))
                outcome.seconds -= time.perf_counter() - began
            return folder

        def watch(module: torch.nn.Module, inputs: Any, output: Any) -> None:
            if isinstance(output, torch.Tensor):
                outcome.devices.add(output.device.type)
            # A stand-in writes nonsense, which says little; its first logits say more.
            elif hasattr(output, "logits") and not logits:
                logits.extend(output.logits.flatten().tolist())

        with (
            tempfile.TemporaryDirectory(dir=self.folder) as home,
            patch.dict(os.environ, HOPSCOPE_HOME=home),
            standing_in(stand_in, always=self.is_small),
            torch.nn.modules.module.register_module_forward_hook(watch),
        ):
            began = time.perf_counter()
            outcome.numbers = task.run(Place(str(device), Path(home))) + logits
            outcome.seconds += time.perf_counter() - began
        return outcome

    def compare(self, task: Task, device: torch.device) -> bool:
        """Print the task's row, and tell whether the device agrees with the CPU."""
        try:
            expected, found = self.run(task, CPU), self.run(task, device)
        except Exception:
            print(ROW.format(task.name, "", "", "", "FAILED", "").rstrip(), flush=True)
            traceback.print_exc()
            return False
        is_mixed = task.is_mixed and (has_bfloat16(device) or has_bfloat16(CPU))
        gap = difference(found.numbers, expected.numbers)
        if device.type not in found.devices and task.run is not repeat_sums:
            verdict = "NOT RUN"
        else:
            verdict = "ok" if gap <= (BFLOAT16_TOLERANCE if is_mixed else FLOAT32_TOLERANCE) else "DIFFERS"
        times = (f"{outcome.seconds:.1f} s" for outcome in (found, expected))
        stand_ins = ", ".join(sorted(found.stand_ins))
        print(ROW.format(task.name, *times, f"{gap:.0e}", verdict, stand_ins).rstrip(), flush=True)
        return verdict == "ok"


def difference(found: Numbers, expected: Numbers) -> float:
    """The largest: absolute for small numbers, and relative for those over 1."""
    if not found or len(found) != len(expected):
        return np.inf
    return float(np.max(np.abs(np.subtract(found, expected)) / np.maximum(np.abs(expected), 1)))


def check(tasks: Iterable[Task], device: torch.device) -> int:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"torch {torch.__version__} on {name}, {'with' if has_bfloat16(device) else 'without'} bfloat16.")
    print("Times include loading the models, and the CPU's also what is first imported.\n")
    print(ROW.format("", str(device), "cpu", "difference", "", "random stand-ins"), flush=True)
    with tempfile.TemporaryDirectory(prefix="hopscope-gpu-check-") as folder:
        bench = Bench(Path(folder))
        failed = [task.name for task in tasks if not bench.compare(task, device)]
    print(f"\nFailed: {'; '.join(failed)}." if failed else f"\nAll agree on {device} and the CPU.")
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="cuda, cuda:N or mps; cpu compares the CPU with itself")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the rows whose names hold this")
    options = parser.parse_args(arguments)
    try:
        device = choose_device(options.device)
    except InputError as error:
        parser.error(str(error))
    if device == CPU and not options.device:
        parser.error(f"torch {torch.__version__} finds no GPU, so nothing was checked")
    if not (tasks := [task for task in (*shipped(), *trainings()) if options.only in task.name]):
        parser.error(f"no row's name holds {options.only!r}")
    return check(tasks, device)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
