"""The sample theories. Each file names its statements in comments, so `hopscope prove` reads it as it is."""

import re
from dataclasses import replace

from hopscope.core.data.text_files import read_text
from hopscope.core.runtime.files import ASSETS
from hopscope.core.systems.prover.problems import Problem, Query

FOLDER = ASSETS / "sample" / "theories"


def sample_problems() -> list[Problem]:
    problems = []
    for path in sorted(FOLDER.glob("*.txt")):
        statements = re.findall(r"^# Try: (.*)", text := read_text(path), re.MULTILINE)
        problems.append(
            replace(Problem.ask(text, statements[0]), id=path.stem, queries=tuple(map(Query, statements)))
        )
    return problems
