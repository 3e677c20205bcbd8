"""Time the commands and the dashboard from an empty cache: `python benchmarks/speed.py DATA`.

Browser times run from the click to the first frame that shows the result.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from driving import chromium, dashboard, open_page, settle

from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import choose_data
from hopscope.core.data.uploads import save_upload

CLICKS = 40
TIMED_CLICK = """async ([target, watched]) => {
  const state = () => document.querySelector(watched)?.innerHTML;
  const before = state(), start = performance.now();
  document.querySelector(target).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  while (!state() || state() === before) {
    if (performance.now() - start > 60000) throw new Error(`${watched} never changed`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
NEXT = '[data-hotkey="ArrowRight"]'


def row(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def spread(milliseconds: list[float]) -> str:
    return (
        f"median {np.median(milliseconds):,.0f} ms, 95th percentile {np.percentile(milliseconds, 95):,.0f} ms"
    )


def command(*arguments: str) -> None:
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "hopscope.core.cli", *arguments], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    row(
        f"`hopscope {' '.join(arguments)}`",
        f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB",
    )


def timed_click(page, target: str, watched: str) -> float:
    settle(page)
    return page.evaluate(TIMED_CLICK, [target, watched])


def browsing(page, url: str, ids: list[str]) -> None:
    for model in ("acp", "mhgrn"):
        page.goto(f"{url}/question?model={model}&q={random.Random(0).choice(ids)}")
        nexts = [timed_click(page, NEXT, ".hs-graph") for _ in range(CLICKS)]
        row(f"Next question, {model}", spread(nexts))
        edits = []
        for _ in range(CLICKS // 2):
            timed_click(page, NEXT, ".hs-graph")
            edits.append(timed_click(page, """.hs-card [data-act^='["cut",']""", ".hs-graph"))
        row(f"An edge cut and redrawn, {model}", spread(edits))


def pages(page, url: str, label: str, query: str = "") -> None:
    """Each page is opened twice, and the second time counts."""
    marks = {
        "overview": ".st-key-accuracy .bars",
        "browse": ".hs-row",
        "errors": ".st-key-error .hs-graph",
        "slices": ".st-key-found .hs p",
        "compare": ".st-key-pair .hs-graph",
    }
    page.goto(f"{url}/guide?{query}")
    for _ in range(2):
        times = {name: timed_click(page, f'header a[href*="/{name}"]', mark) for name, mark in marks.items()}
    row(
        f"Pages, {label}", ", ".join(f"{name} {milliseconds:,.0f} ms" for name, milliseconds in times.items())
    )


def asking(page, url: str) -> None:
    times = []
    for animal in ("heron", "badger", "camel", "beaver", "lobster", "falcon"):
        page.goto(f"{url}/ask")
        page.get_by_role("textbox", name="Question").fill(
            f"After a long day of hunting, where would a tired {animal} go to sleep?"
        )
        page.get_by_role("textbox", name="Choices").fill("nest\nburrow\ndesert\nocean\nlibrary")
        page.keyboard.press("Tab")
        times.append(timed_click(page, '[data-testid="stFormSubmitButton"] button', ".hs-graph"))
    row(
        "A new question, ACP + Flan-T5 large",
        f"{times[0] / 1000:.1f} s while models load, then at most {max(times[1:]) / 1000:.1f} s",
    )


def tenfold(questions: list) -> None:
    """The dev set ten times over, under new ids."""
    save_upload("tenfold", [replace(q, id=f"{q.id}-{copy}") for copy in range(10) for q in questions])


def main(data: str) -> None:
    os.environ["HOPSCOPE_DATA"] = data
    questions = read_questions(choose_data().split("dev"))
    print("| Work | Time |\n|---|---|")
    for arguments in ("--help", "prepare", f"explain {questions[0].id}", "evaluate", "errors"):
        command(*arguments.split())
    tenfold(questions)
    with chromium() as browser, open_page(browser) as (page, _):
        start = time.perf_counter()
        with dashboard() as url:
            page.goto(f"{url}/question")
            page.locator(".hs-graph").wait_for()
            row("Start to first graph", f"{time.perf_counter() - start:.1f} s")
            browsing(page, url, [question.id for question in questions])
            pages(page, url, "dev set")
            pages(page, url, "ten times the dev set", "set=tenfold")
            asking(page, url)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOPSCOPE_HOME"] = home
        main(sys.argv[1])
