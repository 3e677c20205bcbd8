"""Graph models and text scorers. A plug-in needs only the names here."""

from hopscope.core.models.base import GraphModel, HeatMap, Settings, Trace, Variant, Walk
from hopscope.core.models.features import Features

__all__ = ["Features", "GraphModel", "HeatMap", "Settings", "Trace", "Variant", "Walk"]
