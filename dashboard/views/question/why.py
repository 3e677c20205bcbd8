"""The Why tab: a choice's paths, what separates it from another, and all of its edges."""

import math
from functools import lru_cache
from html import escape

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.public import Report
from hopscope.core.contract import ChoiceResult
from hopscope.core.explain.public import contrast, contrast_sentence
from hopscope.core.picture.markup import action, button, cells, join, lights, shorten, table, tag
from hopscope.core.picture.public import BLUE, edge_rows, edge_table, path_list, switch
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, show
from hopscope.dashboard.components.charts import chart
from hopscope.dashboard.components.question_list import cause_chips
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import EDIT_HANDLERS
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.state.view import VIEW_HANDLERS, light
from hopscope.dashboard.views.question.context import Context
from hopscope.dashboard.views.question.notes import notes_section
from hopscope.dashboard.views.question.share import share_section

LISTED_PATHS, LISTED_EDGES, TABLE_ROWS = 3, 4, 200
SURE = 0.99
_contrast = lru_cache(maxsize=32)(contrast)


def why_tab(context: Context) -> None:
    explanation, choice = context.explanation, context.scene.choice
    title = tag("h3", f"Paths to {choice.label}, “{choice.text}”")
    count = len(choice.paths) if context.scene.view.stage == "paths" else LISTED_PATHS
    paths = explanation.stages != ("subgraph",) and [title, path_list(explanation, choice, count)]
    board(
        "why",
        _causes(context),
        paths,
        _saturated(context),
        _against(context),
        handlers={**VIEW_HANDLERS, **EDIT_HANDLERS},
    )
    is_paired = len(context.scene.measures) > 1
    about = "All its edges: attention against effect" if is_paired else "All its edges"
    if choice.edges and (container := widgets.section(about, "edges")):
        with container:
            if is_paired:
                _scatter(choice)
            more = len(choice.edges) > TABLE_ROWS and tag(
                "p", f"The CSV has all {len(choice.edges):,}.", class_="hs-muted"
            )
            board(
                "edges",
                tag("div", edge_table(context.scene, choice, TABLE_ROWS), class_="hs-scroll short"),
                more,
                handlers=VIEW_HANDLERS,
            )
            widgets.csv_button("edges", lambda: edge_rows(choice))
    if not address.get("ask"):
        notes_section(context.question)
    share_section(context)


def _causes(context: Context) -> Markup | None:
    question, setup = context.question, context.setup
    if context.edits or question.answer in (None, context.explanation.prediction):
        return None
    run = workspace().evaluate(setup.model, setup.text_model, [question], weight=setup.weight)
    (row,) = Report(run, workspace().tools.store(), setup.system).rows
    return tag(
        "div",
        cause_chips(row),
        button("Examine the error", "go", "errors", {"q": question.id}),
        class_="hs-bar",
    )


def _saturated(context: Context) -> Markup | None:
    explanation = context.explanation
    if not explanation.has_text_term or max(c.text_score or 0 for c in explanation.choices) < math.log(SURE):
        return None
    note = tag("span", "The text model is so sure that edges barely move the answer.", class_="hs-muted")
    return tag("div", note, button("See the graph alone", "set", "text", "none"), class_="hs-title spaced")


def _against(context: Context) -> Markup | None:
    case, question, label = context.case, context.explanation.question, context.scene.choice.label
    if case is None:
        return None
    others = {other: other for other in question.labels if other != label}
    rival = address.one_of("rival", others)
    picker = tag(
        "div",
        tag("h3", f"Why {label} and not"),
        switch("The other choice", "rival", others, rival),
        class_="hs-bar spaced",
    )
    if not rival:
        return picker
    found = _contrast(case, label, rival)
    terms = (
        f"text {found.text_lead:+.2f}, graph {found.graph_lead:+.2f}"
        if context.explanation.has_text_term
        else f"{found.graph_lead:+.2f}"
    )
    rows = (
        tag(
            "tr",
            cells(case.graph.name(triple), f"{share:+.2f}"),
            data_lights=lights([triple]),
            data_act=action("light", [triple]),
            tabindex=0,
        )
        for triple, share in found.edges[:LISTED_EDGES]
    )
    cuts: object = found.cuts and [
        tag(
            "ul",
            (tag("li", case.graph.name(triple), data_lights=lights([triple])) for triple in found.cuts),
        ),
        button("Make these cuts" if len(found.cuts) > 1 else "Make this cut", "cut", *found.cuts),
    ]
    return join(
        picker,
        tag("p", f"{found.leader} leads {found.rival} in log-odds: {terms}.", class_="hs-muted"),
        bool(found.edges) and table(["Edge", "Lead it gives"], rows, "numbers"),
        tag("p", contrast_sentence(found, question), class_="spaced"),
        cuts,
    )


def _scatter(choice: ChoiceResult) -> None:
    edges = [edge for edge in choice.edges if edge.effect is not None]
    dots = go.Scatter(
        x=[edge.attention for edge in edges],
        y=[100 * (edge.effect or 0) for edge in edges],
        mode="markers",
        marker={"color": BLUE, "size": 9, "opacity": 0.7},
        hovertext=[escape(shorten(edge.name, 500)) for edge in edges],
        hoverinfo="text",
    )
    figure = go.Figure(dots).update_layout(
        xaxis={"title": "Attention", "tickformat": ".0%"}, yaxis={"title": "Effect, points"}
    )
    with st.container():
        chart(
            "scatter",
            figure,
            220,
            lambda _, point: light([list(edges[point].triple)]),
            "Each edge's attention against its effect",
        )
        show(
            tag(
                "p",
                "They disagree where a dot is far right but low, or high but far left. "
                "Click one to light it.",
                class_="hs-muted",
            )
        )
