"""The questions that the Read page can browse."""

from functools import lru_cache

from hopscope.core.data.public import DataFolder, find_fetched
from hopscope.core.runtime.public import file_stamp
from hopscope.core.systems.srlgrn.public import DEV, SAMPLE_FILE, Problem, read_problems, split_dev
from hopscope.dashboard.state.session import workspace


def problem_sets() -> dict[str, str]:
    return {"sample": "Sample"} | (
        {"hotpotqa": "HotpotQA"} if find_fetched(workspace().data, DEV.path) else {}
    )


def problems_of(name: str) -> dict[str, Problem]:
    """Of HotpotQA, only the questions kept for testing."""
    data = workspace().data
    path = find_fetched(data, DEV.path) if name == "hotpotqa" else None
    return _read(data, file_stamp(path)) if path else _read(None, "")


@lru_cache(maxsize=2)
def _read(data: DataFolder | None, stamp: str) -> dict[str, Problem]:
    return {problem.id: problem for problem in (split_dev(data)[0] if data else read_problems(SAMPLE_FILE))}
