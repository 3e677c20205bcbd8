"""Keep the address true when what it names is renamed or deleted."""

from hopscope.core.belongings import KINDS
from hopscope.dashboard.state import address

_KIND_NAMED = {"set": "question set", "graph": "graph", "tour": "tour", "model": "run", "text": "run"}
_PAIRS = ("first", "second")
"""Compare's: a model and a text model, with a colon between."""


def follow_renames() -> None:
    current = {
        key: KINDS[kind].current_name(address.get(key))
        for key, kind in _KIND_NAMED.items()
        if address.get(key)
    }
    current |= {key: ":".join(map(KINDS["run"].current_name, address.get(key).split(":"))) for key in _PAIRS}
    address.update(**{key: name for key, name in current.items() if name != address.get(key)})


def forget(kind: str, name: str) -> None:
    """Or every page of the menu would look for it."""
    address.update(**{key: "" for key in _KIND_NAMED if (_KIND_NAMED[key], address.get(key)) == (kind, name)})
