"""Presentation mode: one step at a time, moved by keys or a clicker."""

from dataclasses import replace

import streamlit as st

from hopscope.core.picture.markup import button, tag
from hopscope.core.tours.public import Step, slide, step_attribution
from hopscope.dashboard.components.ask_form import ask_form, asked_question
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.state.view import VIEW_HANDLERS, current_view


def play(steps: list[Step]) -> None:
    def number() -> int:
        return address.number("step", 1, 1, len(steps))

    def move_to(wanted: int) -> None:
        address.update(step=str(max(1, min(wanted, len(steps)))), cut="", select="", open="", ask="")

    step, asked = steps[number() - 1], asked_question()
    if step.question is None and asked:
        step = replace(step, question=asked, caption="")
    if step.question:
        step = replace(
            step, view=replace(step.view, opened=step.view.opened + current_view(step.question).opened)
        )
    dots = (
        button("●", "to", n, aria_label=f"Step {n}", aria_current=n == number() and "step")
        for n in range(1, len(steps) + 1)
    )
    bar = tag(
        "div",
        button("‹ Back", "by", -1, data_hotkey="ArrowLeft PageUp", disabled=number() == 1),
        button("Next ›", "by", 1, data_hotkey="ArrowRight PageDown Space", disabled=number() == len(steps)),
        tag("span", dots, class_="hs-dots"),
        tag("span", class_="hs-gap"),
        tag("span", step_attribution(workspace(), step), class_="hs-muted"),
        bool(asked) and button("Ask another", "to", number()),
        button("Leave", "go", "tour", {}, data_hotkey="Escape"),
        class_="hs-bar hs-presenting",
    )
    board("presenter", bar, handlers={"to": move_to, "by": lambda by: move_to(number() + by)})
    drawn = tag("div", slide(workspace(), step, bool(address.get("cut"))), class_="hs-slide")
    board("slide", drawn, handlers=VIEW_HANDLERS, selected=address.get("select"))
    if step.question is None and (typed := ask_form(workspace().system(step.model, step.text_model))):
        address.update(ask=typed)
        st.rerun()
