"""Time the dashboard in Chromium, from each click to the first frame that shows its result."""

import random
import time
from contextlib import ExitStack
from dataclasses import replace

import psutil
from driving import chromium, dashboard, open_page, settle
from timing import row, spread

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


def server_gigabytes() -> float:
    servers = (child for child in psutil.Process().children() if "--no-browser" in child.cmdline())
    return next(servers).memory_info().rss / 1e9


def ten_viewers(browser, url: str, ids: list[str]) -> None:
    """Each opens its own questions, and reads for two to six seconds between clicks."""
    clicking = f"""async () => {{
      const times = window.times = [];
      for (let n = 0; n < 8; n++) {{
        await new Promise((wake) => setTimeout(wake, 2000 + 4000 * Math.random()));
        times.push(await ({TIMED_CLICK})([{NEXT!r}, ".hs-graph"]));
      }}
    }}"""
    with ExitStack() as stack:
        viewers = [stack.enter_context(open_page(browser))[0] for _ in range(10)]
        for number, page in enumerate(viewers):
            page.goto(f"{url}/question?model={('acp', 'mhgrn')[number % 2]}&q={ids[100 * number]}")
            settle(page)
        for page in viewers:
            page.evaluate(f"void ({clicking})()")
        for page in viewers:
            page.wait_for_function("times.length === 8", polling=1000)
        row(
            "Next question, ten viewers at once",
            spread([t for page in viewers for t in page.evaluate("times")]),
        )


def tenfold(questions: list) -> None:
    """The dev set ten times over, under new ids."""
    save_upload("tenfold", [replace(q, id=f"{q.id}-{copy}") for copy in range(10) for q in questions])


def time_dashboard() -> None:
    questions = read_questions(choose_data().split("dev"))
    ids = [question.id for question in questions]
    tenfold(questions)
    with chromium() as browser, open_page(browser) as (page, _):
        start = time.perf_counter()
        with dashboard() as url:
            page.goto(f"{url}/question")
            page.locator(".hs-graph").wait_for()
            row("Start to first graph", f"{time.perf_counter() - start:.1f} s")
            browsing(page, url, ids)
            pages(page, url, "dev set")
            ten_viewers(browser, url, ids)
            row("The server's memory after all the above", f"{server_gigabytes():.2f} GB")
            pages(page, url, "ten times the dev set", "set=tenfold")
            asking(page, url)
