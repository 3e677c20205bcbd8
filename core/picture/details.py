"""What a click on a node or an edge shows. The cards ship hidden with the graph, so a click is instant."""

from collections import ChainMap, Counter
from collections.abc import Mapping

from markupsafe import Markup

from hopscope.core.amr.propbank import Sense
from hopscope.core.contract import Edge, Node, Sentence, plain
from hopscope.core.explain.case import path_sentence
from hopscope.core.explain.verdict import points
from hopscope.core.language.masking import mask
from hopscope.core.models.features import node_concept
from hopscope.core.picture.glossary import offered
from hopscope.core.picture.markup import button, cells, edge_key, join, table, tag
from hopscope.core.picture.palette import NODE_TITLES
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.selection import value_of
from hopscope.core.picture.svg import Pen, node_key
from hopscope.core.picture.view import as_text

MAX_ROLES, MAX_RULES = 9, 4
_SOURCES = {
    "conceptnet": "ConceptNet",
    "knowledge": "A triple of the graph",
    "amr": "AMR role",
    "grounding": "A phrase of the question that covers this word",
    "user": "Added by you",
    "imported": "As the imported file names it; not in this copy of ConceptNet",
}
_MEASURES = {"attention": "Attention", "effect": "Effect, points"}
_STATUSES = {
    "cut": "Cut by you.",
    "suggested": "The model has not read it.",
    "pruned": "Removed by pruning, so the model never read it.",
    "capped": "Over the node cap, so the model never read it.",
}


def detail_cards(pen: Pen, senses: Mapping[str, Sense], editable: bool) -> Markup:
    scene = pen.scene
    nodes = dict.fromkeys(box.node for box in scene.boxes if box.node in scene.graph.nodes)
    return join(
        (_edge_card(scene, edge, senses, editable) for edge in scene.drawn.values()),
        (_node_card(pen, scene.graph.nodes[str(node)], senses, editable) for node in nodes),
    )


def _card(key: str, title: str, lines: list[object], numbers: object, actions: object) -> Markup:
    close = tag("button", "×", type="button", class_="hs-close", aria_label="Close the details")
    about = tag(
        "div",
        tag("b", title),
        (tag("p", line) for line in lines if line),
        tag("div", actions, class_="hs-actions"),
    )
    return tag("section", about, numbers, close, class_="hs-card", data_card=key, hidden="")


def _numbers(labels: list[str], rows: dict[str, list[str]]) -> Markup | None:
    body = (tag("tr", cells(name, *values)) for name, values in rows.items())
    return table(["", *labels], body, "numbers") if labels else None


def _edge_card(scene: Scene, edge: Edge, senses: Mapping[str, Sense], editable: bool) -> Markup:
    origin = ChainMap(_SOURCES, *offered("SOURCES")).get(edge.source, "")
    if edge.source == "conceptnet":
        origin += ", weight unknown" if edge.weight is None else f", weight {edge.weight:g}"
    sense = senses.get(plain(edge.start)) if edge.source == "amr" else None
    role = sense and sense.roles.get(edge.triple.relation)
    sentence = path_sentence([edge]) if edge.source != "grounding" else ""
    lines: list[object] = [
        f"{sentence} {origin}" + (f": {role}." if role else "."),
        _STATUSES.get(edge.status),
    ]
    if edge.sentence:
        lines = [
            *(_about_sentence(edge.sentence) if edge.source == "text" else lines[:1]),
            _ties(scene, edge),
        ]
        lines.append(_STATUSES.get(edge.status, "").replace("node cap", "cap"))
    lines += [line for about in offered("edge_lines") for line in about(edge)]
    weights = {} if edge.generation else scene.evidence[edge.triple]
    turns = {
        "Rank": [e.rank for e in weights.values()],
        "Place in reading": [e.place for e in weights.values()],
    }
    rows = {name: list(map(str, values)) for name, values in turns.items() if any(values)}
    for measure in scene.measures:
        rows[_MEASURES[measure]] = [as_text(value_of(own, measure), measure) for own in weights.values()]
    if edge.status == "kept" and edge.source == "text":
        act = join(
            button("Remove this sentence", "cut", edge.triple),
            len(scene.graph.nodes) > 1 and button("Remove all from this source", "cut-node", edge.start),
        )
    elif edge.status == "kept" and edge.source == "user":
        act = button("Cut this edge", "revert", "add", edge.triple)
    elif edge.status == "kept":
        act = button("Cut this edge", "cut", edge.triple)
    elif edge.status == "cut":
        act = button("Restore", "restore", edge.triple, edge.start, edge.end)
    elif edge.is_fact and edge.source != "text":
        act = button("Add it to the graph", "add", edge.triple)
    else:
        act = Markup()
    if edge.source in ("conceptnet", "generated", "user") and not scene.own_picture:
        act += join(offer(edge.triple) for offer in offered("fact_action"))
    title = edge.sentence.text if edge.sentence and edge.source == "text" else str(edge.triple)
    return _card(edge_key(edge.triple), title, lines, _numbers(list(weights), rows), editable and act)


def _about_sentence(sentence: Sentence) -> list[object]:
    is_link = sentence.url.startswith(("https://", "http://"))
    origin = tag("a", sentence.origin, href=sentence.url, target="_blank", rel="noreferrer")
    text = mask(sentence.text)
    roles = [f"{mark.role} “{text[mark.start : mark.end]}”" for mark in sentence.marks if not mark.choice]
    return [origin if is_link else sentence.origin, roles and _few("Roles", roles, MAX_ROLES)]


def _ties(scene: Scene, edge: Edge) -> str:
    rules = Counter(tie.rule for tie in scene.graph.ties if edge.triple in tie[:2])
    listed = [f"{rule} ({count} sentences)" if count > 1 else rule for rule, count in rules.items()]
    return _few("Links", listed, MAX_RULES) if listed else ""


def _few(title: str, items: list[str], limit: int) -> str:
    return f"{title}: {'; '.join(items[:limit])}" + (
        f"; {len(items) - limit} more." if items[limit:] else "."
    )


def _node_card(pen: Pen, node: Node, senses: Mapping[str, Sense], editable: bool) -> Markup:
    if own := pen.node_card(node):
        return _card(node_key(node.id), own[0], own[1], None, editable and own[2])
    scene, explanation = pen.scene, pen.scene.explanation
    words = " ".join(explanation.question.text[start:end] for start, end in node.spans[:3])
    about = [
        NODE_TITLES[node.kind],
        f"for “{words}”" if words else "",
        "· an anchor, which keeps its links" if node.anchor else "",
    ]
    lines: list[object] = [" ".join(filter(None, about)) + "."]
    if sense := senses.get(plain(node.id)):
        roles = "; ".join(f"{role} {text}" for role, text in sense.roles.items())
        lines.append(f"PropBank sense: {sense.definition or 'no definition'}. {roles}")
    elif node.kind == "frame":
        lines.append(
            "PropBank has no such sense."
            if senses
            else "Its PropBank sense shows once PropBank is downloaded, on the Data page."
        )
    if left_out := [f"{count:,} {status}" for status, count in _left_out(scene, node).items() if count]:
        lines.append(f"Links left out: {', '.join(left_out)}.")
    effects = {
        c.label: points(c.node_effects[node.id]) for c in explanation.choices if node.id in c.node_effects
    }
    actions = [
        editable and bool(effects) and button("Cut this node", "cut-node", node.id),
        editable and button("Explore its neighbours", "explore", node_concept(scene.graph, node.id)),
    ]
    numbers = _numbers(list(effects), {"Effect, points": list(effects.values())})
    return _card(node_key(node.id), node.id.replace("_", " "), lines, numbers, actions)


def _left_out(scene: Scene, node: Node) -> dict[str, int]:
    listed = [edge.status for edge in scene.links.at[node.id]]
    pruned, capped = (listed.count(status) + node.unlisted.get(status, 0) for status in ("pruned", "capped"))
    return {"pruned": pruned, "over the cap": capped}
