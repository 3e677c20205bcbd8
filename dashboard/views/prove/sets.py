"""The theories that the Prove page can browse."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hopscope.core.data.public import find_fetched
from hopscope.core.runtime.public import file_stamp
from hopscope.core.systems.prover.public import TUNING, Problem, read_problems, sample_problems
from hopscope.dashboard.state.session import workspace

_SPLITS = {
    "depth-5": ("Depth 5", TUNING),
    "birds-electricity": ("Birds-Electricity", "birds-electricity/test"),
    "natlang": ("NatLang", "NatLang/dev"),
}


def _find(name: str) -> Path | None:
    return find_fetched(workspace().data, f"ruletaker/{_SPLITS[name][1]}.jsonl") if name in _SPLITS else None


def theory_sets() -> dict[str, str]:
    return {"sample": "Sample"} | {name: title for name, (title, _) in _SPLITS.items() if _find(name)}


def theories_of(name: str) -> dict[str, Problem]:
    """The shipped model was trained on none of them."""
    path = _find(name)
    return _read(path, file_stamp(path) if path else "")


@lru_cache(maxsize=4)
def _read(path: Path | None, stamp: str) -> dict[str, Problem]:
    """A theory opens on its first statement, and RuleTaker's first merely repeats a fact."""
    return {
        problem.id: replace(problem, queries=tuple(sorted(problem.queries, key=lambda query: -query.depth)))
        for problem in (read_problems(path) if path else sample_problems())
    }
