"""A tour's list of steps, where the presenter orders, edits and deletes them."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from hopscope.core.export.files import export_steps
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import digest
from hopscope.core.tours import stored as tours
from hopscope.core.tours.public import Step
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import Handlers, board
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import workspace

_SHOWS: dict[Literal["question", "graph", "answer"], str] = {
    "question": "The question and its choices",
    "graph": "The graph, without the answer",
    "answer": "The graph and the answer",
}


def outline(name: str, steps: dict[int, Step]) -> None:
    """`name` is empty for the guided tour, which cannot be changed."""
    is_editable = bool(name) and not is_read_only()
    handlers: Handlers = {"swap": tours.swap_steps, "delete": tours.delete_step} if is_editable else {}
    key = digest(name)[:8] if name else "guided"
    start = button(
        "Play" if name else "Play the guided tour", "update", {"tour": name, "step": "1"}, class_="hs-primary"
    )
    rows = [tag("div", tag("h2", name or "The guided tour"), start, class_="hs-title")]
    for place, (number, step) in enumerate(steps.items()):
        about = (
            tag("b", f"{place + 1}. {step.title} "),
            step.caption or (step.question and step.question.text),
        )
        rows.append(
            tag("div", tag("span", about), is_editable and _controls(list(steps), place), class_="hs-item")
        )
        if is_editable and address.get("edit") == str(number):
            board("outline-above", rows, handlers=handlers)
            _step_form(number, step)
            rows = []
    if rows:
        board(f"outline-{key}", rows, handlers=handlers)
    _downloads(name, key, list(steps.values()))


def _controls(numbers: list[int], place: int) -> object:
    number, which = numbers[place], f"step {place + 1}"
    before, after = numbers[place - 1], numbers[(place + 1) % len(numbers)]
    return tag(
        "span",
        button("↑", "swap", number, before, aria_label=f"Move {which} up", disabled=place == 0),
        button("↓", "swap", number, after, aria_label=f"Move {which} down", disabled=number == numbers[-1]),
        button("Edit", "set", "edit", str(number)),
        button("Delete", "delete", number),
        class_="hs-group fixed",
    )


def _step_form(number: int, step: Step) -> None:
    key = f"step-{digest(number, step.title, step.caption, step.shows)}"
    with st.form(key):
        title = st.text_input("Title of the step", step.title, key=f"{key}-title")
        caption = st.text_area("Caption", step.caption, key=f"{key}-caption", height=70)
        shows = st.radio(
            "It shows", list(_SHOWS), list(_SHOWS).index(step.shows), format_func=_SHOWS.__getitem__
        )
        if widgets.save_or_cancel("edit"):
            with widgets.errors_in_place():
                tours.change_step(number, replace(step, title=title, caption=caption, shows=shows))
                address.update(edit="")
                st.rerun()


def _downloads(name: str, key: str, steps: list[Step]) -> None:
    opened, look = workspace(), {"type": "tertiary", "icon": ":material/download:"}
    with st.container(horizontal=True):
        widgets.file_button(
            "As one HTML file",
            f"tour-{key}.html",
            lambda: export_steps(opened, name or "Hopscope", steps),
            **look,
        )
        widgets.file_button(
            "As a tour file",
            f"tour-{key}.json",
            lambda: tours.tour_json(name or "Guided tour", steps),
            **look,
        )
