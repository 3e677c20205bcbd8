"""The bar at the top of a page: which questions, which graph model and which text model."""

from collections.abc import Collection

from markupsafe import Markup

from hopscope.core.analysis.public import has_scores, saved_runs
from hopscope.core.data.public import COMMONSENSEQA
from hopscope.core.models.public import (
    TEXT_MODELS,
    joint_models,
    model_names,
    model_title,
    text_model_names,
    text_title,
)
from hopscope.core.picture.markup import action, button, classes, join, tag
from hopscope.core.picture.public import meaning, switch
from hopscope.core.prepare.first_run import MAIN_MODELS, download_size
from hopscope.core.runtime.public import megabytes
from hopscope.dashboard.components.board import Handlers, board
from hopscope.dashboard.state import address, background
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import Setup, question_sets, workspace
from hopscope.dashboard.state.view import PER_QUESTION

_FIRST_MODELS = (*MAIN_MODELS, "evidence")


def flan_note(setup: Setup) -> str:
    seen = (setup.dataset or COMMONSENSEQA).flan_saw
    return f"Flan-T5 supplies most of the accuracy. It was trained on {seen}."


def toolbar(setup: Setup, *lead: object, models: bool = True, handlers: Handlers | None = None) -> None:
    groups = [button("Mask offensive words", "set", "reveal", "")] if address.get("reveal") else []
    if len(sets := question_sets()) > 1:
        groups.append(_menu("Questions", "set", sets, setup.question_set))
    runs = setup.saved_runs if models else []
    if models:
        names = {name: model_title(name) for name in (*model_names(), *runs)}
        groups.append(_group("Model", "model", names, setup.model, _FIRST_MODELS))
    if models and not workspace().is_saved_run(setup.model):
        offered = *text_model_names(setup.model), *filter(has_scores, runs)
        texts = {name: "Its own" if name == setup.model else text_title(name) for name in offered}
        groups.append(_group("Text model", "text", texts, setup.text_model, (setup.model, *TEXT_MODELS)))
        if setup.weight is not None:
            groups.append(_weight(setup.weight))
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


def _weight(weight: float) -> Markup:
    hint = "Every answer here uses this weight. Click for the usual one."
    return button(f"Graph weight {weight:g} ×", "set", "weight", "", aria_pressed="true", title=hint)


def _group(label: str, name: str, options: dict[str, str], current: str, first: Collection[str]) -> Markup:
    """Buttons for the `first` options, and a menu for any others. A narrow window gets one menu of all."""
    others = {value: text for value, text in options.items() if value not in first}
    return tag(
        "span",
        tag("span", label, class_="hs-muted", title=meaning(label)),
        tag(
            "span",
            switch(label, name, {value: text for value, text in options.items() if value in first}, current),
            bool(others) and _menu(f"More {label.lower()}s", name, others, current),
            class_="hs-wide",
        ),
        tag("span", _menu(label, name, options, current), class_="hs-narrow"),
        class_="hs-group",
    )


def _menu(label: str, name: str, options: dict[str, str], current: str) -> Markup:
    return tag(
        "select",
        current not in options and tag("option", "More", selected="", disabled="", hidden=""),
        (
            tag("option", text, data_act=action("set", name, value), selected=value == current and "")
            for value, text in options.items()
        ),
        aria_label=label,
        class_=classes("hs-menu", chosen=current in options and name != "set"),
    )


def _choose(name: str, value: str) -> None:
    # What is open or lit belongs to one model's graph, and a question to one set.
    stale = {
        "model": ["open", "lit", "select", "map", "control"],
        "set": [*PER_QUESTION, "q", "pick", "page", "first", "second", "all"],
        "text": ["weight", "control"],
    }.get(name, [])
    left = address.get("model")
    if name == "model" and (
        value in joint_models() or (left in joint_models() and address.get("text", left) == left)
    ):
        stale += ["text", "weight"]  # A joint model comes and goes with its own text model.
    if name == "set":
        stale += [kind for kind in ("model", "text") if address.get(kind) in saved_runs()]
    address.update(**dict.fromkeys(stale, ""), **{name: value})


def _sample_banner(setup: Setup) -> Markup:
    size = download_size()
    offer = f"Get the real data ({megabytes(size)})" if size else "Open the real data"
    text = tag("span", tag("b", "Model-written sample."), " Its figures are not a benchmark.")
    if not setup.dataset:
        text = tag("span", "Your questions are running on the sample’s small, model-written ConceptNet.")
    return tag("div", join(text, not is_read_only() and button(offer, "download")), class_="hs-banner")


def _start_download() -> None:
    background.get_real_data()
    address.go("data")
