"""Explanations as files. HTML is one self-contained page; SVG, PNG and PDF come from one drawing."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from markupsafe import Markup

from hopscope.core.amr.propbank import Sense, find_senses
from hopscope.core.contract import Explanation
from hopscope.core.contract.errors import InputError
from hopscope.core.language.masking import mask, mask_all
from hopscope.core.picture.evidence import edge_table, path_list
from hopscope.core.picture.figure import drawing, figure, legend_items, view_controls
from hopscope.core.picture.header import header
from hopscope.core.picture.markup import button, join, tag, text_width
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import STAGES, View
from hopscope.core.runtime.files import replacing, source_text
from hopscope.core.tours.steps import Step, attribution, slide, step_scene
from hopscope.core.workspace import Workspace

FORMATS = ("html", "svg", "png", "pdf", "json")
MAX_EXPORTED_QUESTIONS = 100
PNG_SCALE, LISTED_EDGES = 3, 200
# With this policy a browser refuses any request that the page might make.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
# The converter brings one font, and sets a whole label in another if one sign is missing from it.
_SIGNS_IN_THE_FONT = str.maketrans("✓◆", "●♦")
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
    explanation = scene.explanation
    if kind == "json":
        return json.dumps(mask_all(asdict(explanation))).encode()
    if kind == "html":
        return _page(explanation.question.text, [_explorable(scene, scene._before, senses)]).encode()
    if kind == "svg":
        return standalone_svg(scene).encode()
    import vl_convert

    svg = standalone_svg(scene).translate(_SIGNS_IN_THE_FONT)
    return vl_convert.svg_to_png(svg, scale=PNG_SCALE) if kind == "png" else vl_convert.svg_to_pdf(svg)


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
    slides = []
    for step in steps:
        if step.question and explorable:
            slides.append(
                _explorable(
                    step_scene(workspace, step, step.question, step.edits), None, find_senses(workspace.data)
                )
            )
        elif step.question:
            cuts = {"": False} | ({"1": True} if step.live_cut else {})
            slides.append(
                tag(
                    "div",
                    (
                        tag("div", slide(workspace, step, is_cut), data_cut=value)
                        for value, is_cut in cuts.items()
                    ),
                    class_="hs-slide",
                )
            )
    shown = [step for step in steps if step.question]
    credited = (
        join(drawn, tag("p", attribution(workspace, step), class_="hs-muted"))
        for drawn, step in zip(slides, shown, strict=True)
    )
    return _page(title, credited).encode()


def standalone_svg(scene: Scene) -> str:
    """The graph as on screen, on white, with its legend."""
    layout = scene.rows or scene.layout
    width, x, y, entries = layout.width, 2.0, layout.height + 6, []
    for swatch, title in legend_items(scene):
        if x + 32 + text_width(title) > width:
            x, y = 2.0, y + 20
        entries.append(
            tag("g", swatch, tag("text", title, x=31, y=11), transform=f"translate({x:.0f} {y:.0f})")
        )
        x += 46 + text_width(title)
    size = {"width": round(width + 20), "height": round(y + 38)}
    return str(
        tag(
            "svg",
            tag("title", scene.explanation.question.text),
            tag("rect", fill="#fff", **size),
            tag("g", drawing(scene).body(), entries, transform="translate(10 10)", fill="#1c2430"),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {size['width']} {size['height']}",
            font_family="Arial, 'Liberation Sans', Helvetica, sans-serif",
            font_size=12,
            **size,
        )
    )


def _explorable(scene: Scene, before: Explanation | None, senses: Mapping[str, Sense]) -> Markup:
    """Every stage and measure drawn beforehand, since a file has no Python to ask."""
    explanation, variants = scene.explanation, []
    for stage in explanation.stages:
        by_measure = STAGES[stage].weighted and explanation.can_rerun
        for measure in ("attention", "effect") if by_measure else (scene.view.measure,):
            other = Scene(explanation, replace(scene.view, stage=stage, measure=measure, lit=()), before)
            drawn = figure(other, senses, controls=view_controls(other, foldable=False))
            variants.append(tag("div", drawn, data_stage=stage, data_width=by_measure and measure))
    evidence = (
        tag(
            "details",
            tag("summary", f"Paths and edges of {c.label}, “{c.text}”"),
            path_list(explanation, c, len(c.paths)),
            edge_table(c, LISTED_EDGES),
        )
        for c in explanation.ranked
    )
    text_model = explanation.has_text_term and tag(
        "p", f"Text model: {explanation.text_model}.", class_="hs-muted"
    )
    start = json.dumps({"stage": scene.view.stage, "width": scene.view.measure})
    return tag(
        "div",
        header(explanation, scene.view, interactive=False),
        variants,
        evidence,
        text_model,
        any(edge.source == "text" for edge in scene.graph.edges)
        and tag("p", _TEXT_CREDIT, class_="hs-muted"),
        data_start=start,
    )


def _page(title: str, slides: Iterable[Markup]) -> str:
    sections = [tag("section", content, class_="hs-page") for content in slides]
    steps = len(sections) > 1 and tag(
        "nav",
        button("‹ Back", "step", -1, data_hotkey="ArrowLeft"),
        button("Next ›", "step", 1, data_hotkey="ArrowRight"),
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
