"""The inputs: a theory, which travels in the URL, and a statement about it."""

from dataclasses import replace

import streamlit as st

from hopscope.core.language.masking import mask
from hopscope.core.runtime.public import digest
from hopscope.core.systems.prover.public import MAX_SENTENCES, Problem, Query
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.examples import pack
from hopscope.dashboard.state import address


def theory_form(start: Problem, typed: str) -> str | None:
    """The value for the `ask` parameter, once a valid theory is submitted.

    It opens on `start`, as the viewer typed it if it is their own.
    """
    key = digest(start.sentences, typed, start.queries[0].statement)
    with st.form("theory", width=900):
        theory = st.text_area(
            f"Up to {MAX_SENTENCES} facts and rules, in any order: one a line, a list or a paragraph",
            typed or "\n".join(start.sentences),
            height=340,
            key=f"theory-text-{key}",
        )
        st.caption(
            "Use the same words for the same thing. A rule has one variable, its subject. There is no “or”, "
            "“some” or arithmetic, and what cannot be proved is false."
        )
        statement = st.text_input(
            "Statement to prove", start.queries[0].statement, key=f"theory-statement-{key}"
        )
        if st.form_submit_button("Prove", type="primary"):
            with widgets.errors_in_place():
                Problem.ask(theory, statement)
                return pack(statement, theory)
    return None


def with_statement(problem: Problem) -> Problem:
    """With only the statement in the address, or else its first."""
    wanted = address.get("statement").strip() or problem.queries[0].statement
    known = (query for query in problem.queries if query.statement == wanted)
    return replace(problem, queries=(next(known, None) or Query(wanted),))


def statement_input(problem: Problem, current: str) -> None:
    """Pick one of the theory's statements, or type another."""
    st.session_state["statement"] = current
    st.selectbox(
        "Statement: pick one, or type your own",
        list(dict.fromkeys([*(query.statement for query in problem.queries), current])),
        format_func=mask,
        key="statement",
        accept_new_options=True,
        width=700,
        on_change=lambda: address.update(statement=st.session_state["statement"] or "", select="", lit=""),
    )
