"""Compare: where two runs agree, whether one is better, and one question in both graphs."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.comparison import compare
from hopscope.core.contract import Question
from hopscope.core.explain.verdict import verdict
from hopscope.core.measures.statistics import SIGNIFICANCE, p_text
from hopscope.core.models.registry import model_names, model_title, text_model_names
from hopscope.core.picture.figure import figure, switch
from hopscope.core.picture.markup import button, cells, table, tag
from hopscope.core.picture.scene import Scene
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.charts import Pick
from hopscope.dashboard.components.toolbar import text_title, title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, senses
from hopscope.dashboard.state.view import current_view

GROUPS = {
    "only_first": "Only the first is right",
    "only_second": "Only the second",
    "neither": "Both wrong",
    "both": "Both right",
}


def run_title(model: str, text: str) -> str:
    if text == model:
        return model_title(model)
    return model_title(model) + (", graph alone" if text == "none" else f" + {text_title(text)}")


def pick_run(setup: Setup, label: str, name: str, default: str) -> Setup:
    imported = [setup.text_model] if setup.text_model in setup.saved_runs else []
    options = {
        f"{model}:{text}": run_title(model, text)
        for model in model_names()
        for text in (*text_model_names(model), *imported)
    }
    options |= {f"{run}:none": f"{run} (saved)" for run in setup.saved_runs}
    likely = (f"{default}:{text}" for text in (setup.text_model, default, "none"))
    wanted = next(key for key in (*likely, *options) if key in options)
    return setup.with_models(*widgets.select(label, name, options, wanted).split(":"))


def other_model(setup: Setup) -> str:
    """The same variant of the other main model, where there is one."""
    kind, dash, variant = setup.model.partition("-")
    other = "acp" if kind == "mhgrn" else "mhgrn"
    return other + dash + variant if other + dash + variant in model_names() else other


def side(setup: Setup, question: Question, labels: tuple[str, ...]) -> Markup:
    explanation = setup.explain(question)
    scene = Scene(explanation, replace(current_view(question), only=labels, compact=True))
    opening = button(
        "Open", "go", "question", {"q": question.id, "model": setup.model, "text": setup.text_model}
    )
    return tag(
        "div",
        tag(
            "div",
            tag("span", tag("b", f"{setup.run().name}. "), verdict(explanation)[0]),
            opening,
            class_="hs-title",
        ),
        figure(scene, senses()),
    )


setup = Setup.from_address()
toolbar(setup, title("Compare"), models=False)
with st.container(key="split-overview"):
    left, right = st.columns(2)
with left:
    first = pick_run(setup, "First run", "first", setup.model)
    second = pick_run(setup, "Second run", "second", other_model(setup))
runs = first.run(), second.run()
paired = compare(*runs)

if not paired.size:
    notice("These two runs share no answered question.")
else:
    gain, picks = (
        paired.gain,
        {
            name: Pick(GROUPS[name].lower(), ids, {"model": first.model, "text": first.text_model})
            for name, ids in vars(paired).items()
        },
    )
    counts = {name: button(f"{len(pick.ids):,}", "pick", name) for name, pick in picks.items()}
    agreement = table(
        [f"{paired.size:,} questions", "Second right", "Second wrong"],
        [
            tag("tr", cells("First right", counts["both"], counts["only_first"])),
            tag("tr", cells("First wrong", counts["only_second"], counts["neither"])),
        ],
        "numbers tight",
    )
    finding = (
        f"The {'first' if gain.value > 0 else 'second'} is better"
        if paired.p_value < SIGNIFICANCE
        else "Neither is clearly better"
    )
    test = (
        f": the first differs by {gain.value * 100:+.1f} points (95% interval {gain.low * 100:+.1f} to "
        f"{gain.high * 100:+.1f}; McNemar {p_text(paired.p_value)})."
    )
    with right:
        board(
            "agreement",
            agreement,
            tag("p", tag("b", finding), test, class_="spaced"),
            handlers={"pick": lambda name: picks[name].browse()},
        )

    filled = {name: text for name, text in GROUPS.items() if picks[name].ids}
    group = address.one_of("group", filled, next(iter(filled)))
    ids = picks[group].ids
    place = ids.index(address.get("q")) if address.get("q") in ids else 0
    question = setup.questions[ids[place]]
    said = {question.answer, *(run.predictions[question.id] for run in runs)}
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
    widgets.csv_button(
        "comparison",
        lambda: [
            {
                "id": key,
                "group": name,
                "first": runs[0].by_id[key].prediction,
                "second": runs[1].by_id[key].prediction,
            }
            for name, pick in picks.items()
            for key in pick.ids
        ],
    )
