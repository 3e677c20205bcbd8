"""Hopscope for notebooks and scripts. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from hopscope.core.contract import Choice, Edits, Explanation, Question, Triple
from hopscope.core.contract.errors import DownloadError, HopscopeError, InputError
from hopscope.core.systems import catalog

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace

_OF_SYSTEMS = {name: system for system, spec in catalog.SPECS.items() for name in spec.exports}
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
__all__ += _OF_SYSTEMS


def __getattr__(name: str) -> Any:
    """These bring in torch, which `hopscope --help` should not wait for."""
    if name == "Workspace":
        from hopscope.core.workspace import Workspace

        return Workspace
    if system := _OF_SYSTEMS.get(name):
        return catalog.find(system, f"{catalog.SPECS[system].exports[name]}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
