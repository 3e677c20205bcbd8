"""Hopscope for notebooks and scripts. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from hopscope.core.contract import Choice, Edits, Explanation, Question, Triple
from hopscope.core.errors import DownloadError, HopscopeError, InputError

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace

__all__ = [
    "Choice",
    "DownloadError",
    "Edits",
    "Explanation",
    "HopscopeError",
    "InputError",
    "Question",
    "Triple",
    "Workspace",
]


def __getattr__(name: str) -> Any:
    # Workspace brings in torch, which `hopscope --help` should not wait for.
    if name == "Workspace":
        from hopscope.core.workspace import Workspace

        return Workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
