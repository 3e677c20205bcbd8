"""Explain the next question while a lone viewer reads this one."""

import threading
import time
from contextlib import suppress

import streamlit as st

from hopscope.core.contract import HopscopeError, Question
from hopscope.core.runtime.public import may_download
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup

_SECONDS_TO_PAINT = 0.08
_QUIET_SECONDS = 3
_guessing = threading.Lock()
_guesses: dict[tuple[Setup, Question], threading.Timer] = {}
_last_seen: dict[object, float] = {}


def explain_ahead(setup: Setup, question: Question) -> None:
    """One at a time, and never for visitors, whose work must go through the queue."""

    def work() -> None:
        may_download.set(lambda model: False)
        # Whatever goes wrong here is met again, and shown, if the viewer opens the question.
        with suppress(HopscopeError, OSError):
            setup.explain(question)

    if not is_read_only() and _is_alone():
        with _guessing:
            if not any(guess.is_alive() for guess in _guesses.values()):
                _guesses.clear()
                _guesses[setup, question] = threading.Timer(_SECONDS_TO_PAINT, work)
                _guesses[setup, question].start()


def catch_up(setup: Setup, question: Question) -> None:
    """Drop a guess that has not begun, and wait for a right one that has, so as not to do its work twice."""
    with _guessing:
        for guess in _guesses.values():
            guess.cancel()
        right = _guesses.get((setup, question))
    if right:
        right.join()


def _is_alone() -> bool:
    """With others at work, a guess would only delay what they have really asked for."""
    now = time.monotonic()
    _last_seen[st.session_state.setdefault("viewer", object())] = now
    for viewer, seen in _last_seen.copy().items():
        if now - seen > _QUIET_SECONDS:
            _last_seen.pop(viewer, None)
    return len(_last_seen) == 1
