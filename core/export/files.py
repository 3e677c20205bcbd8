"""Explanations as files. Each shows a scene; HTML is one self-contained page."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from markupsafe import Markup

from hopscope.core.amr.propbank import Sense, find_senses
from hopscope.core.contract import Explanation
from hopscope.core.contract.errors import InputError
from hopscope.core.export.sheet import sheet_pdf, sheet_png, sheet_svg
from hopscope.core.language.masking import mask, mask_all
from hopscope.core.picture.evidence import edge_table, edits_sentence, path_list
from hopscope.core.picture.figure import drawing, figure, view_controls
from hopscope.core.picture.header import header
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.runtime.files import replacing, source_text
from hopscope.core.tours.steps import Step, slide, step_attribution, step_scene
from hopscope.core.workspace import Workspace

FORMATS = ("html", "svg", "png", "pdf", "json")
MAX_EXPORTED_QUESTIONS = 100
LISTED_EDGES = 200
# With this policy a browser refuses any request that the page might make.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
_CREDIT = "Made with Hopscope. ConceptNet is by the Commonsense Computing Initiative (CC BY-SA 4.0)."
_TEXT_CREDIT = (
    "Sentences keep the licences of the sources named beside them, such as Wikipedia’s (CC BY-SA), "
    "GenericsKB’s (CC BY 4.0) and Princeton’s for WordNet."
)


def export_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(
            f"cannot export to {path.name!r}; end it in {', '.join('.' + name for name in FORMATS)}"
        )
    return kind


def export_explanation(explanation: Explanation, kind: str) -> bytes:
    return export_scene(Scene(explanation, View()), kind, {})


def export_scene(scene: Scene, kind: str, senses: Mapping[str, Sense]) -> bytes:
    if kind == "json":
        return json.dumps(mask_all(asdict(scene.explanation))).encode()
    if kind == "html":
        return _page(drawing(scene).title(), [_explorable(scene, senses)]).encode()
    if kind == "svg":
        return sheet_svg(scene).encode()
    return sheet_png(scene) if kind == "png" else sheet_pdf(scene)


def save_explanation(explanation: Explanation, path: os.PathLike[str] | str) -> None:
    content = export_explanation(explanation, export_format(Path(path)))
    with replacing(Path(path)) as draft:
        draft.write_bytes(content)


def notebook_html(explanation: Explanation) -> Markup:
    """In a frame of its own, so that the notebook's styles and the page's leave each other alone."""
    page = export_explanation(explanation, "html").decode()
    return tag(
        "iframe",
        srcdoc=page,
        sandbox="allow-scripts",
        title="Explanation",
        style="width:100%;height:860px;border:0",
    )


def export_steps(workspace: Workspace, title: str, steps: Sequence[Step], explorable: bool = False) -> bytes:
    """A tour as its slides, or a slice with every stage of every question."""
    senses, shown = find_senses(workspace.data), [step for step in steps if step.question]
    if explorable:
        return _page(title, (_explorable(step_scene(workspace, step), senses) for step in shown)).encode()
    return _page(title, (_playable(workspace, step) for step in shown), is_tour=True).encode()


def _playable(workspace: Workspace, step: Step) -> Markup:
    cuts = {"": False, "1": True} if step.live_cut else {"": False}
    slides = (tag("div", slide(workspace, step, is_cut), data_cut=value) for value, is_cut in cuts.items())
    return join(
        tag("div", slides, class_="hs-slide"), tag("p", step_attribution(workspace, step), class_="hs-muted")
    )


def _explorable(scene: Scene, senses: Mapping[str, Sense]) -> Markup:
    """Every stage and measure drawn beforehand, since a file has no Python to ask."""
    explanation, variants = scene.explanation, []
    for name, stage in scene.stages.items():
        for measure in scene.measures if stage.weighted else [scene.view.measure]:
            other = scene.at(name, measure)
            controls = len(scene.stages) > 1 and view_controls(other, is_live=False)
            drawn = figure(other, senses, controls=controls, is_live=False)
            variants.append(tag("div", drawn, data_stage=name, data_width=stage.weighted and measure))
    evidence = (
        tag(
            "details",
            tag("summary", f"Paths and edges of {c.label}, “{c.text}”"),
            path_list(explanation, c, len(c.paths)),
            edge_table(scene, c, LISTED_EDGES),
        )
        for c in explanation.ranked
    )
    has_text = any(edge.source == "text" for edge in scene.graph.edges)
    return tag(
        "div",
        header(scene, interactive=False),
        bool(explanation.edits) and tag("p", edits_sentence(explanation)),
        variants,
        any(stage.weighted for stage in scene.stages.values()) and evidence,
        tag("p", f"Model: {scene.attribution}. ", has_text and _TEXT_CREDIT, class_="hs-muted"),
        data_start=json.dumps({"stage": scene.view.stage, "width": scene.view.measure}),
    )


def _page(title: str, slides: Iterable[Markup], is_tour: bool = False) -> str:
    sections = [tag("section", content, class_="hs-page") for content in slides]
    # A clicker's keys turn slides, but must still scroll a long page.
    back, forward = (
        ("ArrowLeft PageUp", "ArrowRight PageDown Space") if is_tour else ("ArrowLeft", "ArrowRight")
    )
    steps = len(sections) > 1 and tag(
        "nav",
        button("‹ Back", "step", -1, data_hotkey=back),
        button("Next ›", "step", 1, data_hotkey=forward),
        tag("span", class_="hs-count", aria_live="polite"),
        class_="hs-bar",
    )
    head = join(
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'),
        tag("title", title),
        tag("style", Markup(source_text("core/picture/picture.css", "core/export/page.css"))),
    )
    main = tag("main", steps, sections, tag("p", _CREDIT, class_="hs-muted"), class_="hs")
    body = tag(
        "body", main, tag("script", Markup(source_text("core/picture/picture.js", "core/export/page.js")))
    )
    # A file needs no true names behind its buttons, so masking covers those too.
    return mask(f"<!doctype html>{tag('html', tag('head', head), body, lang='en')}")
