"""The top of an explanation: the question, its choices and the verdict."""

import math
from collections.abc import Iterable

from markupsafe import Markup

from hopscope.core.contract import ChoiceResult
from hopscope.core.explain.verdict import percent, points
from hopscope.core.language.masking import mask
from hopscope.core.picture.figure import drawing
from hopscope.core.picture.glossary import meaning
from hopscope.core.picture.markup import action, classes, join, tag
from hopscope.core.picture.palette import MARK_TITLES
from hopscope.core.picture.scene import Scene


def marked_text(text: str, spans: Iterable[tuple[int, int]], class_: str | None = None) -> Markup:
    """
    >>> print(marked_text("sea water is wet", [(0, 3), (0, 9)]))
    <mark>sea water</mark> is wet
    """
    text = mask(text)
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    parts: list[object] = []
    position = 0
    for start, end in merged:
        parts += [text[position:start], tag("mark", text[start:end], class_=class_)]
        position = end
    return join(parts, text[position:])


def header(scene: Scene, interactive: bool = True, choices: bool = True) -> Markup:
    explanation, pen = scene.explanation, drawing(scene)
    title, said = pen.title(), not scene.view.blind and pen.verdict()
    cards = (_choice(scene, choice, interactive) for choice in explanation.choices)
    return join(
        tag(
            "h1",
            marked_text(title, (mention[:2] for mention in explanation.graph.mentions)),
            class_=classes("hs-question", long=len(title) > 110),
            title="Underlined words were found in ConceptNet" if explanation.graph.mentions else None,
        ),
        choices and pen.shows_choices and tag("div", cards, class_="hs-choices"),
        said
        and tag("p", bool(explanation.edits) and tag("b", "With your edits: "), said, class_="hs-verdict"),
        (tag("p", notice, class_="hs-notice") for notice in explanation.notices),
    )


def _choice(scene: Scene, choice: ChoiceResult, interactive: bool) -> Markup:
    explanation, view, marks = scene.explanation, scene.view, scene.marks(choice.label)
    probability, change = None if view.blind else choice.probability, None
    if moved := scene.change(choice):
        change = tag("span", points(moved), class_="hs-change", title="Change from your edits, in points")
    terms = None
    if explanation.has_text_term and not view.blind:
        text, graph = float(choice.text_score or 0), float(choice.graph_score or 0)
        hint = (
            f"Each term's own probability. The score is text {text:.2f} + {explanation.weight:g} × graph "
            f"{graph:.2f}, in log-probabilities."
        )
        terms = tag("span", f"text {percent(math.exp(text))} · graph {percent(math.exp(graph))}", title=hint)
    is_focus = choice.label == view.focus
    return tag(
        "button" if interactive else "div",
        tag(
            "span",
            tag("b", choice.label),
            tag("span", choice.text, class_="hs-name", title=choice.text),
            change,
            probability is not None and tag("b", percent(probability)),
            class_="hs-line",
        ),
        probability is not None and meter(probability),
        tag(
            "span",
            terms,
            (
                tag("span", MARK_TITLES[mark], class_=f"hs-mark {mark}", title=meaning(MARK_TITLES[mark]))
                for mark in marks
            ),
            class_="hs-terms",
        ),
        class_=classes("hs-choice", *marks),
        type="button" if interactive else None,
        data_act=interactive and action("set", "choice", "" if is_focus else choice.label),
        aria_pressed=interactive and str(is_focus).lower(),
    )


def meter(share: float) -> Markup:
    return tag("span", tag("span", style=f"width:{share:.1%}"), class_="hs-meter")
