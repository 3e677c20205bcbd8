"""Progress: of the page's own work, which a click ends, and of the server's jobs, which it polls."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

import streamlit as st
from markupsafe import Markup

from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import Job, Stopped, current_listener, latest_jobs, listening, source_text
from hopscope.dashboard.components.board import board, notice, show
from hopscope.dashboard.state import background

_SECONDS_BETWEEN_UPDATES = 0.25
_poll = st.components.v2.component("hopscope_poll", js=source_text("dashboard/components/poll.js"))


def _bar(title: str, done: int, total: int) -> Markup:
    """With no total, the browser draws a bar that only moves."""
    amount = {"value": str(done), "max": str(total)} if total else {}
    return tag("label", f"{title}…", tag("progress", **amount), class_="hs-progress")


@contextmanager
def page_progress() -> Iterator[None]:
    """Stop runs the page again, as any click does, and that run ends where its slow work would begin."""
    box = st.container(key="progress", horizontal=True, vertical_alignment="center")
    slot, stop_slot = box.empty(), box.empty()
    page_thread, shown_at, has_button = threading.current_thread(), time.monotonic(), False
    is_stopped = st.session_state.pop("is_stopped", False)

    def clear() -> None:
        slot.empty()
        stop_slot.empty()

    def draw(title: str, done: int, total: int) -> None:
        nonlocal shown_at, has_button
        if threading.current_thread() is not page_thread:
            return
        if not title:  # from `quietly`
            clear()
        elif is_stopped:
            raise Stopped
        elif not total or time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
            slot.html(tag("div", _bar(title, done, total), class_="hs"))
            if not has_button:
                stop_slot.button(
                    "Stop", "stop-page", on_click=lambda: st.session_state.update(is_stopped=True)
                )
            shown_at, has_button = time.monotonic(), True

    try:
        with listening(draw):
            yield
    except Stopped:
        notice("Stopped. What was done so far is kept.")
        board("stopped", button("Go on", "resume"))
    clear()


def quietly() -> AbstractContextManager[None]:
    """For work behind a page that is already drawn: it shows no progress, and a click still stops it."""
    hide_progress = partial(current_listener(), "", 0, 0)
    hide_progress()
    # Streamlit heeds a click only when the script next draws something.
    return listening(lambda title, done, total: hide_progress())


def job_panel() -> None:
    """The jobs that are running or have failed. When one ends, the page is drawn again."""
    if background.watched() or any(job.error for job in latest_jobs().values()):
        _jobs()


@st.fragment
def _jobs() -> None:
    watched = background.watched()
    if not all(job.is_running for job in watched.values()):
        st.rerun()
    with st.container(key="jobs"):
        for job in latest_jobs().values():
            if job.is_running:
                _running(job)
            elif job.error:
                _failed(job)
        if watched:
            _poll(key="poll", data=time.monotonic(), on_poll_change=lambda: None)


def _running(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show(_bar("Stopping", 0, 0) if job.is_stopped else _bar(*job.progress))
        st.button("Stop", f"stop-{job.name}", on_click=job.stop, disabled=job.is_stopped)


def _failed(job: Job) -> None:
    notice(job.error, is_error=True)
    with st.container(horizontal=True):
        again = job.name, job.title, job.work
        st.button("Try again", f"again-{job.name}", on_click=background.start, args=again)
        st.button("Dismiss", f"dismiss-{job.name}", on_click=setattr, args=(job, "error", ""))
