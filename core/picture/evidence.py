"""An explanation in words and numbers: its edits, a choice's paths as sentences, its edges as a table."""

from markupsafe import Markup

from hopscope.core.contract import ChoiceResult, Edge, Explanation, Graph, Path, Triple
from hopscope.core.explain.case import edge_sentence, path_sentence
from hopscope.core.explain.verdict import percent, points
from hopscope.core.picture.markup import action, cells, lights, table, tag
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.selection import by_weight, value_of
from hopscope.core.picture.view import as_text

_VERBS = {
    "remove": "Cut",
    "add": "Added",
    "remove_nodes": "Cut the node",
    "remove_relations": "Switched off",
    "remove_rules": "Switched off the rule",
    "amr": "Edited the AMR",
    "question": "Reworded the question",
    "choices": "Reworded the choices",
}


def edit_name(field: str, item: Triple | str | None, graph: Graph) -> str:
    name = graph.name(item) if isinstance(item, Triple) else (item or "").replace("_", " ")
    return f"{_VERBS[field]} {name}".strip()


def edits_sentence(explanation: Explanation) -> str:
    names = [edit_name(field, item, explanation.graph) for field, item in explanation.edits.each()]
    return f"Edits: {'; '.join(names)}." if names else ""


def path_list(explanation: Explanation, choice: ChoiceResult, count: int) -> Markup:
    if not choice.paths:
        return tag("p", "No path in the graph leads from the question to this choice.", class_="hs-muted")
    return tag("div", (path_item(explanation, path) for path in choice.paths[:count]), class_="hs-paths")


def path_item(explanation: Explanation, path: Path) -> Markup:
    edges = {edge.triple: edge for edge in explanation.graph.edges if edge.triple in path.edges}
    facts = [edges[triple] for triple in path.edges if edges[triple].is_fact]
    route = [edges[triple] for triple in path.edges if edges[triple].source == "amr"]
    route = [edge for edge in route if not edge.triple.relation.startswith(("snt", "op"))]
    origins = [edge.sentence.origin for edge in facts if edge.sentence and edge.source == "text"]
    numbers = [
        _path_attention(explanation, path, facts),
        path.effect is not None and f"effect {points(path.effect)}",
        len(origins) == 1 and origins[0],
        path.tied and "tied",
        bool(route) and f"in the AMR, {edge_sentence(route[-1])}",
    ]
    return tag(
        "button",
        tag("span", path_sentence(facts)),
        tag("span", " · ".join(number for number in numbers if number), class_="hs-muted"),
        type="button",
        class_="hs-path",
        title=path.sentence,
        data_lights=lights(path.edges),
        data_act=action("light", path.edges),
    )


def _path_attention(explanation: Explanation, path: Path, facts: list[Edge]) -> str:
    """A path of one link can weigh less than that link does in the graph, as longer paths use it too."""
    if path.attention is None:
        return ""
    own = percent(path.attention)
    edges = (
        e for choice in explanation.choices if any(p is path for p in choice.paths) for e in choice.edges
    )
    link = next((edge for edge in edges if [edge.triple] == [fact.triple for fact in facts]), None)
    if link is None or percent(link.attention or 0) == own:
        return f"attention {own}"
    return f"attention {own}, or {percent(link.attention or 0)} with other paths over this link"


def edge_rows(choice: ChoiceResult) -> list[dict[str, object]]:
    names: tuple[str, ...] = ("head", "relation", "tail", "source", "attention", "effect")
    if any(edge.text for edge in choice.edges):
        names += ("text", "origin", "rank", "place")
    return [{name: getattr(edge, name) for name in names} for edge in choice.edges]


def edge_table(scene: Scene, choice: ChoiceResult, count: int) -> Markup:
    """The heaviest by the measure on show come first."""
    rows = (
        tag(
            "tr",
            cells(edge.name, *(as_text(value_of(edge, measure), measure) for measure in scene.measures)),
            data_lights=lights([edge.triple]),
            data_act=action("light", [edge.triple]),
            tabindex=0,
        )
        for edge in by_weight(choice.edges, scene.view.measure)[:count]
    )
    return table(["Edge", *map(str.capitalize, scene.measures)], rows, "numbers")
