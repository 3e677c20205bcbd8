"""Change the viewer's edits, and undo those changes. Both the edits and their history live in the URL."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from hopscope.core.contract import NO_EDITS, Edits, InputError, Triple
from hopscope.core.contract.checked_json import load
from hopscope.core.explain.public import loosely
from hopscope.core.knowledge.relations import as_fact
from hopscope.dashboard.components.board import Handlers
from hopscope.dashboard.state import address

_MAX_HISTORY_LENGTH = 2000
"""Characters of the address. The oldest steps give way."""


def current_edits() -> Edits:
    return Edits.from_json(address.get("edits")) if address.get("edits") else NO_EDITS


def _history() -> list[dict[str, str]]:
    """For each step, oldest first, the parameters that it changed as they were before it."""
    try:
        return load(list[dict[str, str]], address.unpacked(address.get("undo"), "it"), "it")
    except InputError:
        return []  # The edits can still be taken back one by one.


def _record(**changes: str) -> None:
    before = {name: address.get(name) for name, value in changes.items() if value != address.get(name)}
    if before:
        steps = [*_history(), before]
        while len(steps) > 1 and len(address.packed(steps)) > _MAX_HISTORY_LENGTH:
            del steps[0]
        address.update(**changes, undo=address.packed(steps))


def _written(edits: Edits) -> str:
    return edits.to_json() if edits else ""


def commit(edits: Edits) -> None:
    if edits != current_edits():
        _record(edits=_written(edits))
        address.update(tab="what-if", select="", lit="", rival="")


def change(**fields: Any) -> None:
    commit(replace(current_edits(), **fields))


def set_weight(weight: float) -> None:
    _record(weight=f"{weight:g}")


def can_undo() -> bool:
    return bool(_history() or address.get("edits"))


def undo() -> None:
    """A link may bring edits without their history. Then the last in the list goes."""
    if steps := _history():
        before = {name: value for name, value in steps.pop().items() if name in ("edits", "weight")}
        address.update(**before, undo=address.packed(steps) if steps else "", select="", lit="")
    elif edits := current_edits():
        *_, last = edits.each()
        address.update(edits=_written(_less(edits, *last)), select="", lit="")


def reset(with_weight: bool = False) -> None:
    _record(edits="", weight="" if with_weight else address.get("weight"))
    address.update(select="", lit="", rival="")


def _without(triples: Iterable[Triple], unwanted: Iterable[Triple]) -> list[Triple]:
    keys = set(map(loosely, unwanted))
    return [triple for triple in triples if loosely(triple) not in keys]


def cut(*given: list[str]) -> None:
    change(remove=[*current_edits().remove, *(Triple(*triple) for triple in given)])


def add(*given: list[str]) -> None:
    """Adding an edge that the viewer cut takes the cut back."""
    edits, triples = current_edits(), [as_fact(Triple(*triple)) for triple in given]
    change(remove=_without(edits.remove, triples), add=[*edits.add, *_without(triples, edits.remove)])


def restore(given: list[str], *ends: str) -> None:
    """Take back whatever cut this edge: itself, a node at its end, or its relation."""
    edits, triple = current_edits(), Triple(*given)
    change(
        remove=_without(edits.remove, [triple]),
        remove_nodes=[node for node in edits.remove_nodes if node not in ends],
        remove_relations=[relation for relation in edits.remove_relations if relation != triple.relation],
    )


def _less(edits: Edits, field: str, item: Any) -> Edits:
    if item is None:
        rest = getattr(NO_EDITS, field)
    elif isinstance(item, str):
        rest = [other for other in getattr(edits, field) if other != item]
    else:
        rest = _without(getattr(edits, field), [Triple(*item)])
    return replace(edits, **{field: rest})


def revert(field: str, item: list[str] | str | None) -> None:
    """Take back one edit. It is named, not counted, so that a repeated click takes no other."""
    commit(_less(current_edits(), field, item))


EDIT_HANDLERS: Handlers = {
    "cut": cut,
    "add": add,
    "restore": restore,
    "revert": revert,
    "undo": undo,
    "reset": reset,
    "cut-node": lambda node: change(remove_nodes=[*current_edits().remove_nodes, node]),
    "explore": lambda concept: address.update(tab="inside", map="neighbours", concept=concept, select=""),
}
