"""What the viewer asks of COMET. All of it travels in the URL."""

import json

import streamlit as st

from hopscope.core.contract import Graph, Triple
from hopscope.core.contract.checked_json import load
from hopscope.core.language.masking import mask
from hopscope.core.runtime.public import digest
from hopscope.core.systems.comet.public import (
    BASE_OF,
    EXAMPLES,
    GPT2,
    KINDS,
    METHODS,
    Decoding,
    Growth,
    checked_phrase,
    shown,
    usual_width,
)
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import submit_with_consent
from hopscope.dashboard.components.board import Handlers
from hopscope.dashboard.state import address
from hopscope.dashboard.state import edits as editing
from hopscope.dashboard.state.edits import current_edits
from hopscope.dashboard.state.view import PER_QUESTION

COUNTS = {str(count): str(count) for count in (2, 3, 5)}
_MAX_SEED = 999_999_999
_FIRST_EXAMPLE = next(iter(EXAMPLES))


def current_kind() -> str:
    return address.one_of("kind", KINDS, "event" if "personx" in address.get("ask").lower() else "thing")


def _grown() -> list[tuple[str, str]]:
    return load(list[tuple[str, str]], address.get("grown", "[]"), "the address")


def current_growth() -> Growth:
    decoding = Decoding(
        address.one_of("decoding", METHODS, "beam"),
        int(address.one_of("count", COUNTS, str(usual_width(current_kind())))),
        address.number("seed", 0, 0, _MAX_SEED),
    )
    growth = Growth.of(address.get("ask", _FIRST_EXAMPLE), current_kind(), decoding)
    grown = _grown()
    # Past the limit, the graph so far stays on the page.
    with widgets.errors_in_place():
        for node, asked in grown:
            growth = growth.then(node, asked)
    return growth


def start(subject: str, kind: str = "") -> None:
    address.update(**dict.fromkeys((*PER_QUESTION, "grown", "count", "seed"), ""), ask=subject, kind=kind)


def grow(node: str, asked: str) -> None:
    address.update(grown=json.dumps([*_grown(), (node, asked)], separators=(",", ":")), select="")


HANDLERS: Handlers = {"start": start, "grow": grow}


def subject_form() -> None:
    subject = address.get("ask", _FIRST_EXAMPLE)
    with st.form(f"subject-{subject}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text = st.text_input(
                "A phrase, or an event of PersonX",
                mask(shown(subject)),
                width=460,
                key=f"subject-text-{digest(subject)}",
                placeholder="A phrase, or an event of PersonX",
                label_visibility="collapsed",
            )
            is_pressed = submit_with_consent("Grow a graph", [] if GPT2.local_folder() else [GPT2])
        if is_pressed:
            with widgets.errors_in_place():
                wanted = checked_phrase(text, "the subject")
                start(wanted, "activity" if current_kind() == "activity" and "personx" not in wanted else "")
                st.rerun()


def relation_form(growth: Growth, graph: Graph) -> None:
    nodes = dict.fromkeys([growth.root, *(edge.end for edge in graph.edges if edge.status == "kept")])
    key = digest(growth.root, address.get("edits"))
    with st.form(f"relation-{key}"):
        node = st.selectbox("From", list(nodes), format_func=lambda name: mask(shown(name)))
        relation = st.selectbox(
            "Relation", list(BASE_OF), format_func=lambda name: f"{name} ({BASE_OF[name].title})"
        )
        text = st.text_input(
            "Your own object", key=f"object-{key}", placeholder="Leave it empty, and COMET writes some"
        )
        if st.form_submit_button("Add to the graph"):
            with widgets.errors_in_place():
                if text.strip():
                    triple = Triple(node, relation, checked_phrase(text, "the object"))
                    editing.change(add=[*current_edits().add, triple])
                else:
                    growth.then(node, relation)  # Refuses a graph that is too large.
                    grow(node, relation)
                st.rerun()
