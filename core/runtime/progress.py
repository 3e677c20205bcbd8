"""Progress of slow work. The core reports it; a command or a page decides how to show it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, int, int], None]
"""Receives a title, the work done and the work in all (0 where that is unknown)."""

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda title, done, total: None)
current_listener = _listener.get


class Stopped(BaseException):
    """A listener raises this to end the work. Like KeyboardInterrupt, it passes handlers of errors."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(title: str, done: int = 0, total: int = 0) -> None:
    current_listener()(title, done, total)


@contextmanager
def holding(lock: "threading.Lock", title: str) -> Iterator[None]:
    """Like `with lock`, but a wait is reported, and so can be seen and stopped."""
    while not lock.acquire(timeout=0.5):
        report(title)
    try:
        yield
    finally:
        lock.release()


def track(items: Sequence[Item], title: str) -> Iterator[Item]:
    """Iterate and report. A single item is not worth a progress bar."""
    for done, item in enumerate(items):
        if len(items) > 1:
            report(title, done, len(items))
        yield item
    if len(items) > 1:
        report(title, len(items), len(items))


def batches(items: Sequence[Item], size: int, title: str) -> Iterator[Sequence[Item]]:
    for start in track(range(0, len(items), size), title):
        yield items[start : start + size]
