"""Graph models and text scorers. A plug-in needs only the names here."""

from typing import TYPE_CHECKING, Any

from hopscope.core.contract import HeatMap, Trace, Variant, Walk

if TYPE_CHECKING:
    from hopscope.core.models.base import GraphModel, Settings
    from hopscope.core.models.features import Features

__all__ = ["Features", "GraphModel", "HeatMap", "Settings", "Trace", "Variant", "Walk"]


def __getattr__(name: str) -> Any:
    """On demand, so that commands can check their input before torch loads."""
    if name not in __all__:
        raise AttributeError(name)
    from hopscope.core.models import base

    return getattr(base, name)
