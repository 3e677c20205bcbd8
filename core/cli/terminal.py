"""What the commands share: results for stdout, progress and notices for stderr, and their workspace."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import Progress, TaskID

from hopscope.core.cli.options import WORKSPACE_OPTIONS, Result
from hopscope.core.data.fields import Reading
from hopscope.core.data.sources import remember
from hopscope.core.runtime.progress import listening

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace

_SECONDS_BETWEEN_LOG_LINES = 2


def notify(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def with_readings(result: Result, readings: list[Reading]) -> Result:
    """Say how each file was read. This waits for the result, so that a fault is the only line printed."""
    fields: dict[str, str] = {}
    for reading in readings:
        notify(reading.sentence, *reading.notices)
        fields |= reading.fields
    if not readings or not isinstance(result.data, dict):
        return result
    return Result(result.text, result.data | {"fields": fields | result.data.get("fields", {})})


def open_workspace(options: Namespace) -> "Workspace":
    """A folder is remembered only once its questions and ConceptNet have been read."""
    from hopscope.core.workspace import Workspace

    workspace = Workspace(
        options.data, **{name: value for name in WORKSPACE_OPTIONS if (value := getattr(options, name))}
    )
    workspace.check()
    remember(workspace.data)
    return workspace


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal; otherwise a line now and then, as suits a log."""
    console = Console(stderr=True)
    bars = Progress(console=console, transient=True, redirect_stdout=False)
    tasks: dict[str, TaskID] = {}
    logged: dict[str, float] = {}
    lines: dict[str, str] = {}

    def draw(title: str, done: int, total: int) -> None:
        bars.start()
        if title not in tasks:
            tasks[title] = bars.add_task(title, total=total or None)
        bars.update(tasks[title], completed=done)
        if total and done >= total:
            bars.remove_task(tasks.pop(title))

    def log(title: str, done: int, total: int) -> None:
        # Short work is not logged, so that a fault in it is the only line printed.
        is_new_download = title.startswith("Downloading") and title not in logged
        waited = time.monotonic() - logged.setdefault(title, time.monotonic())
        if done < total and (is_new_download or waited > _SECONDS_BETWEEN_LOG_LINES):
            line = f"{title}: {done / total:.0%}"
            if line != lines.get(title):
                logged[title], lines[title] = time.monotonic(), line
                notify(line)

    try:
        with listening(draw if console.is_terminal else log):
            yield
    finally:
        if console.is_terminal:
            bars.stop()
