"""Import the models while the dashboard's server starts and the browser loads its scripts."""

import threading
from importlib import import_module

_FIRST_NEEDED = ("workspace", "tours.story", "systems.acp.network")
_importing = threading.Lock()


def import_ahead() -> None:
    def work() -> None:
        try:
            for name in _FIRST_NEEDED:
                import_module(f"hopscope.core.{name}")
            import_module("hopscope.core.language.words").lemma("loads")  # Reads the lemmatiser's dictionary.
        finally:
            _importing.release()

    _importing.acquire()
    threading.Thread(target=work, daemon=True).start()


def wait_for_imports() -> None:
    """A second thread that imports torch could meet it half made."""
    with _importing:
        pass
