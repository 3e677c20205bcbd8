"""The form for a new question. The question travels in the URL."""

import json
from collections.abc import Sequence

import streamlit as st

from hopscope.core.contract import LABELS, Question
from hopscope.core.contract.checked_json import load
from hopscope.core.models.public import Additive
from hopscope.core.runtime.public import HubModel, megabytes
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.state import address, background
from hopscope.dashboard.state.hosting import is_read_only


def asked_question() -> Question | None:
    if not address.get("ask"):
        return None
    return Question.ask(*load(tuple[str, list[str]], address.get("ask"), "the question in the address"))


def ask_form(system: Additive) -> str | None:
    """The value for the `ask` parameter, once a valid question is submitted."""
    with st.form("ask", width=760):
        text = st.text_area(
            "Question",
            placeholder="Where would a beekeeper keep her jars of honey?",
            height=80,
            key="ask-question",
        )
        lines = st.text_area(
            f"Choices, one on each line (2 to {len(LABELS)})",
            placeholder="pantry\nbeehive\nswimming pool",
            height=170,
            key="ask-choices",
        )
        if submit_with_consent("Explain", system.missing_downloads()):
            with widgets.errors_in_place():
                question = Question.ask(text, [line for line in lines.splitlines() if line.strip()])
                return json.dumps([question.text, question.model_input[1:]])
    return None


def submit_with_consent(verb: str, needed: Sequence[HubModel]) -> bool:
    """A form's button. Pressing it also starts the downloads that it names."""
    size = megabytes(sum(model.size for model in needed))
    if needed:
        listed = ", ".join(f"{model.name} ({megabytes(model.size)})" for model in needed)
        notice(f"A first use downloads {size} from huggingface.co: {listed}.")
    label = f"Download {size} and {verb.lower()}" if needed else verb
    is_pressed = st.form_submit_button(label, type="primary", disabled=bool(needed) and is_read_only())
    if is_pressed:
        background.download_models(*needed)
    return is_pressed
