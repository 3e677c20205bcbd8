"""Tour: the guided story and the presenter's own, in presentation mode."""

from pathlib import Path

import streamlit as st

from hopscope.core.contract import InputError
from hopscope.core.tours import stored as tours
from hopscope.core.tours.public import Step
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading
from hopscope.dashboard.components.deleted import offer_undo
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup
from hopscope.dashboard.views.tour.outline import outline
from hopscope.dashboard.views.tour.player import play


def receive_tour(path: Path, name: str) -> None:
    tour = tours.read_tour(path)
    tours.add_steps(name or tour.name, tour.steps, must_be_new=True)
    st.rerun()


setup = Setup.from_address()
steps: list[Step] = []
if wanted := address.get("tour"):
    with widgets.errors_in_place():
        if not (steps := list(tours.tour_steps(wanted).values())):
            raise InputError(f"there is no tour named “{wanted}” here; choose one below")
elif address.get("step"):
    steps = setup.guided_tour
if steps and address.get("step"):
    play(steps)
else:
    toolbar(setup, title("Tour"), models=False)
    guided, mine = st.columns(2, gap="large")
    with guided:
        outline("", dict(enumerate(setup.guided_tour)))
    with mine:
        with widgets.errors_in_place():
            for tour_name in tours.tour_names():
                with widgets.errors_in_place():
                    outline(tour_name, tours.tour_steps(tour_name))
        offer_undo("step")
        if not is_read_only():
            heading(
                "Make your own",
                "On the Question page, set up any view, then choose “Export, or add to a tour”. "
                "Or load a tour file:",
            )
            widgets.upload_form("tour", "Load the tour", receive_tour)
