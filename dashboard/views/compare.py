"""Compare: where two runs agree, whether one is better, and one question in both graphs."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.comparing import compare
from hopscope.core.analysis.runs import saved_runs
from hopscope.core.contract import Question
from hopscope.core.explain.verdict import verdict
from hopscope.core.models.registry import TEXT_MODELS, model_names
from hopscope.core.picture.figure import figure, switch
from hopscope.core.picture.markup import button, cells, table, tag
from hopscope.core.picture.scene import Scene
from hopscope.core.statistics import SIGNIFICANCE, p_text
from hopscope.dashboard import address, widgets
from hopscope.dashboard.board import board, notice
from hopscope.dashboard.charts import Pick
from hopscope.dashboard.question.context import current_view
from hopscope.dashboard.session import Setup, senses
from hopscope.dashboard.toolbar import model_title, text_title, title, toolbar

GROUPS = {
    "only_first": "Only the first is right",
    "only_second": "Only the second",
    "neither": "Both wrong",
    "both": "Both right",
}


def pick_run(setup: Setup, label: str, name: str, default: str) -> Setup:
    texts = dict.fromkeys([*TEXT_MODELS, setup.text_model])
    options = {
        f"{model}:{text}": model_title(model) + (" alone" if text == "none" else f" + {text_title(text)}")
        for text in texts
        for model in model_names()
    }
    options |= {f"{run}:none": f"{run} (saved)" for run in saved_runs()}
    wanted = f"{default}:{'none' if default in saved_runs() else setup.text_model}"
    return setup.with_models(
        *widgets.select(label, name, options, wanted if wanted in options else next(iter(options))).split(":")
    )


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
    second = pick_run(setup, "Second run", "second", "acp" if setup.model == "mhgrn" else "mhgrn")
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
