"""The graph with its controls, caption, legend and detail cards."""

import pkgutil
from collections.abc import Mapping

from markupsafe import Markup

from hopscope.core.amr.propbank import Sense
from hopscope.core.picture.details import detail_cards
from hopscope.core.picture.glossary import meaning
from hopscope.core.picture.layout_svg import Drawing
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.picture.palette import BLUE, GREY, MARK_COLOURS, MARK_TITLES, NODE_TITLES, PURPLE, SKY
from hopscope.core.picture.rows_svg import ROLE_STYLES, TIE_COLOUR, RowDrawing, mark_style
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.svg import DASHES, STATUS_WORDS, Pen, shape, swatch
from hopscope.core.picture.view import STAGES


def drawing(scene: Scene) -> Pen:
    if scene.stage.pen:
        pen: Pen = pkgutil.resolve_name(f"hopscope.core.systems.{scene.stage.pen}")(scene)
        return pen
    return RowDrawing(scene, scene.rows) if scene.rows else Drawing(scene)


def figure(
    scene: Scene,
    senses: Mapping[str, Sense],
    editable: bool = False,
    controls: object = None,
    captioned: bool = True,
) -> Markup:
    pen = drawing(scene)
    return tag(
        "figure",
        controls,
        captioned and tag("figcaption", pen.caption() or caption(scene)),
        tag("div", pen.svg(), class_="hs-canvas"),
        _legend(scene),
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


def view_controls(scene: Scene, *extras: object, foldable: bool = True) -> Markup:
    view, explanation = scene.view, scene.explanation
    stages = {name: STAGES[name].title for name in explanation.stages}
    measures = {"attention": "Attention", "effect": "Effect"}
    by_width = scene.stage.weighted and explanation.can_rerun
    return tag(
        "div",
        switch("Stage", "stage", stages, view.stage, "steps"),
        tag("span", class_="hs-gap"),
        foldable and bool(view.opened) and button("Fold again", "set", "open", ""),
        bool(view.lit) and button("Clear highlight", "set", "lit", ""),
        by_width
        and join(
            tag("span", "Width", class_="hs-muted"), switch("Edge width", "width", measures, view.measure)
        ),
        extras,
        class_="hs-bar",
    )


def caption(scene: Scene) -> str:
    graph, view = scene.graph, scene.view
    if scene.rows:
        return _rows_caption(scene, scene.rows.is_shared)
    kept, capped, pruned = (
        graph.count("kept") + graph.count("cut"),
        graph.count("capped"),
        graph.count("pruned"),
    )
    failed = "The parse failed, so the question’s grounded words stand in for its AMR. " * graph.parse_failed
    whose = f"choice {view.focus}" if view.focus else "the choice that it serves"
    if view.stage == "amr":
        return (
            failed
            or "AMR is the question’s meaning as a graph: frames are events, and roles say who does what."
        )
    if view.stage == "expansion":
        return (
            f"{failed}Each concept is looked up in ConceptNet, a graph of everyday facts: "
            f"{kept + capped + pruned:,} links in all."
        )
    if view.stage == "pruned":
        return (
            f"{failed}Only anchors (thick outline) keep their links. "
            f"Pruning removed {pruned:,} and the cap {capped:,}; the model reads {kept:,}."
        )
    if view.stage == "subgraph":
        return (
            "The question’s and the choices’ concepts, and the neighbours that they share: "
            f"{kept:,} links. The cap removed {capped:,}."
        )
    measure = f"each edge’s attention for {whose}"
    if view.measure == "effect":
        measure = f"each edge’s effect: the points of probability that {whose} loses without it"
    walks = "The heaviest walks from the question to each choice. " * (view.stage == "paths")
    return f"{failed}{walks}Width is {measure}."


def _rows_caption(scene: Scene, is_shared: bool) -> str:
    view = scene.view
    if view.stage == "sentences":
        order = "" if is_shared else ", in the order of reading. Rank is by retrieval, within each source"
        return f"The sentences that the model reads{order}. Click one for more."
    if view.stage == "roles":
        return (
            "Who does what in each sentence. An arc leads to the nearest linked sentence; a click lists all."
        )
    if view.measure == "effect":
        return "Width is each sentence’s effect: the points of probability that the choice loses without it."
    if view.stage == "chain":
        return "The supporting sentences, step by step. Width is the model’s probability for each."
    more = " Click a choice above for all of its evidence." * (not view.focus and not view.only)
    return f"Width is the attention on each sentence’s nodes.{more}"


def _text_legend(scene: Scene) -> list[tuple[bool, Markup, str]]:
    groups = scene.rows.groups if scene.rows else []
    styles = {
        mark_style(m, group.label) for group in groups for row in group.rows for m in row.sentence.marks
    }
    is_shown = dict.fromkeys(ROLE_STYLES, scene.shows_roles) | {"answer": not scene.view.blind}
    items = [
        (
            name in styles and is_shown[name],
            tag("text", "abc", x=2, y=11, **{"fill": "currentColor"} | style),
            name,
        )
        for name, style in ROLE_STYLES.items()
    ]
    arc = tag("path", d="M20,1 C4,1 4,13 20,13", fill="none", stroke=TIE_COLOUR, stroke_width=1.5)
    has_gold = bool(scene.rows and scene.rows.is_shared and scene.view.pinned) and not scene.view.blind
    return [
        *items,
        (bool(scene.graph.ties) and scene.stage.marked, arc, "linked"),
        (has_gold, tag("text", "✓", x=12, y=11, fill="currentColor"), "gold fact"),
    ]


def legend_items(scene: Scene) -> list[tuple[Markup, str]]:
    """A swatch, 26 by 14, and a title for each kind of mark that the scene draws."""
    if scene.stage.pen and (own := drawing(scene).legend()) is not None:
        return own
    nodes = scene.graph.nodes
    kinds = {nodes[box.node].kind for box in scene.boxes if box.node in nodes and not box.choice}
    edges = scene.drawn
    statuses = {scene.status(edge) for edge in edges if not scene.rows}  # A row says its own in words.
    marks = {mark for box in scene.boxes if box.choice for mark in scene.marks(box.choice)}
    items = [
        *_text_legend(scene),
        *((kind in kinds, shape(kind, 1, 7, 24, 12), title) for kind, title in NODE_TITLES.items()),
        (
            any(box.is_echo for box in scene.boxes),
            shape("concept", 1, 7, 24, 12, stroke_dasharray="3 3"),
            "drawn twice",
        ),
        *((mark in marks, swatch(MARK_COLOURS[mark]), title) for mark, title in MARK_TITLES.items()),
        *(
            (status in statuses, swatch(SKY if status == "suggested" else GREY, DASHES[status]), title)
            for status, title in STATUS_WORDS.items()
        ),
        (any(edge.source == "user" for edge in edges), swatch(BLUE), "added"),
        (any((scene.value(edge) or 0) <= -0.0005 for edge in edges), swatch(PURPLE), "works against"),
    ]
    return [(sign, title) for is_drawn, sign, title in items if is_drawn]


def _legend(scene: Scene) -> Markup:
    items = (
        tag("span", tag("svg", sign, width=26, height=14, aria_hidden="true"), title, title=meaning(title))
        for sign, title in legend_items(scene)
    )
    return tag("div", items, class_="hs-legend")
