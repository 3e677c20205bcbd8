"""Take the current view away: as a file, or as a step of a tour."""

from dataclasses import replace

import streamlit as st

from hopscope.core.tours.stored import add_steps
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.components.export_buttons import export_buttons
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.views.question.context import Context


def share_section(context: Context) -> None:
    container = widgets.section("Export" if is_read_only() else "Export, or add to a tour", "share")
    if not container:
        return
    with container:
        export_buttons(context.scene)
        if not is_read_only():
            _tour_form(context)


def _tour_form(context: Context) -> None:
    with st.form("tour-step", border=False):
        name = st.text_input("Tour", st.session_state.get("tour_name", "My tour"), key="step-tour")
        title = st.text_input("Title of the step", key="step-title")
        caption = st.text_area("Caption", height=70, key="step-caption")
        if st.form_submit_button("Add this view"):
            with widgets.errors_in_place():
                add_steps(
                    name, [replace(context.step, title=title, caption=caption, view=context.scene.view)]
                )
                st.session_state.tour_name = name
                notice("Added. Play it or reorder it on the Tour page.")
