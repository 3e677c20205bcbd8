"""The systems, and the only place that imports by name. A part of a system loads when it is first asked for.

>>> SPECS["mhgrn"].title, find("mhgrn", SPECS["mhgrn"].model).__name__
('MHGRN', 'MHGRN')
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from hopscope.core.systems.spec import Spec

_NAMES = (
    "acp",
    "mhgrn",
    "evidence",
    "relation-count",
    "srlgrn",
    "comet",
    "rnnlogic",
    "prover",
)


def _module_name(system: str, module: str) -> str:
    return f"{__package__}.{system.replace('-', '_')}.{module}"


def part(system: str, module: str) -> ModuleType:
    return import_module(_module_name(system, module))


def parts(module: str) -> list[ModuleType]:
    """That module of each system that has one."""
    return [part(system, module) for system in SPECS if find_spec(_module_name(system, module))]


def find(system: str, target: str) -> Any:
    module, _, name = target.partition(":")
    return getattr(part(system, module), name)


SPECS: dict[str, Spec] = {system: find(system, "spec:SPEC") for system in _NAMES}


def picture_of(stage: str) -> ModuleType | None:
    """The `picture.py` of the system that draws this stage itself."""
    return next((part(system, "picture") for system, spec in SPECS.items() if spec.stage == stage), None)
