"""Overview: how good each system is, what the graph adds, and whether its confidence can be trusted."""

import plotly.graph_objects as go
import streamlit as st

from hopscope.core.analysis.comparison import calibration, calibration_error, compare
from hopscope.core.analysis.runs import Run, load_run, text_alone
from hopscope.core.data.datasets import COMMONSENSEQA
from hopscope.core.measures.statistics import p_text
from hopscope.core.models.registry import BASELINE, joint_models, model_title
from hopscope.core.picture.markup import tag
from hopscope.core.picture.palette import BLUE, GREY, ORANGE, PALE
from hopscope.core.prepare.first_run import MAIN_MODELS
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading, notice, show
from hopscope.dashboard.components.charts import Pick, chart, error_bars, rate_chart
from hopscope.dashboard.components.tiles import Tile, tiles
from hopscope.dashboard.components.toolbar import flan_note, offer_graph_alone, title, toolbar
from hopscope.dashboard.state.session import Setup


def errors_of(run: Run, name: str, **parameters: str) -> Pick:
    return Pick(f"wrong for {name}", [key for key, right in run.marks.items() if not right], parameters)


def note_training_data(setup: Setup) -> None:
    if setup.dataset and setup.dataset != COMMONSENSEQA and setup.model in MAIN_MODELS:
        note = f"{model_title(setup.model)} was trained on {COMMONSENSEQA.title} only. Train it here with "
        command = f"hopscope train {setup.model} --dataset {setup.dataset.name}"
        show(tag("p", note, tag("code", command), class_="hs-muted"))


def accuracy_chart(setup: Setup) -> None:
    rows: list[tuple[str, Run, str, dict[str, str]]] = []
    for text in setup.ready_text_models():
        for model in MAIN_MODELS:
            run = setup.with_models(model, text).run()
            rows.append(
                (
                    f"{run.name} alone" if text == "none" else run.name,
                    run,
                    BLUE,
                    {"model": model, "text": text},
                )
            )
            if text == "none":
                rows.append(
                    (f"{run.name} with no edges", setup.with_models(model, text).run("no-edges"), PALE, {})
                )
        if text != "none":
            rows.append((f"{text} alone", text_alone(run), PALE, {}))
    pairs = [(model, model) for model in joint_models() if setup.has_scored(model)]
    for model, text in pairs + [(setup.model, setup.text_model)] * bool(setup.system):
        parameters = {"model": model, "text": text}
        if model != BASELINE and all(parameters != listed for *_, listed in rows):
            run = setup.with_models(model, text).run()
            rows.append((run.name + " alone" * (text == "none"), run, BLUE, parameters))
    rows.append(
        (
            "Relation-count baseline",
            setup.with_models(BASELINE, "none").run(),
            PALE,
            {"model": BASELINE, "text": "none"},
        )
    )
    rows += [
        (name, load_run(name, list(setup.questions.values())), ORANGE, {"model": name})
        for name in setup.saved_runs
    ]
    size = len(setup.questions)
    bars = [
        (
            name + f" ({len(run.outcomes):,} questions)" * (len(run.outcomes) < size),
            run.accuracy,
            colour,
            errors_of(run, name, **parameters),
        )
        for name, run, colour, parameters in rows
        if run.accuracy
    ]
    has_flan = any(parameters.get("text", "").startswith("flan") for *_, parameters in rows)
    about = "With 95% intervals; grey bars are baselines. Click one for its errors."
    heading("Accuracy", about + f" {flan_note(setup)}" * has_flan)
    rate_chart("accuracy", bars, "The accuracy of each system")
    widgets.csv_button("accuracy", lambda: [{"system": name} | rate._asdict() for name, rate, *_ in bars])


def headline_tiles(setup: Setup, run: Run) -> None:
    assert run.accuracy
    interval = f"95% interval {run.accuracy.low:.1%} to {run.accuracy.high:.1%}"
    shown = [
        Tile(
            f"{run.accuracy.value:.1%}",
            f"of {len(run.marks):,} right: {run.name}",
            interval,
            errors_of(run, run.name),
        )
    ]
    if setup.system:
        has_text = setup.system.text_model != "none"
        paired = compare(run, text_alone(run) if has_text else setup.run("no-edges"))
        without, gain = "the text model alone" if has_text else "the same model with no edges", paired.gain
        test = f"{gain.low * 100:+.1f} to {gain.high * 100:+.1f}; McNemar {p_text(paired.p_value)}"
        shown += [
            Tile(
                f"{len(paired.only_first):,}",
                "fixed by the graph",
                f"wrong for {without}",
                Pick("fixed by the graph", paired.only_first),
            ),
            Tile(
                f"{len(paired.only_second):,}",
                "broken by the graph",
                f"right for {without}",
                Pick("broken by the graph", paired.only_second),
            ),
            Tile(
                f"{gain.value * 100:+.1f}",
                "points from the graph",
                test,
                Pick("changed by the graph", paired.only_first + paired.only_second),
            ),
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
