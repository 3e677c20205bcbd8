"""The What if tab: edit the graph or the wording, and see the answer before and after."""

from dataclasses import replace

import streamlit as st

from hopscope.core.amr.notation import read_penman
from hopscope.core.contract import Edits, Triple, plain
from hopscope.core.knowledge.relations import RELATION_NAMES
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import digest
from hopscope.core.systems.catalog import SPECS
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.changes import changes_board
from hopscope.dashboard.state import address
from hopscope.dashboard.state import edits as editing
from hopscope.dashboard.views.question.context import Context


def what_if_tab(context: Context) -> None:
    if not context.explanation.can_rerun:
        notice(
            "These predictions were imported, so there is no model to run again. Choose ACP or MHGRN to edit."
        )
        return
    changes_board(context.explanation, context.original)
    if address.get("suggest") and "comet" in SPECS:
        from hopscope.dashboard.views.complete.suggestions import suggestions_board

        suggestions_board(context.suggestions)
    elif "comet" in SPECS:
        board(
            "suggest", tag("div", button("Suggest missing edges", "set", "suggest", "1"), class_="hs-actions")
        )
    forms = {"Add a triple": _add_triple, "Switch relations off": _switch_relations, "Reword": _reword}
    forms |= {"Edit the AMR": _edit_amr} if context.explanation.graph.penman is not None else {}
    forms |= {"Weight of the graph": _set_weight} if context.explanation.has_text_term else {}
    for label, form in forms.items():
        if container := widgets.section(label, form.__name__):
            with container:
                form(context)


def _form_key(context: Context, *shown: object) -> str:
    """A form starts afresh when what it shows changes; after a mistake it keeps the typed text."""
    return digest(context.question.id, context.question.text, *shown)


def _show_result() -> None:
    """These forms lie far below the answer, which the page then scrolls back to."""
    st.session_state.show_result = True
    st.rerun()


def _add_triple(context: Context) -> None:
    key = _form_key(context, context.edits.add)
    with st.form(f"add-{key}", border=False):
        head = st.text_input(
            "Head",
            key=f"head-{key}",
            placeholder=plain(next(iter(context.explanation.graph.mentions), (0, 0, "otter"))[2]),
        )
        relation = st.selectbox(
            "Relation",
            RELATION_NAMES,
            RELATION_NAMES.index("AtLocation"),
            key=f"relation-{key}",
            accept_new_options=True,
        )
        tail = st.text_input("Tail", key=f"tail-{key}", placeholder=context.scene.choice.text)
        if st.form_submit_button("Add and run"):
            with widgets.errors_in_place():
                editing.add(list(Triple(head, relation or "", tail)))
                _show_result()


def _switch_relations(context: Context) -> None:
    off = list(context.edits.remove_relations)
    present = sorted({edge.triple.relation for edge in context.explanation.graph.edges} | set(off))
    key = f"relations-{_form_key(context, off)}"
    st.session_state[key] = off
    st.multiselect(
        "Relations to switch off",
        present,
        key=key,
        on_change=lambda: editing.change(remove_relations=st.session_state[key]),
    )


def _reword(context: Context) -> None:
    original, shown = context.question, context.explanation.question
    key = _form_key(context, shown.model_input)
    with st.form(f"reword-{key}", border=False):
        text = st.text_area("Question", shown.text, key=f"question-{key}", height=90).strip()
        choices = [
            st.text_input(f"Choice {n + 1}", c.text, key=f"choice-{n}-{key}").strip()
            for n, c in enumerate(shown.choices)
        ]
        if context.edits.amr:
            notice("A new wording of the question gets a new AMR in place of yours. Undo brings yours back.")
        if st.form_submit_button("Reword and run"):
            with widgets.errors_in_place():
                replace(Edits(choices=choices).reword(original), text=text)  # Checks the new wording.
                editing.change(
                    question=None if text == original.text else text,
                    choices=() if choices == original.model_input[1:] else choices,
                    # An AMR that was edited for the old wording would hide the new one.
                    amr=context.edits.amr if text == shown.text else None,
                )
                _show_result()


def _edit_amr(context: Context) -> None:
    penman = context.explanation.graph.penman or ""
    key = _form_key(context, penman)
    with st.form(f"amr-{key}", border=False), st.container(key="penman"):
        text = st.text_area("PENMAN", penman, key=f"penman-{key}", height=240)
        if st.form_submit_button("Use this AMR"):
            with widgets.errors_in_place():
                read_penman(text)
                editing.change(amr=text.strip())
                _show_result()


def _set_weight(context: Context) -> None:
    weight = context.explanation.weight
    key = "weight-slider"
    st.session_state[key] = weight
    st.slider(
        "Score = text + weight × graph",
        0.0,
        max(2.0, weight),
        step=0.05,
        key=key,
        on_change=lambda: editing.set_weight(st.session_state[key]),
    )
