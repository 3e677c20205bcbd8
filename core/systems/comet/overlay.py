"""Place suggested edges in an explanation's graph, where they are drawn but not read."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from hopscope.core.contract import Explanation, Scorer
from hopscope.core.models.tools import Tools
from hopscope.core.systems.comet.suggestions import Suggestion
from hopscope.core.systems.comet.system import open_system


def overlaid(tools: Tools, explanation: Explanation, scorer: Scorer) -> Explanation:
    return with_suggestions(explanation, open_system(tools).suggest(explanation), scorer)


def with_suggestions(
    explanation: Explanation, suggestions: Sequence[Suggestion], model: Scorer
) -> Explanation:
    """One that the viewer has cut from the graph stays drawn as cut."""
    graph, held = explanation.graph, {edge.triple for edge in explanation.graph.edges}
    wanted = {one.triple: one for one in suggestions if one.triple not in held}
    # The model knows which nodes an edge would join; it is asked on a copy.
    edges = [deepcopy(edge) if edge.sentence else edge for edge in graph.edges]
    trial = replace(graph, nodes=dict(graph.nodes), edges=edges, omitted=list(graph.omitted))
    for triple in wanted:
        model.add(trial, triple)
    suggested = [
        replace(
            edge,
            source="generated",
            status="suggested",
            choices=(one.label,),
            sentence=None,
            generation=one.generation,
        )
        for edge in trial.edges
        if (one := wanted.get(edge.triple))
    ]
    omitted = [edge for edge in graph.omitted if edge.triple not in wanted] + suggested
    return replace(explanation, graph=replace(graph, nodes=trial.nodes, omitted=omitted))
