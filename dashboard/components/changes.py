"""The viewer's edits, the answer before and after them, and the buttons that take them back."""

from markupsafe import Markup

from hopscope.core.contract import Edits, Explanation, Graph, Path, Triple
from hopscope.core.explain.public import percent, points
from hopscope.core.picture.markup import button, cells, join, table, tag
from hopscope.core.picture.public import edit_name, path_item
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state import address
from hopscope.dashboard.state import edits as editing
from hopscope.dashboard.state.view import VIEW_HANDLERS

MIN_ATTENTION_GAIN = 0.005


def changes_board(explanation: Explanation, original: Explanation | None) -> None:
    """The edits made, the answer before and after them, and the buttons that take them back."""
    part = "a sentence" if "sentences" in explanation.stages else "an edge or a node"
    hint = tag("p", f"Click {part} in the graph to cut it. The real model runs again.")
    changes = original and [
        edit_list(explanation.edits, explanation.graph),
        _before_and_after(original, explanation),
    ]
    controls = edit_controls(with_weight=explanation.has_text_term)
    board("what-if", changes or hint, controls, handlers={**VIEW_HANDLERS, **editing.EDIT_HANDLERS})


def edit_controls(with_weight: bool = False) -> Markup:
    is_changed = address.get("edits") or (with_weight and address.get("weight"))
    return tag(
        "div",
        button("Undo", "undo", disabled=not editing.can_undo()),
        button("Reset", "reset", with_weight, disabled=not is_changed),
        class_="hs-actions",
    )


def edit_list(edits: Edits, graph: Graph) -> Markup:
    return join(_listed(field, item, graph) for field, item in edits.each())


def _listed(field: str, item: Triple | str | None, graph: Graph) -> Markup:
    text = edit_name(field, item, graph)
    is_unread = field == "amr" and graph.penman is None
    return tag(
        "div",
        tag("span", text, is_unread and tag("span", ", which this model does not read", class_="hs-muted")),
        button("×", "revert", field, item, aria_label=f"Take back: {text}"),
        class_="hs-item",
    )


def _before_and_after(before: Explanation, after: Explanation) -> Markup:
    rows = []
    for old, new in zip(before.choices, after.choices, strict=True):
        was, now = old.probability or 0, new.probability or 0
        shown = (
            tag("b" if e.prediction == new.label else "span", percent(p))
            for e, p in ((before, was), (after, now))
        )
        name = new.text if old.text == new.text else f"{old.text} → {new.text}"
        rows.append(tag("tr", cells(f"{new.label} {name}", *shown, points(now - was))))
    earlier = {
        (choice.label, path.edges): path.attention for choice in before.choices for path in choice.paths
    }
    gains = [
        (gain, label, path)
        for label in dict.fromkeys((after.prediction, before.prediction))
        for path in after.choice(label).paths
        if (gain := path.attention - earlier.get((label, path.edges), 0)) >= MIN_ATTENTION_GAIN
    ]
    # Where one graph serves all choices, the old and the new answer may list the same path.
    distinct: dict[object, Path] = {}
    for *_, path in sorted(gains, key=lambda found: -found[0]):
        distinct.setdefault(path.edges, path)
    rising = [path_item(after, path) for path in list(distinct.values())[:2]]
    none = tag(
        "p",
        "No path to the old or the new answer gained attention. A choice also rises when another falls.",
        class_="hs-muted",
    )
    return join(
        table(["Choice", "Before", "After", "Points"], rows, "numbers tight"),
        tag("h3", "Paths that took over"),
        tag("div", rising, class_="hs-paths") if rising else none,
    )
