"""A step of a tour: one view of one question, with its edits and a caption."""

from dataclasses import dataclass, field, replace
from typing import Literal

from markupsafe import Markup

from hopscope.core.amr.propbank import find_senses
from hopscope.core.analysis.facts import question_facts
from hopscope.core.contract import NO_EDITS, Edits, Explanation, Question, Triple
from hopscope.core.models.registry import model_title
from hopscope.core.models.titles import system_title
from hopscope.core.picture.figure import figure
from hopscope.core.picture.header import header
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.picture.scene import Scene, attribution
from hopscope.core.picture.view import View
from hopscope.core.systems import catalog
from hopscope.core.workspace import Workspace


@dataclass(frozen=True)
class Step:
    """It holds its whole question, so it opens whatever data is loaded."""

    title: str
    caption: str
    question: Question | None
    """None for a step that takes a question from the audience."""
    model: str
    text_model: str
    weight: float | None = None
    edits: Edits = NO_EDITS
    view: View = field(default_factory=View)
    shows: Literal["question", "graph", "answer"] = "answer"
    live_cut: Triple | None = None
    """An edge that the presenter cuts with a click."""
    suggests: bool = False
    """Suggested edges are drawn."""


def first_view(workspace: Workspace, question: Question, view: View | None = None) -> View:
    """The view with the gold's and the hard distractors' links pinned, and those choices marked."""
    (facts,) = question_facts([question], workspace.tools.store())
    pinned = (*facts.gold_path, *(triples[0] for triples in facts.distractors.values()))
    return replace(view or View(), pinned=pinned, distractors=tuple(facts.distractors))


def step_scene(workspace: Workspace, step: Step) -> Scene:
    """What the Question page, a slide and an export all draw of this step."""

    def explain(edits: Edits) -> Explanation:
        assert step.question
        return workspace.explain(step.question, step.model, step.text_model, edits, step.weight)

    explanation, uncut, original = map(explain, (step.edits, step.edits.wording_only, NO_EDITS))
    for overlay in catalog.parts("overlay") if step.suggests else ():
        scorer = workspace.system(step.model, step.text_model)
        explanation = overlay.overlaid(workspace.tools, explanation, scorer)
    view = replace(first_view(workspace, explanation.question, step.view), blind=step.shows != "answer")
    return Scene(explanation, view, uncut, original, workspace.data.is_sample)


def step_attribution(workspace: Workspace, step: Step) -> str:
    if step.question:
        return step_scene(workspace, step).attribution
    system = system_title(model_title(step.model), step.text_model, step.weight)
    return attribution(system, workspace.data.is_sample)


def _after_the_cut(before: Explanation, after: Explanation) -> str:
    old, new = (explanation.choice(explanation.prediction).text for explanation in (before, after))
    outcome = f"stays “{old}”" if old == new else f"changes from “{old}” to “{new}”"
    return f"Without that one fact, the answer {outcome}."


def _heading(title: str, caption: str) -> Markup:
    return join(tag("h1", title), tag("p", caption, class_="hs-caption"))


def slide(workspace: Workspace, step: Step, is_cut: bool = False) -> Markup:
    """The step as an audience sees it. Until the answer is shown, nothing gives it away."""
    if step.question is None:
        return _heading(step.title, step.caption)
    scene, caption = step_scene(workspace, step), step.caption
    if is_cut and step.live_cut:
        whole, edits = scene.explanation, replace(step.edits, remove=[*step.edits.remove, step.live_cut])
        scene = step_scene(workspace, replace(step, edits=edits))
        caption = _after_the_cut(whole, scene.explanation)
    cutting = step.live_cut and button(
        "Put the edge back" if is_cut else "Cut the edge",
        "set",
        "cut",
        "" if is_cut else "1",
        class_="hs-primary",
        data_hotkey="c",
    )
    return tag(
        "div",
        tag("div", tag("div", _heading(step.title, caption)), cutting, class_="hs-title"),
        header(scene, interactive=False, choices=step.shows != "graph"),
        step.shows != "question" and figure(scene, find_senses(workspace.data), captioned=False),
        class_=f"hs-shows-{step.shows}",
    )
