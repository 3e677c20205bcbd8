"""Hopscope for notebooks and scripts. See docs/python.md."""

import pkgutil
from typing import TYPE_CHECKING, Any

from hopscope.core.contract import Choice, Edits, Explanation, Question, Triple
from hopscope.core.contract.errors import DownloadError, HopscopeError, InputError

if TYPE_CHECKING:
    from hopscope.core.systems.comet.completions import Decoding
    from hopscope.core.systems.comet.growth import Growth
    from hopscope.core.systems.srlgrn.problems import Problem
    from hopscope.core.workspace import Workspace

__all__ = [
    "Choice",
    "Decoding",
    "DownloadError",
    "Edits",
    "Explanation",
    "Growth",
    "HopscopeError",
    "InputError",
    "Problem",
    "Question",
    "Triple",
    "Workspace",
]
# These bring in torch, which `hopscope --help` should not wait for.
_SLOW_TO_IMPORT = {
    "Decoding": "systems.comet.completions",
    "Growth": "systems.comet.growth",
    "Problem": "systems.srlgrn.problems",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> Any:
    if name in _SLOW_TO_IMPORT:
        return pkgutil.resolve_name(f"{__name__}.{_SLOW_TO_IMPORT[name]}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
