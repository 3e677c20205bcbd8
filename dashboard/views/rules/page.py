"""Rules: RNNLogic ranks the answers to a query, and shows the rules and paths that add up to each score."""

import streamlit as st

from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import Scene, View, figure, switch
from hopscope.core.systems.rnnlogic.public import CONCEPTNET, FAMILY, RuleSystem, shown_choice
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.changes import edit_controls, edit_list
from hopscope.dashboard.components.export_buttons import export_buttons
from hopscope.dashboard.components.toolbar import title
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import can_undo, current_edits
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.views.rules import inputs, panels


def show_answers(system: RuleSystem, head: str, relation: str, is_sample: bool) -> None:
    edits, wanted = current_edits(), address.get("answer")
    ranking, before = system.rank(head, relation, edits), system.rank(head, relation)
    explanation = system.explain(head, relation, edits, wanted, address.get("rule"))
    scene = Scene(explanation, View("rules"), is_sample=is_sample)
    shown = shown_choice(explanation, scene.view)
    is_answered = bool(wanted or len(ranking.order))
    handlers = inputs.handlers(system, head, relation, shown.text if is_answered else "")
    board(
        "header",
        panels.answer_cards(explanation, shown, ranking, before),
        panels.known_answers(ranking),
        (
            tag("p", notice, class_="hs-notice spaced")
            for notice in [*system.knowledge.notices, *explanation.notices, ranking.caution]
            if notice
        ),
        handlers=handlers,
    )
    with st.container(key="split-question"):
        picture, side = st.columns([5, 2])
    if is_answered:
        with picture:
            back = bool(address.get("rule")) and tag(
                "div", button("‹ All rules", "set", "rule", ""), class_="hs-bar"
            )
            board("graph", figure(scene, {}, True, back), handlers=handlers, selected=address.get("select"))
    with side:
        tab, container = widgets.tabs({"why": "Why", "answers": "All answers", "rules": "All rules"})
        with container:
            if tab == "answers":
                board("answers", panels.answers_panel(ranking, before), handlers=handlers)
                widgets.csv_button("answers", lambda: panels.answer_rows(ranking))
            elif tab == "rules":
                board("rules", panels.rules_panel(ranking), handlers=handlers)
                widgets.csv_button("rules", lambda: panels.rule_rows(ranking))
            elif is_answered:
                board("why", panels.sum_panel(shown), handlers=handlers)
                widgets.csv_button("contributions", lambda: panels.sum_rows(shown))
        # Below the tabs, so that a switch stays under the pointer.
        if can_undo():
            board("edits", edit_list(edits, explanation.graph), edit_controls(), handlers=handlers)
        if is_answered and (section := widgets.section("Export", "share")):
            with section:
                export_buttons(scene)


chosen, is_uploading = address.get("graph", FAMILY), bool(address.get("form")) and not is_read_only()
is_sample = chosen == FAMILY or (chosen == CONCEPTNET and workspace().data.is_sample)
bar = tag(
    "div",
    title("Rules"),
    switch("Graph", "graph", inputs.graph_titles(), None if is_uploading else chosen, "wrapping"),
    is_sample and not is_uploading and tag("span", "Model-written sample", class_="hs-muted"),
    tag("span", class_="hs-gap"),
    not is_read_only()
    and button(
        "Cancel" if is_uploading else "Your own triples", "update", {"form": "" if is_uploading else "1"}
    ),
    class_="hs-bar hs-toolbar",
)
board("toolbar", bar, handlers={"set": lambda _, name: inputs.choose_graph(name)})
if is_uploading:
    inputs.upload_form()
else:
    opened = inputs.current_system()
    query = inputs.current_query(opened)
    inputs.query_inputs(opened, *query)
    show_answers(opened, *query, is_sample)
