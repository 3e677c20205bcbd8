"""The graph with its controls, caption, legend and detail cards."""

from collections.abc import Mapping

from markupsafe import Markup

from hopscope.core.amr.propbank import Sense
from hopscope.core.picture.details import detail_cards
from hopscope.core.picture.glossary import meaning
from hopscope.core.picture.layout_svg import Drawing
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.picture.rows import Rows
from hopscope.core.picture.rows_svg import RowDrawing
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.svg import Pen


def drawing(scene: Scene) -> Pen:
    usual = RowDrawing if isinstance(scene.layout, Rows) else Drawing
    pen: Pen = getattr(scene.own_picture, "Drawing", usual)(scene)
    return pen


def figure(
    scene: Scene,
    senses: Mapping[str, Sense],
    editable: bool = False,
    controls: object = None,
    captioned: bool = True,
    is_live: bool = True,
) -> Markup:
    pen = drawing(scene)
    return tag(
        "figure",
        controls,
        captioned and tag("figcaption", pen.caption(), is_live and f" {pen.hint()}".rstrip()),
        tag("div", pen.svg(), class_="hs-canvas"),
        _legend(pen),
        detail_cards(pen, senses, editable),
        class_="hs-figure",
    )


def switch(
    title: str, name: str, options: Mapping[str, str], current: str | None, class_: str = ""
) -> Markup:
    buttons = (
        button(text, "set", name, value, aria_pressed=str(value == current).lower())
        for value, text in options.items()
    )
    return tag("div", buttons, class_=f"hs-switch {class_}", role="group", aria_label=title)


def view_controls(scene: Scene, *extras: object, is_live: bool = True) -> Markup:
    """A file is not live: it can only switch between views that were drawn beforehand."""
    view, stages = scene.view, {name: stage.title for name, stage in scene.stages.items()}
    measures: dict[str, str] = {measure: measure.capitalize() for measure in scene.measures}
    by_width = scene.stage.weighted and len(measures) > 1
    return tag(
        "div",
        switch("Stage", "stage", stages, view.stage, "steps"),
        tag("span", class_="hs-gap"),
        is_live and bool(view.opened) and button("Fold again", "set", "open", ""),
        is_live and bool(view.lit) and button("Clear highlight", "set", "lit", ""),
        by_width
        and join(
            tag("span", "Width", class_="hs-muted"), switch("Edge width", "width", measures, view.measure)
        ),
        extras,
        class_="hs-bar",
    )


def _legend(pen: Pen) -> Markup:
    items = (
        tag("span", tag("svg", sign, width=26, height=14, aria_hidden="true"), title, title=meaning(title))
        for sign, title in pen.legend_items()
    )
    return tag("div", items, class_="hs-legend")
