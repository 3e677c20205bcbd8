"""A read-only server: its visitors store nothing, see no notes, and take turns with the models."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from hopscope.core.analysis.public import Note, notes_on
from hopscope.core.contract import HopscopeError, Question
from hopscope.core.data.public import NotebookError
from hopscope.core.runtime.public import current_listener, listening, may_store, report
from hopscope.dashboard.components.board import notice

AT_ONCE, LONG_AT_ONCE, WAITING = 2, 2, 20
QUICK_SECONDS = 5.0
"""Work that takes longer gives up its place among the quick, so that it holds nobody up."""
_admitted = threading.Semaphore(AT_ONCE + LONG_AT_ONCE + WAITING)
_changed = threading.Condition()
_started: dict[object, float] = {}


def is_read_only() -> bool:
    return bool(os.environ.get("HOPSCOPE_READ_ONLY"))


def require_sign_in() -> None:
    """Where Streamlit's sign-in is set up, show nothing else until the visitor has used it."""
    if st.secrets.load_if_toml_exists() and "auth" in st.secrets and not st.user.get("is_logged_in"):
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()


def visible_notes(questions: Mapping[str, Question]) -> list[Note]:
    """A page does without notes that cannot be read, and says why."""
    try:
        return [] if is_read_only() else notes_on(questions)
    except NotebookError as error:
        notice(error, is_error=True)
        return []


@contextmanager
def taking_turns() -> Iterator[None]:
    """Wait for a turn, or refuse at once if the queue is full. The owner's own dashboard never waits."""
    if not is_read_only():
        yield
        return
    if not _admitted.acquire(blocking=False):
        raise HopscopeError("the server is busy with other visitors; try again in a moment")
    token, turn, listener = may_store.set(False), object(), current_listener()

    def keep_to_the_limit(title: str, done: int, total: int) -> None:
        # Waiting here could deadlock, as the work may hold a lock that the others need.
        if turn in _long_turns()[LONG_AT_ONCE:]:
            raise HopscopeError(
                "the server is busy with other visitors' long work. Yours is kept so far; reload to go on"
            )
        listener(title, done, total)

    try:
        while not _begin(turn):
            report("Waiting for other visitors")
        with listening(keep_to_the_limit):
            yield
    finally:
        with _changed:
            _started.pop(turn, None)
            _changed.notify()
        may_store.reset(token)
        _admitted.release()


def _begin(turn: object) -> bool:
    """False if no place came free in a moment."""

    def has_room() -> bool:
        return len(_started) - len(_long_turns()[:LONG_AT_ONCE]) < AT_ONCE

    with _changed:
        if _changed.wait_for(has_room, 0.5):
            _started[turn] = time.monotonic()
        return turn in _started


def _long_turns() -> list[object]:
    """Oldest first."""
    with _changed:
        return [turn for turn, start in _started.items() if time.monotonic() - start > QUICK_SECONDS]
