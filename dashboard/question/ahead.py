"""Explain the next question while the viewer reads this one."""

import threading
from contextlib import suppress

from hopscope.core.contract import Question
from hopscope.core.data.hub import may_download
from hopscope.core.errors import HopscopeError
from hopscope.dashboard.hosting import is_read_only
from hopscope.dashboard.session import Setup

_SECONDS_TO_PAINT = 0.1
_busy = threading.Lock()


def explain_ahead(setup: Setup, question: Question) -> None:
    """One at a time, and never for visitors, whose work must go through the queue."""

    def work() -> None:
        may_download.set(lambda model: False)
        try:
            # Whatever goes wrong here is met again, and shown, if the viewer opens the question.
            with suppress(HopscopeError, OSError):
                setup.explain(question)
        finally:
            _busy.release()

    if not is_read_only() and _busy.acquire(blocking=False):
        threading.Timer(_SECONDS_TO_PAINT, work).start()
