"""Where the path from the question concept to the gold answer was lost, stage by stage."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from hopscope.core.analysis.facts import Facts, full_key
from hopscope.core.analysis.runs import Outcome
from hopscope.core.contract import Graph, Question, Triple
from hopscope.core.models.features import node_concept
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.runtime.cache import Shelf

STAGES = {
    "grounded": "Concept grounded",
    "conceptnet": "Path in ConceptNet",
    "amr": "Concept in the AMR",
    "pruning": "Kept by pruning",
    "cap": "Kept by the cap",
    "ranked": "Ranked first by the graph",
    "answer": "Final answer",
}


@dataclass
class Fate:
    """What became of a question's paths in one model's graph."""

    parse_failed: bool
    concept_in_graph: bool
    amr_role: str | None
    """The role in which the AMR holds the question concept; None for a model without AMR."""
    gold: str
    distractors: dict[str, str]
    """The status of each path's link at the concept: kept, capped, pruned or absent."""
    links: dict[str, int]
    """How many ConceptNet links were kept, capped and pruned."""


def path_fates(reasoner: Reasoner, questions: Sequence[Question], facts: Sequence[Facts]) -> list[Fate]:
    def compute(batch: Sequence[tuple[Question, Facts]]) -> list[dict[str, object]]:
        graphs = reasoner.graphs([question for question, _ in batch])
        return [asdict(_fate(graph, known)) for graph, (_, known) in zip(graphs, batch, strict=True)]

    pairs, title = list(zip(questions, facts, strict=True)), f"Following gold paths through {reasoner.title}"
    return [
        Fate(**row)
        for row in Shelf("fates", reasoner.version, __name__).get_json(
            pairs, lambda p: full_key(p[0]), compute, title, 128
        )
    ]


def _fate(graph: Graph, facts: Facts) -> Fate:
    statuses: dict[Triple, str] = {edge.triple: edge.status for edge in graph.omitted + graph.edges}
    holders = [
        n
        for n in graph.nodes.values()
        if (n.side == "question" or n.spans) and node_concept(graph, n.id) == facts.concept
    ]
    if graph.penman is not None:
        holders = [node for node in holders if node.side == "question"]
    holder = max(holders, key=lambda node: node.anchor, default=None)

    def status(path: list[Triple]) -> str:
        if not path or holder is None:
            return statuses.get(path[0], "absent") if path else "absent"
        return statuses.get(path[0], "capped" if holder.anchor or graph.penman is None else "pruned")

    return Fate(
        parse_failed=graph.parse_failed,
        concept_in_graph=holder is not None,
        amr_role=None if graph.penman is None else _role(graph, holder.id) if holder else "not in the AMR",
        gold=status(facts.gold_path),
        distractors={label: status(triples) for label, triples in facts.distractors.items()},
        links={name: graph.count(name) for name in ("kept", "capped", "pruned")},
    )


def _role(graph: Graph, node: str) -> str:
    edges = graph.edges + graph.omitted
    node = next((edge.start for edge in edges if edge.source == "grounding" and edge.end == node), node)
    role = next((edge.triple.relation for edge in edges if edge.source == "amr" and edge.end == node), "root")
    return role if role.startswith("ARG") else role.rstrip("0123456789")


def stages_of(fate: Fate | None) -> list[str]:
    """The stages that apply: an imported run has no graph of ours, and only ACP has AMR and pruning."""
    skipped = ["amr", "pruning"] if fate is None or fate.amr_role is None else []
    if fate is None:
        skipped += ["cap", "ranked"]
    return [stage for stage in STAGES if stage not in skipped]


def lost_at(outcome: Outcome, facts: Facts, fate: Fate | None) -> str | None:
    """The first stage that the question fails, or None if it passes all."""
    passes = {"grounded": facts.is_grounded, "conceptnet": bool(facts.gold_path), "answer": outcome.is_right}
    if fate is not None:
        passes["amr"] = fate.concept_in_graph or fate.gold == "kept"
        passes["pruning"], passes["cap"] = fate.gold != "pruned", fate.gold == "kept"
        passes["ranked"] = outcome.pick(outcome.graph_scores) == outcome.question.answer
    return next((stage for stage in stages_of(fate) if not passes[stage]), None)
