"""Work that runs on a thread of its own, so that it outlives whoever started it. Others only look at it."""

import logging
import threading
from collections.abc import Callable

from hopscope.core.contract.errors import HopscopeError
from hopscope.core.runtime.progress import Stopped, listening

_jobs: dict[str, "Job"] = {}
_lock = threading.Lock()


class Job:
    def __init__(self, name: str, title: str, work: Callable[[], object]) -> None:
        self.name, self.title, self.work = name, title, work
        self.progress = title, 0, 0
        self.error = ""
        self.is_running, self.is_stopped, self.is_done = True, False, False

    def stop(self) -> None:
        """It ends when the work next reports its progress."""
        self.is_stopped = True

    def _hear(self, title: str, done: int, total: int) -> None:
        if self.is_stopped:
            raise Stopped
        self.progress = (self.title, 0, 0) if 0 < total <= done else (title, done, total)

    def _run(self) -> None:
        try:
            with listening(self._hear):
                self.work()
            self.is_done = True
        except Stopped:
            pass
        except (HopscopeError, OSError) as error:
            self.error = "" if self.is_stopped else str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.error = f"{self.title} failed; the server's log says why"
        finally:
            self.is_running = False


def start_job(name: str, title: str, work: Callable[[], object]) -> Job:
    """While a job of this name runs, a second call only returns it."""
    with _lock:
        if name not in _jobs or not _jobs[name].is_running:
            _jobs[name] = Job(name, title, work)
            threading.Thread(target=_jobs[name]._run, daemon=True).start()
        return _jobs[name]


def latest_jobs() -> dict[str, Job]:
    """The last job of each name, whether it has ended or not."""
    return _jobs.copy()
