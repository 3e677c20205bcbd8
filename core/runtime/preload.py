"""Import the models while the dashboard's server starts and the browser loads its scripts."""

import threading
from collections.abc import Callable

_importing = threading.Lock()


def import_ahead(imports: Callable[[], object]) -> None:
    def work() -> None:
        try:
            imports()
        finally:
            _importing.release()

    _importing.acquire()
    threading.Thread(target=work, daemon=True).start()


def wait_for_imports() -> None:
    """A second thread that imports torch could meet it half made."""
    with _importing:
        pass
