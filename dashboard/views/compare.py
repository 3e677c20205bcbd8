"""Compare: where two runs agree, whether one is better, and one question in both graphs."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from hopscope.core.analysis.public import Comparison, Run, compare
from hopscope.core.contract import Question
from hopscope.core.explain.public import verdict
from hopscope.core.measures.statistics import SIGNIFICANCE, p_text
from hopscope.core.models.public import model_names, text_model_names
from hopscope.core.picture.markup import button, cells, join, table, tag
from hopscope.core.picture.public import Scene, figure, switch
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import Setup, senses
from hopscope.dashboard.state.view import current_view

GROUPS = {
    "only_first": "Only the first is right",
    "only_second": "Only the second",
    "neither": "Both wrong",
    "both": "Both right",
    "differ": "They differ",
    "agree": "They agree",
}


def pick_run(setup: Setup, label: str, name: str, default: str) -> Setup:
    imported = [setup.text_model] if setup.text_model in setup.saved_runs else []
    options = {
        f"{model}:{text}": setup.with_models(model, text).title
        for model in model_names()
        for text in (*text_model_names(model), *imported)
    }
    options |= {f"{run}:none": f"{run} (saved)" for run in setup.saved_runs}
    likely = (f"{default}:{text}" for text in (setup.text_model, default, "none"))
    wanted = next(key for key in (*likely, *options) if key in options)
    model, _, text = widgets.select(label, name, options, wanted).partition(":")
    return setup.with_models(model, text)


def other_model(setup: Setup) -> str:
    """The same variant of the other main model, where there is one."""
    kind, dash, variant = setup.model.partition("-")
    other = "acp" if kind == "mhgrn" else "mhgrn"
    return other + dash + variant if other + dash + variant in model_names() else other


def side(setup: Setup, question: Question, labels: tuple[str, ...]) -> Markup:
    explanation = setup.explain(question)
    scene = Scene(explanation, replace(current_view(question), only=labels, compact=True))
    opening = button("Open", "go", "question", {"q": question.id} | setup.parameters)
    said = tag("span", tag("b", f"{setup.title}. "), verdict(explanation)[0])
    return tag(
        "div",
        tag("div", said, opening, class_="hs-title"),
        (tag("p", text, class_="hs-notice") for text in explanation.notices),
        figure(scene, senses()),
    )


def by_agreement(first: Run, second: Run) -> dict[str, list[str]]:
    """For questions without answers."""
    groups: dict[str, list[str]] = {"differ": [], "agree": []}
    for key, outcome in first.by_id.items():
        if key in second.by_id:
            groups["agree" if outcome.prediction == second.by_id[key].prediction else "differ"].append(key)
    return groups


def scored_summary(paired: Comparison, counts: dict[str, Markup]) -> Markup:
    agreement = table(
        [f"{paired.size:,} questions", "Second right", "Second wrong"],
        [
            tag("tr", cells("First right", counts["both"], counts["only_first"])),
            tag("tr", cells("First wrong", counts["only_second"], counts["neither"])),
        ],
        "numbers tight",
    )
    gain = paired.gain
    finding = (
        f"The {'first' if gain.value > 0 else 'second'} is better"
        if paired.p_value < SIGNIFICANCE
        else "Neither is clearly better"
    )
    test = (
        f": the first differs by {gain.value * 100:+.1f} points (95% interval {gain.low * 100:+.1f} to "
        f"{gain.high * 100:+.1f}; McNemar {p_text(paired.p_value)})."
    )
    return join(agreement, tag("p", tag("b", finding), test, class_="spaced"))


def unscored_summary(counts: dict[str, Markup]) -> Markup:
    return join(
        table([GROUPS[name] for name in counts], [tag("tr", cells(*counts.values()))], "tight"),
        tag("p", "These questions have no answers, so neither run can be called better.", class_="spaced"),
    )


def one_question(first: Setup, second: Setup, groups: dict[str, list[str]]) -> None:
    filled = {name: text for name, text in GROUPS.items() if groups.get(name)}
    group = address.one_of("group", filled, next(iter(filled)))
    ids = groups[group]
    place = ids.index(address.get("q")) if address.get("q") in ids else 0
    question = first.questions[ids[place]]
    said = {question.answer, *(setup.run().by_id[question.id].prediction for setup in (first, second))}
    labels = tuple(label for label in question.labels if label in said)
    board(
        "pair",
        tag(
            "div",
            button("‹ Previous", "set", "q", ids[place - 1]),
            button("Next ›", "set", "q", ids[(place + 1) % len(ids)]),
            tag("span", f"{place + 1:,} of {len(ids):,}"),
            switch("Which questions", "group", filled, group),
            class_="hs-bar",
        ),
        tag("h2", question.text),
        tag(
            "div",
            side(first, question, labels),
            side(second, question, labels),
            class_="hs-pair",
            style="--least:660px",
        ),
        selected=address.get("select"),
    )


def show_comparison(first: Setup, second: Setup, corner: DeltaGenerator) -> None:
    runs = first.run(), second.run()
    paired = compare(*runs)
    groups: dict[str, list[str]] = vars(paired) if paired.size else by_agreement(*runs)
    if not any(groups.values()):
        notice("These two runs share no question.")
        return

    def browse(name: str) -> None:
        about = f"{GROUPS[name].lower()} ({first.title} against {second.title})"
        Pick(about, groups[name], first.parameters).browse()

    counts = {name: button(f"{len(ids):,}", "pick", name) for name, ids in groups.items()}
    with corner:
        summary = scored_summary(paired, counts) if paired.size else unscored_summary(counts)
        board("agreement", summary, handlers={"pick": browse})
    one_question(first, second, groups)
    widgets.csv_button(
        "comparison",
        lambda: [
            {
                "id": key,
                "group": name,
                "first": runs[0].by_id[key].prediction,
                "second": runs[1].by_id[key].prediction,
            }
            for name, ids in groups.items()
            for key in ids
        ],
    )


setup = Setup.from_address()
toolbar(setup, title("Compare"), models=False)
with st.container(key="split-overview"):
    left, right = st.columns(2)
with left:
    first = pick_run(setup, "First run", "first", setup.model)
    second = pick_run(setup, "Second run", "second", other_model(setup))
if address.get("second") or second.is_ready():
    show_comparison(first, second, right)
else:
    note = f"{second.title} has not been run on these {len(setup.questions):,} questions."
    start = button("Run it and compare", "set", "second", f"{second.model}:{second.text_model}")
    board("run-second", tag("div", note, start, class_="hs-bar"))
