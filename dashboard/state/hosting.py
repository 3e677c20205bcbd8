"""A read-only server: its visitors store nothing, see no notes, and take turns with the models."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from hopscope.core.analysis.notebook import Note, notes_on
from hopscope.core.contract import Question
from hopscope.core.contract.errors import HopscopeError
from hopscope.core.runtime.cache import may_store

AT_ONCE, WAITING = 2, 20
_running, _admitted = threading.Semaphore(AT_ONCE), threading.Semaphore(AT_ONCE + WAITING)


def is_read_only() -> bool:
    return bool(os.environ.get("HOPSCOPE_READ_ONLY"))


def require_sign_in() -> None:
    """Where Streamlit's sign-in is set up, show nothing else until the visitor has used it."""
    if st.secrets.load_if_toml_exists() and "auth" in st.secrets and not st.user.get("is_logged_in"):
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()


def visible_notes(questions: Mapping[str, Question]) -> list[Note]:
    return [] if is_read_only() else notes_on(questions)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Wait for a turn, or refuse at once if the queue is full. The owner's own dashboard never waits."""
    if not is_read_only():
        yield
        return
    if not _admitted.acquire(blocking=False):
        raise HopscopeError("the server is busy with other visitors; try again in a moment")
    token = may_store.set(False)
    try:
        with _running:
            yield
    finally:
        may_store.reset(token)
        _admitted.release()
