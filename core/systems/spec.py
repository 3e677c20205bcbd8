"""What a system tells the catalogue of itself. A spec imports nothing else, so listing systems is free."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Spec:
    """A `module:name` lies in the system's own folder."""

    title: str
    model: str = ""
    """For multiple choice: its `GraphModel` or `Reasoner`, as `module:name`."""
    is_joinable: bool = False
    """The joint recipe can train it with an encoder."""
    variants: Mapping[str, str] = field(default_factory=dict)
    """The titles of its other shipped forms, by name."""
    command: str = ""
    summary: str = ""
    """For a task of its own: the command in its `command.py`, and that command's line of help."""
    method: str = ""
    """The method of `Workspace` that calls `open_system` in its `system.py`."""
    stage: str = ""
    """The stage that its `picture.py` draws."""
    weights: str = ""
    """The folder, among the user's checkpoints, for those of a task of its own."""
    downloads: Mapping[str, str] = field(default_factory=dict)
    """By the name that `fetch-data` takes, as `module:name`."""
    exports: Mapping[str, str] = field(default_factory=dict)
    """By the name under which `hopscope.core` offers it, its module."""
