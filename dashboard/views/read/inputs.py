"""The form for a question with paragraphs."""

import streamlit as st

from hopscope.core.systems.srlgrn.problems import MAX_PARAGRAPHS, Problem, write_paragraphs
from hopscope.core.systems.srlgrn.reader import missing_models
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import submit_with_consent
from hopscope.dashboard.components.examples import pack


def ask_form(start: Problem, typed: str) -> str | None:
    """The value for the `ask` parameter, once a valid question is submitted.

    It opens on `start`, as the viewer typed it if it is their own.
    """
    with st.form("read", width=900):
        question = st.text_input("Question", start.question)
        text = st.text_area(
            f"Up to {MAX_PARAGRAPHS} paragraphs, parted by blank lines. A short first line is a title.",
            typed or write_paragraphs(start.paragraphs),
            height=380,
        )
        if submit_with_consent("Read", missing_models()):
            with widgets.errors_in_place():
                Problem.ask(question, text)
                return pack(question, text)
    return None
