"""Apply edits to a built graph. They come after the node cap, which does not refill."""

from hopscope.core.contract import Edits, Graph, Question, Scorer, Triple, concept_name, plain
from hopscope.core.data.text_files import field_name
from hopscope.core.knowledge.grounding import ground_more
from hopscope.core.knowledge.relations import as_fact


def loosely(triple: Triple) -> tuple[str, str, str]:
    """Equal for triples that differ only in case or spacing."""
    return concept_name(triple.head), field_name(triple.relation), concept_name(triple.tail)


def unmatched_cuts(graph: Graph, edits: Edits) -> list[Triple]:
    present = {loosely(edge.triple) for edge in graph.edges} if edits.remove else set()
    return [triple for triple in edits.remove if loosely(triple) not in present]


def _move_focus(graph: Graph) -> None:
    """To a concept that additions have linked to more choices, as it would if ConceptNet held them."""
    wholes = {named[0] for named in graph.concepts.values() if named}
    pairs = [{e.triple.head, e.triple.tail} for e in graph.edges + graph.omitted if e.is_fact]

    def reach(concept: str | None) -> int:
        return len(wholes & {end for pair in pairs if concept in pair for end in pair} - {concept})

    touched = {end for e in graph.edges if e.source == "user" for end in (e.triple.head, e.triple.tail)}
    graph.focus = max([graph.focus, *(name for *_, name in graph.mentions if name in touched)], key=reach)


def _loose_additions(graph: Graph) -> list[Triple]:
    """Those that no chain of additions ties to the question, a choice or the graph as it was built."""
    loose = [edge for edge in graph.edges if edge.source == "user"]
    tied = {end for edge in graph.edges if edge.source != "user" for end in (edge.start, edge.end)}
    tied |= {node.id for node in graph.nodes.values() if node.spans or node.choices}
    while touching := [edge for edge in loose if tied & {edge.start, edge.end}]:
        tied |= {end for edge in touching for end in (edge.start, edge.end)}
        loose = [edge for edge in loose if edge.start not in tied]
    return [edge.triple for edge in loose]


def _add(graph: Graph, question: Question, triples: list[Triple], model: Scorer) -> list[str]:
    notices, focus, edge_count, old = [], graph.focus, len(graph.edges), set(graph.nodes)
    ground_more(graph, question, {end for triple in triples for end in (triple.head, triple.tail)})
    for triple in triples:
        if any(edge.triple == triple for edge in graph.edges):
            notices.append(f"“{triple}” is already in the graph.")
        else:
            model.add(graph, triple)
            graph.omitted = [edge for edge in graph.omitted if edge.triple != triple]
    for node in graph.nodes.values():
        if node.id not in old and node.spans and not node.choices:
            node.side = "question"
    _move_focus(graph)
    if graph.focus and graph.focus != focus:
        before = f" from “{plain(focus)}”" if focus else ""
        notices.append(
            f"Adding also moved the focus{before} to “{plain(graph.focus)}”, which now links to most choices."
        )
    notices += [
        f"Adding also brought back “{plain(edge.end)}”, a phrase of the question that was pruned."
        for edge in graph.edges[edge_count:]
        if edge.source == "grounding"
    ]
    return notices + [
        f"“{triple}” touches nothing in the question, the choices or their graph. "
        "Start or end it at a concept that is drawn."
        for triple in _loose_additions(graph)
    ]


def apply_edits(graph: Graph, question: Question, edits: Edits, model: Scorer) -> list[str]:
    """Change the graph in place. Returns a notice for each edit that did nothing, or more than it says."""
    notices = _add(graph, question, list(map(as_fact, edits.add)), model) if edits.add else []
    triples = {loosely(triple) for triple in edits.remove}
    nodes = {concept_name(node) for node in edits.remove_nodes}
    relations = {field_name(relation) for relation in edits.remove_relations}
    for edge in graph.edges if triples or nodes or relations else ():
        key = loosely(edge.triple)
        if key in triples or key[1] in relations or edge.start in nodes or edge.end in nodes:
            edge.status = "cut"
    absent = [*unmatched_cuts(graph, edits), *sorted(nodes - graph.nodes.keys())]
    return notices + [
        f"“{name}” is not in this model's graph, so cutting it changes nothing." for name in absent
    ]
