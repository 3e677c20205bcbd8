"""Which graph, head and relation the page is about. All three live in the URL."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from hopscope.core.contract import InputError, Triple
from hopscope.core.language.masking import mask
from hopscope.core.picture.markup import tag
from hopscope.core.systems.rnnlogic.public import (
    CONCEPTNET,
    FAMILY,
    INVERSE,
    NAMED,
    RuleSystem,
    available,
    open_system,
    save_graph,
    uploaded_graphs,
)
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import Handlers, heading, show
from hopscope.dashboard.state import address
from hopscope.dashboard.state import edits as editing
from hopscope.dashboard.state.edits import current_edits
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.state.view import PER_QUESTION

LISTED_ENTITIES = 500


def graph_titles() -> dict[str, str]:
    named = {name: NAMED[name].title for name in available(workspace().data)}
    return named | {name: name for name in uploaded_graphs()}


def current_system() -> RuleSystem:
    """The address names a graph, and never a path."""
    name = address.get("graph", FAMILY)
    if name not in NAMED and name not in uploaded_graphs():
        raise InputError(f"there is no graph named {name!r}")
    return open_system(workspace().tools, name if name in NAMED else uploaded_graphs()[name])


def current_query(system: RuleSystem) -> tuple[str, str]:
    """With none in the address: the graph's example, or else one that the rules can answer."""
    graph, name = system.graph, system.knowledge.name
    head, relation = NAMED[name].example if name else system.example
    if name == CONCEPTNET and graph.entities.find(head) is None:  # A user's graph stands in for it.
        head, relation = system.example
    return address.get("q", head), address.get("relation", relation)


def start(**wanted: str) -> None:
    """Edits belong to one query."""
    address.update(**dict.fromkeys((*PER_QUESTION, "answer", "rule", "page", "form"), "") | wanted)


def choose_graph(name: str) -> None:
    start(graph=name, q="", relation="")


def query_inputs(system: RuleSystem, head: str, relation: str) -> None:
    graph = system.graph

    def bound(name: str, value: str) -> dict[str, Any]:
        key = f"rules-{name}-{system.knowledge.version}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: start(**{name: st.session_state[key].strip()})}

    def about(name: str) -> str:
        return mask(f"{name}  (? {name[1:]} head)" if name.startswith(INVERSE) else name)

    entity, found = graph.entities.find(head), graph.find_relation(relation)
    relations = [graph.relation_name(n) for way in (0, 1) for n in range(way, graph.relation_count, 2)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if graph.size > LISTED_ENTITIES or entity is None:
            st.text_input("Head", width=220, **bound("q", head))
        else:
            names = [graph.entities[number] for number in range(graph.size)]
            st.selectbox("Head", names, format_func=mask, width=220, **bound("q", names[entity]))
        chosen = bound("relation", graph.relation_name(found or 0))
        st.selectbox("Relation", relations, format_func=about, width=400, **chosen)
        show(tag("p", "RNNLogic ranks the tails that the graph lacks.", class_="hs-muted"))


def upload_form() -> None:
    def receive(file: Path, name: str) -> None:
        name = name or file.name.partition(".")[0][:60]
        save_graph(name, file, device=str(workspace().tools.device))
        choose_graph(name)
        st.rerun()

    heading(
        "Your own triples",
        "A CSV or TSV file of head, relation and tail, with relations of any name. Its rules are learned "
        "once: seconds for a few thousand triples, minutes for a hundred thousand.",
    )
    widgets.upload_form("triples", "Learn rules", receive)


def replacement_form(replaces: str) -> None:
    def receive(file: Path, _: str) -> None:
        save_graph(replaces, file, overwrite=True, device=str(workspace().tools.device))
        address.update(replace="")
        st.rerun()

    widgets.upload_form("new triples", "Replace and learn rules", receive, asks_name=False)


def handlers(system: RuleSystem, head: str, relation: str, shown: str) -> Handlers:
    """An edit stays on the answer and the tab that it was made from, so that its effect is seen there."""

    def staying(edit: Callable[..., None]) -> Callable[..., None]:
        def respond(*arguments: Any) -> None:
            tab = address.get("tab")
            edit(*arguments)
            address.update(tab=tab, answer=address.get("answer", shown))

        return respond

    def switch_rule(name: str, is_off: bool) -> None:
        ranking = system.rank(head, relation, current_edits())
        others = [n for n in ranking.edits.remove_rules if ranking.find_rule(n) != ranking.find_rule(name)]
        editing.change(remove_rules=[*others, name] if is_off else others)

    def predict(tail: str) -> None:
        editing.commit(system.hiding(Triple(head, relation, tail), current_edits()))
        address.update(answer=tail, rule="")

    edits: Handlers = {**editing.EDIT_HANDLERS, "switch-rule": switch_rule, "predict": predict}
    return {name: staying(edit) for name, edit in edits.items()} | {
        "ask": lambda entity: start(q=entity),
        "answer": lambda entity: address.update(answer=entity, rule="", select="", open=""),
    }
