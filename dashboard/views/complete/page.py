"""Complete: COMET grows a graph from any phrase or event, and marks what its training data lacks."""

import streamlit as st

from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import Scene, figure, switch
from hopscope.core.systems.comet.public import EXAMPLES, KINDS, METHODS, open_system, shown
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.changes import edit_controls, edit_list
from hopscope.dashboard.components.export_buttons import export_buttons
from hopscope.dashboard.components.toolbar import title
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import EDIT_HANDLERS, can_undo, current_edits
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.state.view import VIEW_HANDLERS, view_in_address
from hopscope.dashboard.views.complete import inputs
from hopscope.dashboard.views.complete.panels import edge_list, summary

handlers = {**VIEW_HANDLERS, **EDIT_HANDLERS, **inputs.HANDLERS}
examples = (button(shown(subject), "start", subject, kind) for subject, kind in EXAMPLES.items())
board(
    "toolbar",
    tag(
        "div", title("Complete"), tag("span", "Try", class_="hs-muted"), examples, class_="hs-bar hs-toolbar"
    ),
    handlers=handlers,
)
inputs.subject_form()

growth, edits = inputs.current_growth(), current_edits()
explanation = open_system(workspace().tools).explain(growth, edits)
scene, decoding = Scene(explanation, view_in_address(explanation.question, "grown")), growth.decoding
controls = tag(
    "div",
    tag("span", "Read as", class_="hs-muted"),
    switch("Kind of subject", "kind", {kind: kind.capitalize() for kind in KINDS}, inputs.current_kind()),
    bool(address.get("grown")) and button("Fold again", "update", {"grown": "", "select": ""}),
    tag("span", class_="hs-gap"),
    decoding.method == "top-k" and button("Draw again", "set", "seed", str(decoding.seed + 1)),
    switch("Decoding", "decoding", {method: method.capitalize() for method in METHODS}, decoding.method),
    decoding.method != "greedy"
    and switch("Objects for each relation", "count", inputs.COUNTS, str(decoding.width)),
    class_="hs-bar",
)
with st.container(key="split-question"):
    picture, side = st.columns([5, 2])
with picture:
    board("graph", figure(scene, {}, True, controls), handlers=handlers, selected=address.get("select"))
with side:
    changes = can_undo() and [edit_list(edits, explanation.graph), edit_controls()]
    board("summary", summary(growth, explanation.graph), changes, handlers=handlers)
    inputs.relation_form(growth, explanation.graph)
    if section := widgets.section("All edges", "edges"):
        with section:
            edge_list(explanation.graph)
    if section := widgets.section("Export", "share"):
        with section:
            export_buttons(scene)
