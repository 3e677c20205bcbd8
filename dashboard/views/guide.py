"""Guide: how the models work, on a live example, and each term in a line."""

from hopscope.core.explain.public import verdict
from hopscope.core.picture.markup import button, cells, table, tag
from hopscope.core.picture.public import Scene, figure, terms, view_controls
from hopscope.dashboard.components.board import board, heading, show
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, senses
from hopscope.dashboard.state.view import VIEW_HANDLERS, current_view

STORIES = {
    "acp": (
        "ACP starts from meaning",
        "It parses the question into a graph of who does what, looks each concept up in "
        "ConceptNet, and keeps "
        "the facts about the main ones. Every node then attends to every other, guided by the path between "
        "them, and each choice reads the nodes that concern it.",
    ),
    "mhgrn": (
        "MHGRN starts from paths",
        "It finds the question’s and each choice’s concepts in ConceptNet, with the "
        "neighbours that they share. "
        "Messages travel along every walk of one or two facts into the choice, and the model learns which "
        "kinds of walk to trust.",
    ),
    "evidence": (
        "Evidence Graph reads text",
        "It puts each choice’s ConceptNet paths into words, and searches a corpus for more sentences. "
        "Sentences that share a concept or a phrase are linked and read side by side, and attention "
        "picks among their parts.",
    ),
}

setup = Setup.from_address()
toolbar(setup, title("How it works"), models=False)
question = next(iter(setup.questions.values()))
if all(setup.with_models(name, "none").is_ready() for name in ("acp", "mhgrn")):
    question = setup.guided_tour[0].question or question  # A clear case, which takes their runs to find.
model = address.one_of("model", STORIES, "acp")
explanation = setup.with_models(model, "none").explain(question)
scene = Scene(explanation, current_view(question, explanation.stages[0]))
stories = (
    tag(
        "div",
        tag(
            "div",
            tag("h2", name),
            button(
                "Show on the example",
                "update",
                {"model": key, "stage": "", "open": ""},
                aria_pressed=str(key == model).lower(),
            ),
            class_="hs-bar",
        ),
        tag("p", story),
    )
    for key, (name, story) in STORIES.items()
)
board(
    "guide",
    tag("div", stories, class_="hs-pair"),
    tag(
        "p",
        tag("b", question.text),
        f" From the graph alone, {verdict(explanation)[0]} Step through the stages:",
    ),
    figure(scene, senses(), controls=view_controls(scene)),
    handlers=VIEW_HANDLERS,
    selected=address.get("select"),
)
heading("Terms")
show(
    table(
        ["Term", "Meaning"], (tag("tr", cells(tag("b", term), meaning)) for term, meaning in terms().items())
    )
)
