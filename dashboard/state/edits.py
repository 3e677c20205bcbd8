"""Change the viewer's edits, which live in the URL, and undo those changes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from hopscope.core.contract import NO_EDITS, Edits, Triple
from hopscope.core.explain.edits import loosely
from hopscope.core.knowledge.relations import as_fact
from hopscope.dashboard.components.board import Handlers
from hopscope.dashboard.state import address


def current_edits() -> Edits:
    return Edits.from_json(address.get("edits")) if address.get("edits") else NO_EDITS


def history() -> list[str]:
    """This viewer's earlier edits of this question."""
    kept: list[str] = st.session_state.setdefault("history", {}).setdefault(
        address.get("q") + address.get("ask"), []
    )
    return kept


def commit(edits: Edits) -> None:
    if edits != current_edits():
        history().append(address.get("edits"))
        address.update(edits=edits.to_json() if edits else "", tab="what-if", select="", lit="", rival="")


def change(**fields: Any) -> None:
    commit(replace(current_edits(), **fields))


def undo() -> None:
    if history():
        address.update(edits=history().pop(), select="", lit="")


def reset() -> None:
    commit(Edits())
    address.update(weight="")


def _without(triples: Iterable[Triple], unwanted: Iterable[Triple]) -> list[Triple]:
    keys = set(map(loosely, unwanted))
    return [triple for triple in triples if loosely(triple) not in keys]


def cut(*given: list[str]) -> None:
    """Cutting an edge that the viewer added takes the addition back."""
    edits, triples = current_edits(), [Triple(*triple) for triple in given]
    change(add=_without(edits.add, triples), remove=[*edits.remove, *_without(triples, edits.add)])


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


def revert(field: str, place: int | None) -> None:
    """Take back one edit: the item at this place in a list, or a whole rewording."""
    items = getattr(current_edits(), field)
    change(**{field: getattr(Edits(), field) if place is None else [*items[:place], *items[place + 1 :]]})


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
