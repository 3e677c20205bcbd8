"""Question: one answer, its graph, and three tabs: Why, What if, Inside."""

import streamlit as st

from hopscope.core.contract import NO_EDITS, InputError
from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import figure, header, view_controls
from hopscope.core.systems.catalog import SPECS
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.ask_form import asked_question
from hopscope.dashboard.components.board import board, notice, show
from hopscope.dashboard.components.toolbar import flan_note, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.ahead import catch_up, explain_ahead
from hopscope.dashboard.state.edits import EDIT_HANDLERS, current_edits
from hopscope.dashboard.state.picks import current_pick
from hopscope.dashboard.state.session import Setup, senses
from hopscope.dashboard.state.view import PER_QUESTION, VIEW_HANDLERS
from hopscope.dashboard.views.question.context import Context
from hopscope.dashboard.views.question.inside import inside_tab
from hopscope.dashboard.views.question.what_if import what_if_tab
from hopscope.dashboard.views.question.why import why_tab

setup = Setup.from_address()
if asked := asked_question():
    question = asked
    toolbar(setup, tag("b", "Your question"), button("Ask another", "go", "ask", {}))
else:
    questions, last = setup.questions, st.session_state.get("last_question")
    wanted = address.get("q") or (last if last in questions else next(iter(questions)))
    if wanted not in questions:
        raise InputError(f"there is no question with the id {wanted!r} in this data")
    question = questions[wanted]
    st.session_state.last_question = wanted
    address.update(q=wanted)
    pick = current_pick()
    pick = pick if pick and wanted in pick.ids else None
    trail = [other for other in pick.ids if other in questions] if pick else list(questions)
    place = trail.index(wanted)

    def step(by: int) -> None:
        """From wherever the address is now, so that quick clicks all count."""
        here = trail.index(address.get("q")) if address.get("q") in trail else place
        address.update(**dict.fromkeys(PER_QUESTION, ""), q=trail[(here + by) % len(trail)])

    toolbar(
        setup,
        button("‹ Previous", "step", -1, data_hotkey="ArrowLeft"),
        button("Next ›", "step", 1, data_hotkey="ArrowRight"),
        tag("span", f"{place + 1:,} of {len(trail):,}", pick and " listed", title=pick and pick.title),
        tag("span", wanted, class_="hs-muted hs-id"),
        handlers={"step": step},
    )

catch_up(setup, question)
context = Context(setup, question, current_edits() if setup.system else NO_EDITS)
explanation, scene = context.explanation, context.scene
if address.get("edits") and not setup.system:
    notice(
        "A saved run cannot be run again, so your edits are not applied. Another model takes them up again."
    )
scroll_here = st.session_state.pop("show_result", False) and tag("span", data_reveal="")
board("header", header(scene), scroll_here)

with st.container(key="split-question"):
    picture, side = st.columns([5, 2])
with picture:
    penman, is_open = explanation.graph.penman, bool(address.get("penman"))
    toggle = bool(penman) and button(
        "PENMAN", "set", "penman", "" if is_open else "1", aria_pressed=str(is_open).lower()
    )
    controls = [view_controls(scene, toggle), is_open and bool(penman) and tag("pre", penman)]
    drawn = figure(scene, senses(), explanation.can_rerun, controls)
    board("graph", drawn, handlers={**VIEW_HANDLERS, **EDIT_HANDLERS}, selected=address.get("select"))
with side:
    name, container = widgets.tabs({"why": "Why", "what-if": "What if", "inside": "Inside"})
    with container:
        if address.get("support") and "rnnlogic" in SPECS:
            from hopscope.dashboard.views.rules.support import support_board

            support_board()
        {"why": why_tab, "what-if": what_if_tab, "inside": inside_tab}[name](context)
    if explanation.text_model.startswith("flan"):
        show(tag("p", flan_note(setup), class_="hs-muted"))
if not asked:
    explain_ahead(setup, questions[trail[(place + 1) % len(trail)]])
