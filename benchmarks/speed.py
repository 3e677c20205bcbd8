"""Time every interface from an empty cache: `python benchmarks/speed.py DATA [PART ...]`.

It prints one table. The parts are commands, dumps, dashboard, every-question and stages.
"""

import os
import pkgutil
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from timing import command, row, spread


def commands() -> None:
    blowfish, home = "c961578f4c5768b67b843e5d2ce18452", os.environ["HOPSCOPE_HOME"]
    predictions = Path(os.environ["HOPSCOPE_DATA"], "predictions")
    lines = {
        "--help": "",
        "prepare": "",
        "explain": blowfish,
        "evaluate": "",
        "errors": "",
        "export": f"{blowfish} --output {home}/graph.pdf",
        "import": f"{predictions}/kagnet-dev-path-attention.jsonl.bz2 --name kagnet",
    }
    for name, rest in lines.items():
        command(f"`hopscope {name}`", "-m", "hopscope.core.cli", name, *rest.split())


def every_question() -> None:
    """Explain and draw all of dev, which also shows that none fails and that memory stays level."""
    from hopscope.core import Workspace
    from hopscope.core.picture.figure import figure
    from hopscope.core.picture.header import header
    from hopscope.core.picture.scene import Scene
    from hopscope.core.picture.view import View
    from hopscope.core.sharing.steps import first_view

    lab = Workspace()
    for model in ("acp", "mhgrn", "relation-count"):
        times, memory = [], []
        for number, question in enumerate(lab.dev):
            start, explanation = time.perf_counter(), lab.explain(question, model)
            view = first_view(lab, question, View(explanation.stages[number % len(explanation.stages)]))
            assert header(explanation, view) and figure(Scene(explanation, view), {}, editable=True)
            times.append((time.perf_counter() - start) * 1000)
            memory.append(psutil.Process().memory_info().rss / 1e9)
        figures = (
            f"{spread(times)}, worst {max(times):,.0f} ms; "
            f"{memory[200]:.2f} GB after 200, {memory[-1]:.2f} GB after all"
        )
        row(f"Explaining and drawing each dev question in Python, {model}", figures)


if __name__ == "__main__":
    # Imported only when wanted: a child's peak memory counts what this process holds when it starts.
    parts = {
        "commands": "__main__:commands",
        "dumps": "dumps:time_dumps",
        "dashboard": "browser:time_dashboard",
        "every-question": "__main__:every_question",
        "stages": "stages:time_stages",
    }
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            "HOPSCOPE_HOME": os.environ.get("HOPSCOPE_BENCHMARK_HOME", home),
            "HOPSCOPE_DATA": sys.argv[1],
        }
        print("| Work | Figure |\n|---|---|")
        for part in sys.argv[2:] or parts:
            pkgutil.resolve_name(parts[part])()
