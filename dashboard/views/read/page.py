"""Read: SRLGRN answers from paragraphs, and shows the chain of sentences that supports the answer."""

from dataclasses import replace

import streamlit as st

from hopscope.core.contract import NO_EDITS
from hopscope.core.picture.public import Scene, figure, header, view_controls
from hopscope.core.systems.srlgrn.public import Problem, missing_models, open_system, sentence_name
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.changes import changes_board
from hopscope.dashboard.components.examples import current_id, examples_bar, start, unpack
from hopscope.dashboard.components.export_buttons import export_buttons
from hopscope.dashboard.components.progress import quietly
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import EDIT_HANDLERS, current_edits
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.state.view import VIEW_HANDLERS, view_in_address
from hopscope.dashboard.views.read.inputs import ask_form
from hopscope.dashboard.views.read.panels import answer_notes, chain_panel, paragraphs_panel
from hopscope.dashboard.views.read.sets import problem_sets, problems_of

sets = problem_sets()
source = address.one_of("from", sets, "sample")
problems = problems_of(source)
problem = problems[current_id(list(problems), "question", sets[source])]
typed = ""
if address.get("ask"):
    question, typed = unpack(address.get("ask"))
    problem = Problem.ask(question, typed)
examples_bar("Read", "question", "Ask your own", sets, list(problems))

if address.get("form"):
    if packed := ask_form(problem, typed):
        start(ask=packed)
        st.rerun()
else:
    system, edits = open_system(workspace().tools), current_edits()
    # Effects take a run of the encoder for each sentence, so the page is first drawn without them.
    # Not if they may need a download, whose offer and progress must be seen.
    case = system.case(problem, edits)
    view = view_in_address(case.question, "chain")
    with_effects = case.is_measured or view.measure == "effect" or bool(missing_models())
    explanation, found = system.explain(problem, edits, with_effects), system.answer(problem, edits)
    before = system.explain(problem, NO_EDITS) if edits else None
    gold = tuple(sentence_name(*fact) for fact in sorted(problem.support))
    scene = Scene(explanation, replace(view, pinned=gold), before, is_sample=source == "sample" and not typed)
    handlers = {**VIEW_HANDLERS, **EDIT_HANDLERS}
    board("header", header(scene), answer_notes(problem, explanation, found))
    with st.container(key="split-question"):
        picture, side = st.columns([5, 2])
    with picture:
        drawn = figure(scene, {}, True, view_controls(scene))
        board("graph", drawn, handlers=handlers, selected=address.get("select"))
    with side:
        name, container = widgets.tabs({"chain": "Chain", "paragraphs": "Paragraphs", "what-if": "What if"})
        with container:
            if name == "what-if":
                changes_board(explanation, before)
            elif name == "paragraphs":
                board("paragraphs", paragraphs_panel(problem, found))
            else:
                label = scene.view.focus or explanation.prediction
                board("chain", chain_panel(problem, explanation, found, label), handlers=handlers)
        if (section := widgets.section("Export", "share")) and with_effects:
            with section:
                export_buttons(scene)
    if not with_effects:
        with quietly():
            system.explain(problem, edits)
        st.rerun()
