"""Tour: the guided story and the presenter's own, in presentation mode."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from hopscope.core.export.files import export_steps
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.files import digest
from hopscope.core.tours import stored as tours
from hopscope.core.tours.steps import Step, attribution, slide
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import ask_form, asked_question
from hopscope.dashboard.components.board import Handlers, board, heading
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup, workspace
from hopscope.dashboard.state.view import VIEW_HANDLERS, current_view


def play(steps: list[Step]) -> None:
    def number() -> int:
        return max(1, min(int(address.get("step")) if address.get("step").isdecimal() else 1, len(steps)))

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
        button("‹ Back", "by", -1, data_hotkey="ArrowLeft", disabled=number() == 1),
        button("Next ›", "by", 1, data_hotkey="ArrowRight", disabled=number() == len(steps)),
        tag("span", dots, class_="hs-dots"),
        tag("span", class_="hs-gap"),
        tag("span", attribution(workspace(), step), class_="hs-muted"),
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


def outline(name: str, steps: dict[int, Step]) -> None:
    """A tour's steps. `name` is empty for the guided tour, which cannot be changed."""
    numbers, is_editable, opened = list(steps), bool(name) and not is_read_only(), workspace()
    items = (
        tag(
            "div",
            tag(
                "span",
                tag("b", f"{place + 1}. {step.title} "),
                step.caption or (step.question and step.question.text),
            ),
            is_editable
            and tag(
                "span",
                button(
                    "↑",
                    "swap",
                    number,
                    numbers[place - 1],
                    aria_label=f"Move step {place + 1} up",
                    disabled=place == 0,
                ),
                button(
                    "↓",
                    "swap",
                    number,
                    numbers[(place + 1) % len(numbers)],
                    aria_label=f"Move step {place + 1} down",
                    disabled=number == numbers[-1],
                ),
                button("Delete", "delete", number),
                class_="hs-group fixed",
            ),
            class_="hs-item",
        )
        for place, (number, step) in enumerate(steps.items())
    )
    start = button(
        "Play" if name else "Play the guided tour", "update", {"tour": name, "step": "1"}, class_="hs-primary"
    )
    handlers: Handlers = {"swap": tours.swap_steps, "delete": tours.delete_step} if is_editable else {}
    key = digest(name)[:8] if name else "guided"
    board(
        f"outline-{key}",
        tag("div", tag("h2", name or "The guided tour"), start, class_="hs-title"),
        items,
        handlers=handlers,
    )
    look: dict[str, str] = {"type": "tertiary", "icon": ":material/download:"}
    with st.container(horizontal=True):
        widgets.file_button(
            "As one HTML file",
            f"tour-{key}.html",
            lambda: export_steps(opened, name or "Hopscope", list(steps.values())),
            **look,
        )
        widgets.file_button(
            "As a tour file",
            f"tour-{key}.json",
            lambda: tours.tour_json(name or "Guided tour", list(steps.values())),
            **look,
        )


def receive_tour(path: Path, name: str) -> None:
    tour = tours.read_tour(path)
    tours.add_steps(name or tour.name, tour.steps, must_be_new=True)
    st.rerun()


setup = Setup.from_address()
own = address.one_of("tour", tours.tour_names())
if address.get("step"):
    play(list(tours.tour_steps(own).values()) if own else setup.guided_tour)
else:
    toolbar(setup, title("Tour"), models=False)
    guided, mine = st.columns(2, gap="large")
    with guided:
        outline("", dict(enumerate(setup.guided_tour)))
    with mine:
        for tour_name in tours.tour_names():
            outline(tour_name, tours.tour_steps(tour_name))
        if not is_read_only():
            heading(
                "Make your own",
                "On the Question page, set up any view, then choose “Export, or add to a tour”. "
                "Or load a tour file:",
            )
            widgets.upload_form("tour", "Load the tour", receive_tour)
