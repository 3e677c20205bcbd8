"""Overview: how good each system is, what the graph adds, and whether its confidence can be trusted."""

from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from hopscope.core.analysis.public import Run, calibration, calibration_error, graph_effect
from hopscope.core.data.public import COMMONSENSEQA
from hopscope.core.measures.statistics import p_text
from hopscope.core.models.public import BASELINE, joint_models, model_title
from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import BLUE, GREY, ORANGE, PALE
from hopscope.core.prepare.first_run import MAIN_MODELS
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, heading, notice, show
from hopscope.dashboard.components.charts import chart, error_bars, rate_chart
from hopscope.dashboard.components.tiles import Tile, tiles
from hopscope.dashboard.components.toolbar import flan_note, offer_graph_alone, title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import TEXT_ALONE, Setup


class Bar(NamedTuple):
    setup: Setup
    control: str | None
    colour: str


def note_training_data(setup: Setup) -> None:
    if setup.dataset and setup.dataset != COMMONSENSEQA and setup.model in MAIN_MODELS:
        note = f"{model_title(setup.model)} was trained on {COMMONSENSEQA.title} only. Train it here with "
        command = f"hopscope train {setup.model} --dataset {setup.dataset.name}"
        show(tag("p", note, tag("code", command), class_="hs-muted"))


def possible_bars(setup: Setup) -> list[Bar]:
    """The main systems whose text model has scored these questions, their baselines, and the viewer's own."""
    bars = []
    for text in setup.ready_text_models():
        systems = [setup.with_models(model, text) for model in MAIN_MODELS]
        for system in systems:
            bars.append(Bar(system, None, BLUE))
            if text == "none":
                bars.append(Bar(system, "no-edges", PALE))
        if text != "none":
            # Any run beside a text model holds that model's own answers.
            bars.append(
                Bar(setup if setup.system and setup.text_model == text else systems[0], TEXT_ALONE, PALE)
            )
    bars += [
        Bar(setup.with_models(model, model), None, BLUE)
        for model in joint_models()
        if setup.has_scored(model)
    ]
    bars.append(Bar(setup.with_models(BASELINE, "none"), None, PALE))
    bars += [Bar(setup.with_models(name, "none"), None, ORANGE) for name in setup.saved_runs]
    if all(bar.control or bar.setup.title != setup.title for bar in bars):
        bars.insert(0, Bar(setup, None, BLUE))
    return bars


def accuracy_chart(setup: Setup) -> None:
    possible, size = possible_bars(setup), len(setup.questions)
    runs_all = bool(address.get("all")) and not is_read_only()
    shown = [bar for bar in possible if runs_all or bar.setup.is_ready(bar.control)]
    rows = []
    for system, control, colour in shown:
        with widgets.errors_in_place():  # One damaged run hides no other.
            run = system.run(control)
            name = run.name if len(run.outcomes) == size else f"{run.name} ({len(run.outcomes):,} questions)"
            errors = Pick(parameters=system.parameters | {"control": control or "", "result": "wrong"})
            if run.accuracy:
                rows.append((name, run.accuracy, colour, errors))
    about = "With 95% intervals; grey bars are baselines. Click one for its errors."
    has_flan = any(bar.setup.text_model.startswith("flan") and bar.setup.system for bar in shown)
    heading("Accuracy", f"{about} {flan_note(setup)}" if has_flan else about)
    rate_chart("accuracy", rows, "The accuracy of each system")
    if missing := len(possible) - len(shown):
        note = tag("span", f"Not yet run on these {size:,} questions: {missing} more.", class_="hs-muted")
        start = not is_read_only() and button("Run the other systems", "set", "all", "1")
        board("other-systems", tag("div", note, start, class_="hs-bar"))
    widgets.csv_button("accuracy", lambda: [{"system": name} | rate._asdict() for name, rate, *_ in rows])


def headline_tiles(setup: Setup, run: Run) -> None:
    assert run.accuracy
    interval = f"95% interval {run.accuracy.low:.1%} to {run.accuracy.high:.1%}"
    right = Pick(parameters={"result": "right"})
    shown = [Tile(f"{run.accuracy.value:.1%}", f"of {len(run.marks):,} right: {run.name}", interval, right)]
    if setup.system:
        effect = graph_effect(run, setup.system)
        without = "the same model with no edges" if setup.text_model == "none" else "the text model alone"
        gain = effect.gain
        test = f"{gain.low * 100:+.1f} to {gain.high * 100:+.1f}; McNemar {p_text(effect.p_value)}"
        fixed, broken, changed = (Pick(parameters={"graph": how}) for how in ("fixed", "broken", "changed"))
        shown += [
            Tile(f"{len(effect.only_first):,}", "fixed by the graph", f"wrong for {without}", fixed),
            Tile(f"{len(effect.only_second):,}", "broken by the graph", f"right for {without}", broken),
            Tile(f"{gain.value * 100:+.1f}", "points from the graph", test, changed),
        ]
    tiles("headline", shown)


def calibration_chart(run: Run) -> None:
    bins = calibration(run)
    if not bins:
        heading("Calibration", "This run has labels but no probabilities.")
        return
    heading(
        "Calibration",
        "On the diagonal, confidence equals accuracy. "
        f"The mean gap is {calibration_error(bins) * 100:.1f} points.",
    )
    dots = go.Scatter(
        x=[group.confidence for group in bins],
        y=[group.accuracy.value for group in bins],
        error_y=error_bars([group.accuracy for group in bins]),
        mode="markers",
        marker={"color": BLUE, "size": [9 + 20 * (len(group.ids) / len(run.marks)) ** 0.5 for group in bins]},
        hovertext=[f"{len(group.ids):,} questions, {group.accuracy.value:.0%} right" for group in bins],
        hoverinfo="text",
    )
    axis = {"range": [0, 1.04], "tickformat": ".0%"}
    figure = go.Figure(dots).update_layout(
        xaxis=axis | {"title": "Probability given to the answer"}, yaxis=axis | {"title": "Right"}
    )
    figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": GREY, "dash": "dot", "width": 1})
    picks = [Pick(f"answered at about {group.confidence:.0%}", group.ids) for group in bins]
    chart("calibration", figure, 380, lambda _, point: picks[point].browse(), "Accuracy against confidence")


setup = Setup.from_address()
toolbar(setup, title("Overview"))
current = setup.run()
if not current.marks:
    notice("These questions have no answers, so there is nothing to score. Browse shows the predictions.")
else:
    headline_tiles(setup, current)
    offer_graph_alone(setup)
    note_training_data(setup)
    with st.container(key="split-overview"):
        left, right = st.columns(2)
    with left:
        accuracy_chart(setup)
    with right:
        calibration_chart(current)
