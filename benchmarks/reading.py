"""The figures of SRLGRN in docs/results.md: `python benchmarks/reading.py DATA [accuracy|speed]`."""

import os
import sys
import tempfile
from functools import partial

import numpy as np
from timing import row, spread, timed

from hopscope.core import Workspace
from hopscope.core.measures.statistics import mean_estimate
from hopscope.core.systems.srlgrn.data import split_dev

TIMED_QUESTIONS = 20


def accuracy(workspace: Workspace) -> None:
    problems = split_dev(workspace.data)[0]
    runs = [workspace.reader(name).evaluate(problems) for name in ("srlgrn", "srlgrn-no-graph")]
    for name in runs[0].means:
        ours, ablated = (np.array([scores[name] for scores in run.scores.values()]) for run in runs)
        cells = (mean_estimate(100 * values) for values in (ours, ablated, ours - ablated))
        row(name, " | ".join("{:.1f} ({:.1f} to {:.1f})".format(*cell) for cell in cells))


def speed(workspace: Workspace) -> None:
    """With an empty cache, once the models are loaded."""
    with tempfile.TemporaryDirectory() as home:
        first, *problems = split_dev(workspace.data)[0][: TIMED_QUESTIONS + 1]
        os.environ["HOPSCOPE_HOME"] = home
        system = workspace.reader()
        row("Load the models and answer", f"{timed(partial(system.answer, first)):.1f} s")
        for work, run in (("Answer", system.answer), ("Then every sentence's effect", system.explain)):
            row(work, spread([1000 * timed(partial(run, problem)) for problem in problems]))


if __name__ == "__main__":
    for part in sys.argv[2:] or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[part](Workspace(sys.argv[1]))
