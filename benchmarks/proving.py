"""The figures of PRover in docs/results.md: `python benchmarks/proving.py DATA [accuracy|checker|speed]`."""

import sys
from collections import Counter
from dataclasses import replace
from functools import partial

from timing import row, spread, timed

from hopscope.core import Workspace
from hopscope.core.systems.prover.checker import Checker
from hopscope.core.systems.prover.data import TESTS, find_split, read_problems
from hopscope.core.systems.prover.evaluate import evaluate_network
from hopscope.core.systems.prover.problems import Problem

TIMED_QUESTIONS = 100


def theories(workspace: Workspace, name: str) -> list[Problem]:
    return read_problems(find_split(workspace.data, f"{name}/test"))


def accuracy(workspace: Workspace) -> None:
    for name in TESTS:
        for depth, figures in evaluate_network(
            workspace.prover().model.network, theories(workspace, name)
        ).items():
            count, *shares = figures.values()
            row(f"{name}, {depth}", " | ".join([f"{count:,}", *(f"{100 * share:.1f}" for share in shares)]))


def checker(workspace: Workspace) -> None:
    """How much it parses, and what it says of the model's proofs."""
    for name in TESTS:
        counts: Counter[str] = Counter()
        for problem in theories(workspace, name):
            for query, found in zip(
                problem.queries, workspace.prover().model.network.predict([problem]), strict=True
            ):
                own = Checker(problem.sentences, query.statement)
                verdicts = {
                    step.verdict for step in own.steps(found.proof, found.answer, found.rules).values()
                }
                kind = "gold" if found.proof in query.proofs else "other"
                counts.update(["all", kind, *["answered"] * (own.answer is not None)])
                counts.update(
                    ["right"] * (own.answer == query.answer) + [f"{kind} invalid"] * ("invalid" in verdicts)
                )
        pairs = [
            ("answered", "all"),
            ("right", "answered"),
            ("gold invalid", "gold"),
            ("other invalid", "other"),
        ]
        row(name, " | ".join(f"{counts[part]:,} of {counts[whole]:,}" for part, whole in pairs))


def speed(workspace: Workspace) -> None:
    """A depth-5 question from each theory, so nothing is shared between them."""
    first, *problems = (
        replace(problem, queries=(next(query for query in problem.queries if query.depth == 5),))
        for problem in theories(workspace, "depth-5")[: TIMED_QUESTIONS + 1]
    )
    system = workspace.prover()
    system.explain(first)
    for work, run in (
        ("Answer and proof", lambda problem: system.model.network.predict([problem])),
        ("With the check and every sentence's effect", system.explain),
    ):
        row(work, spread([1000 * timed(partial(run, problem)) for problem in problems]))


if __name__ == "__main__":
    for part in sys.argv[2:] or ("accuracy", "checker", "speed"):
        {"accuracy": accuracy, "checker": checker, "speed": speed}[part](Workspace(sys.argv[1]))
