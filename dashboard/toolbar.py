"""The bar at the top of a page: which questions, which graph model and which text model."""

import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.runs import has_scores, saved_runs
from hopscope.core.data.downloads import megabytes
from hopscope.core.data.uploads import upload_names
from hopscope.core.models.registry import BASELINE, TEXT_MODELS, model_names
from hopscope.core.picture.figure import switch
from hopscope.core.picture.glossary import meaning
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.preparing import MAIN_MODELS, download_size
from hopscope.dashboard import address
from hopscope.dashboard.board import Handlers, board
from hopscope.dashboard.hosting import is_read_only
from hopscope.dashboard.session import Setup, workspace

FLAN_NOTE = (
    "Flan-T5 supplies most of the accuracy. "
    "It was trained on CommonsenseQA’s training split, and on part of the dev set through ECQA."
)
_TEXT_TITLES = {"flan-t5-large": "Flan-T5 large", "flan-t5-base": "Flan-T5 base", "none": "None"}


def model_title(name: str) -> str:
    return name.upper() if name in MAIN_MODELS else "Relation count" if name == BASELINE else name


def text_title(name: str) -> str:
    return _TEXT_TITLES.get(name, name)


def toolbar(setup: Setup, *lead: object, models: bool = True, handlers: Handlers | None = None) -> None:
    groups = [button("Mask offensive words", "set", "reveal", "")] if address.get("reveal") else []
    if uploads := upload_names():
        sets = {"": "Sample" if setup.is_sample else "Dev set"} | {name: name for name in uploads}
        groups.append(_group("Questions", "set", sets, setup.question_set))
    if models:
        names = [name for name in (*model_names(), *saved_runs()) if name != BASELINE or name == setup.model]
        groups.append(_group("Model", "model", {name: model_title(name) for name in names}, setup.model))
    if models and not workspace().is_saved_run(setup.model):
        texts = {name: text_title(name) for name in (*TEXT_MODELS, *filter(has_scores, saved_runs()))}
        groups.append(_group("Text model", "text", texts, setup.text_model))
    own: Handlers = {"set": _choose, "download": _start_download}
    bar = tag("div", lead, tag("span", class_="hs-gap"), groups, class_="hs-bar")
    board("toolbar", setup.is_sample and _sample_banner(setup), bar, handlers={**own, **(handlers or {})})


def offer_graph_alone(setup: Setup) -> None:
    if setup.system and setup.system.text_model != "none":
        note = tag("span", "A strong text model hides most of what the graph does.", class_="hs-muted")
        board(
            "graph-alone",
            tag("div", note, button("See the graph alone", "set", "text", "none"), class_="hs-bar"),
        )


def title(text: str) -> Markup:
    return tag("h1", text)


def _group(label: str, name: str, options: dict[str, str], current: str) -> Markup:
    return tag(
        "span",
        tag("span", label, class_="hs-muted", title=meaning(label)),
        switch(label, name, options, current),
        class_="hs-group",
    )


def _choose(name: str, value: str) -> None:
    # What is open or lit belongs to one model's graph, and a question to one set.
    stale = {
        "model": ("open", "lit", "select", "map"),
        "set": ("q", "edits", "pick", "page"),
        "text": ("weight",),
    }
    address.update(**dict.fromkeys(stale.get(name, ()), ""), **{name: value})


def _sample_banner(setup: Setup) -> Markup:
    size = download_size()
    offer = f"Get the real data ({megabytes(size)})" if size else "Open the real data"
    text = tag("span", tag("b", "Model-written sample."), " Its figures are not a benchmark.")
    if setup.question_set:
        text = tag("span", "Your questions are running on the sample’s small, model-written ConceptNet.")
    return tag("div", join(text, not is_read_only() and button(offer, "download")), class_="hs-banner")


def _start_download() -> None:
    st.session_state.download_now = True
    address.go("data")
