"""The figures of RNNLogic in docs/results.md: `python benchmarks/rules.py DATA [accuracy|no-em|speed]`."""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from timing import row, spread, timed

from hopscope.core import Workspace
from hopscope.core.systems.rnnlogic.data import CONCEPTNET, FAMILY, NAMED
from hopscope.core.systems.rnnlogic.graph import both_ways
from hopscope.core.systems.rnnlogic.system import RuleSystem

GRAPHS = [name for name in NAMED if name != FAMILY]
TIMED = 60


def figures(system: RuleSystem) -> None:
    result = system.evaluate()
    shares = (f"{result.means[name].value:.1%}" for name in ("hits@1", "hits@10", "reached"))
    cells = f"{result.queries:,}", "{:.3f} ({:.3f} to {:.3f})".format(*result.means["mrr"]), *shares
    row(system.knowledge.title, " | ".join(cells))


def accuracy(workspace: Workspace) -> None:
    for name in GRAPHS:
        figures(workspace.rules(name))


def no_em(workspace: Workspace) -> None:
    """The mined rules, with the same predictor."""
    with tempfile.TemporaryDirectory() as folder:
        for name in GRAPHS:
            knowledge, output = workspace.rules(name).knowledge, Path(folder, f"{name}.safetensors")
            knowledge.train(
                replace(knowledge.settings, rounds=0, steps=1), output, str(workspace.tools.device)
            )
            figures(RuleSystem(knowledge, output))


def speed(workspace: Workspace) -> None:
    draw = np.random.default_rng(0)
    row("Open ConceptNet and its rules", f"{1000 * timed(partial(workspace.rules, CONCEPTNET)):.0f} ms")
    system = workspace.rules(CONCEPTNET)
    facts, person = system.graph.facts, system.graph.entity("person")
    for work, some in {
        "any edge": facts,
        "from person": facts[facts[:, 0] == person],
        "to person": facts[facts[:, 2] == person],
    }.items():
        triples = [system.graph.triple(*fact) for fact in draw.permutation(some)[:TIMED]]
        row(f"Support, {work}", spread([1000 * timed(partial(system.support, triple)) for triple in triples]))
    for name in GRAPHS:
        system = workspace.rules(name)
        asked = draw.permutation(both_ways(system.knowledge.splits.valid))[:TIMED]
        queries = [(system.graph.entities[h], system.graph.relation_name(r)) for h, r, _ in asked]
        times = [1000 * timed(partial(system.explain, *query)) for query in queries]
        row(f"Explain a query, {system.knowledge.title}", spread(times))


if __name__ == "__main__":
    for part in sys.argv[2:] or ("accuracy", "no-em", "speed"):
        {"accuracy": accuracy, "no-em": no_em, "speed": speed}[part](Workspace(sys.argv[1]))
