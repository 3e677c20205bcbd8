"""The form for a question with paragraphs."""

import streamlit as st

from hopscope.core.runtime.public import digest
from hopscope.core.systems.srlgrn.public import MAX_PARAGRAPHS, Problem, missing_models, write_paragraphs
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import submit_with_consent
from hopscope.dashboard.components.examples import pack


def ask_form(start: Problem, typed: str) -> str | None:
    """The value for the `ask` parameter, once a valid question is submitted.

    It opens on `start`, as the viewer typed it if it is their own.
    """
    key = digest(start.question, typed)
    with st.form("read", width=900):
        question = st.text_input("Question", start.question, key=f"read-question-{key}")
        text = st.text_area(
            f"Up to {MAX_PARAGRAPHS} paragraphs, parted by blank lines. A short first line is a title.",
            typed or write_paragraphs(start.paragraphs),
            height=380,
            key=f"read-text-{key}",
        )
        if submit_with_consent("Read", missing_models()):
            with widgets.errors_in_place():
                Problem.ask(question, text)
                return pack(question, text)
    return None
