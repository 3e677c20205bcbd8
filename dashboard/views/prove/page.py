"""Prove: PRover says whether a statement follows from facts and rules, and draws its proof."""

import streamlit as st

from hopscope.core.picture.public import Scene, View, figure, header
from hopscope.core.systems.prover.public import Problem, open_system
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.changes import edit_controls
from hopscope.dashboard.components.examples import current_id, examples_bar, start, unpack
from hopscope.dashboard.components.export_buttons import export_buttons
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import EDIT_HANDLERS, can_undo, current_edits
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.views.prove.inputs import statement_input, theory_form, with_statement
from hopscope.dashboard.views.prove.panels import reading_panel, theory_panel
from hopscope.dashboard.views.prove.sets import theories_of, theory_sets

sets = theory_sets()
source = address.one_of("from", sets, "sample")
theories = theories_of(source)
theory = theories[current_id(list(theories), "theory", sets[source])]
typed = ""
if address.get("ask"):
    statement, typed = unpack(address.get("ask"))
    theory = Problem.ask(typed, statement)
problem = with_statement(theory)
examples_bar("Prove", "theory", "Write your own", sets, list(theories))

if address.get("form"):
    if packed := theory_form(problem, typed):
        start(ask=packed)
        st.rerun()
else:
    statement_input(theory, problem.queries[0].statement)
    system = open_system(workspace().tools)
    explanation = system.explain(problem, current_edits())
    scene = Scene(explanation, View("proof"), is_sample=source == "sample" and not typed)
    board("header", header(scene))
    with st.container(key="split-question"):
        picture, side = st.columns([5, 2])
    with picture:
        board("graph", figure(scene, {}, True), handlers=EDIT_HANDLERS, selected=address.get("select"))
    with side:
        name, container = widgets.tabs({"theory": "Theory", "reading": "Reading"})
        with container:
            if name == "reading":
                board("reading", reading_panel(system, problem, explanation))
            else:
                controls = can_undo() and edit_controls()
                board("theory", theory_panel(problem, explanation), controls, handlers=EDIT_HANDLERS)
        if section := widgets.section("Export", "share"):
            with section:
                export_buttons(scene)
