"""Faithfulness: whether the graph matters to a system, and whether attention shows the edges that do."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from hopscope.core.analysis.public import compare, graph_verdict, text_alone
from hopscope.core.arrays import Array
from hopscope.core.explain.public import (
    SIZES,
    Faithfulness,
    correlation_sentence,
    count_measured,
    headline,
)
from hopscope.core.measures.statistics import mean_estimate, p_text
from hopscope.core.models.public import BASELINE, CONTROLS
from hopscope.core.picture.markup import tag
from hopscope.core.picture.public import BLUE, GREY, ORANGE, PALE
from hopscope.core.runtime.public import DownloadNeeded, may_download
from hopscope.core.workspace import covered
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading, notice, show
from hopscope.dashboard.components.charts import chart, error_bars, rate_chart
from hopscope.dashboard.components.probe_card import probe_card
from hopscope.dashboard.components.toolbar import offer_graph_alone, title, toolbar
from hopscope.dashboard.state import background
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import Setup

LINES = {
    "attention": ("By attention", BLUE, "solid"),
    "effect": ("By each edge’s own effect", ORANGE, "dash"),
    "random": ("At random", GREY, "dot"),
}
MOVED = 0.05


def controls_chart(setup: Setup) -> None:
    intact = setup.run()
    if not intact.accuracy:
        heading("Does the graph matter?", "These questions have no answers, so accuracy cannot be measured.")
        return
    runs = {name: setup.run(control) for control, name in CONTROLS.items()}
    runs["Relation-count baseline"] = setup.with_models(BASELINE, "none").run()
    runs |= {"Text alone": text_alone(intact)} if setup.text_model != "none" else {}
    paired = {name: compare(intact, run) for name, run in runs.items()}
    finding, *evidence = graph_verdict(
        *(paired[CONTROLS[control]] for control in ("no-edges", "shuffled", "no-direct"))
    )
    heading("Does the graph matter?")
    show(tag("p", tag("b", finding), " ", " ".join(evidence)))
    bars = [
        (
            "The graph as it is",
            intact.accuracy,
            BLUE,
            Pick("answered right", [key for key, mark in intact.marks.items() if mark]),
        )
    ]
    bars += [
        (
            f"{name} ({p_text(paired[name].p_value)})",
            run.accuracy,
            PALE,
            Pick(f"right, but wrong with: {name.lower()}", paired[name].only_first),
        )
        for name, run in runs.items()
        if run.accuracy
    ]
    rate_chart("controls", bars, "Accuracy under each control")
    widgets.csv_button("controls", lambda: [{"control": name} | rate._asdict() for name, rate, *_ in bars])


def curves_chart(key: str, curves: dict[str, Array], measured: Faithfulness, axis: str) -> None:
    figure, ids = go.Figure(), np.array(measured.ids)
    for order, (name, colour, dash) in LINES.items():
        means = [mean_estimate(column) for column in curves[order].T]
        figure.add_scatter(
            name=name,
            x=SIZES,
            y=[mean.value for mean in means],
            error_y=error_bars(means),
            line={"color": colour, "dash": dash},
            marker_size=8,
            hovertemplate="%{x} edges: %{y:.1%}<extra></extra>",
        )
    figure.update_layout(
        xaxis={"title": axis, "tickvals": SIZES},
        yaxis={"title": "Probability of the answer", "tickformat": ".0%"},
    )

    def browse(trace: int, point: int) -> None:
        order = list(LINES)[trace]
        moved = np.abs(curves[order][:, point] - curves[order][:, 0]) >= (MOVED if point else 0)
        change = f" moves {MOVED * 100:.0f} points or more" if point else ""
        Pick(f"{key} of {SIZES[point]} edges by {order}{change}", ids[moved].tolist()).browse()

    chart(key, figure, 300, browse, f"The {key} curves")


def correlation_chart(measured: Faithfulness) -> None:
    if measured.correlation:
        heading("Does attention rank edges as effect does?", correlation_sentence(measured))
        centres, ids = np.arange(-0.9, 1, 0.2), np.array(measured.ids)
        bins = np.floor((measured.correlations + 1) * 5).clip(max=9)
        picks = [
            Pick(f"rank correlation near {centre:.1f}", ids[bins == place].tolist())
            for place, centre in enumerate(centres)
        ]
        bars = go.Bar(
            x=centres,
            y=[len(pick.ids) for pick in picks],
            marker_color=BLUE,
            hovertemplate="%{y} questions<extra></extra>",
        )
        figure = go.Figure(bars).update_layout(
            xaxis={"title": "Rank correlation"}, yaxis={"title": "Questions"}
        )
        chart(
            "correlation",
            figure,
            270,
            lambda _, point: picks[point].browse(),
            "A histogram of rank correlations",
        )


def results(setup: Setup) -> None:
    measured = setup.faithfulness
    with st.container(key="split-overview"):
        left, right = st.columns(2)
    with left:
        controls_chart(setup)
    with right:
        correlation_chart(measured)
    heading("Does attention show the edges that matter?")
    show(tag("p", " ".join(headline(measured))))
    if measured.ids:
        with st.container(key="split-overview-curves"):
            left, right = st.columns(2)
        with left:
            curves_chart("deletion", measured.deletion, measured, "Top edges cut (a steeper fall is better)")
        with right:
            curves_chart(
                "insertion",
                measured.insertion,
                measured,
                "Top edges kept, all others cut (a steeper rise is better)",
            )
        kinds = {"deletion": measured.deletion, "insertion": measured.insertion}
        widgets.csv_button(
            "curves",
            lambda: [
                {"curve": kind, "order": order, "edges": size} | mean_estimate(column)._asdict()
                for kind, curves in kinds.items()
                for order in LINES
                for size, column in zip(SIZES, curves[order].T, strict=True)
            ],
        )


def measure(setup: Setup) -> None:
    """The controls come first, so that the count of measured questions tells when all is done."""
    may_download.set(lambda model: False)
    if setup.run().accuracy:
        for control in CONTROLS:
            setup.run(control)
        setup.with_models(BASELINE, "none").run()
    _ = setup.faithfulness


def offer_to_measure(setup: Setup, done: int, total: int) -> None:
    about = (
        f"Hopscope cuts edges from each of the {total:,} graphs, runs the model again, and "
        "repeats the run with the graph damaged in four ways."
    )
    job = f"faithfulness {setup}"
    if background.is_running(job):
        heading("Being measured", f"{about} It goes on if you leave this page, and the result appears here.")
        return
    state = f"Measured for {done:,} of {total:,} questions" if done else "Not yet measured for this system"
    if is_read_only():
        heading(state, f"{about} This server is read-only, so only its owner can run that.")
        return
    heading(state, f"{about} For the dev set that takes a few minutes. What is done is stored.")
    st.button(
        "Measure the rest" if done else "Measure faithfulness",
        type="primary",
        on_click=background.start,
        args=(job, "Measuring faithfulness", lambda: measure(setup)),
    )


setup = Setup.from_address()
toolbar(setup, title("Faithfulness"))
offer_graph_alone(setup)
if setup.system is None:
    notice("This is a saved run. Faithfulness needs a model that can be run again, such as ACP or MHGRN.")
elif not setup.system.offers.attention:
    controls_chart(setup)
    notice("This model has no attention, so there is none to test against the edges’ effects.")
else:
    questions = covered(setup.system, list(setup.questions.values()))
    if (done := count_measured(setup.system, questions)) == len(questions):
        results(setup)
    else:
        if not setup.dataset and not setup.is_ready() and (missing := setup.system.missing_downloads()):
            raise DownloadNeeded(missing[0])  # Here the viewer can be asked; in the job they cannot.
        offer_to_measure(setup, done, len(questions))
probe_card(setup)
