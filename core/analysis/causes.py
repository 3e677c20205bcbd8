"""Why an answer may be wrong. A cause is *suspected* when its evidence is present.

The same rules run on right answers, with the strongest wrong choice as the rival, so that each
cause's rate among errors can be set against its rate where nothing went wrong.
"""

from dataclasses import dataclass, replace

from hopscope.core.analysis.facts import Facts
from hopscope.core.analysis.funnel import Fate
from hopscope.core.analysis.runs import Outcome
from hopscope.core.contract import NO_EDITS, Edits, plain
from hopscope.core.knowledge.relations import fact_sentence

_OPPOSING = {"Antonym", "DistinctFrom", "NotDesires", "NotCapableOf", "NotHasProperty"}
UNEXPLAINED = "unexplained"
NEEDS_RIVAL = {"hard-distractor", "duplicate-choice", "negation"}
"""Causes that cannot be judged for a right answer whose runner-up is unknown."""
CAUSES = {
    "hard-distractor": ("Hard distractor", "The rival is tied to the question concept just as the gold is."),
    "amr-fault": ("AMR fault", "The parse failed or lacks the question concept, and the gold path was lost."),
    "grounding-miss": (
        "Grounding miss",
        "The question concept was not found in the text, and the gold path was lost.",
    ),
    "missing-knowledge": (
        "Missing knowledge",
        "ConceptNet has no path of one or two edges from the concept to the gold.",
    ),
    "pruned-away": ("Pruned away", "Pruning or the cap removed the gold path."),
    "text-overruled-graph": (
        "Text overruled graph",
        "The graph alone picks the gold; the text model picks the rival.",
    ),
    "graph-overruled-text": (
        "Graph overruled text",
        "The text model alone picks the gold; the graph prefers the rival.",
    ),
    "negation": (
        "Negation",
        "What is asked is negated, or the question negates and only the gold is an opposite.",
    ),
    "duplicate-choice": ("Duplicate choice", "The rival has the same text as the gold."),
    "unanswered": ("Unanswered", "The imported file has no answer that can be read."),
    UNEXPLAINED: ("Unexplained", "None of the other causes has evidence."),
}


@dataclass
class Cause:
    name: str
    evidence: str
    intervention: Edits = NO_EDITS
    """The edit that should give the gold answer, if this is the cause."""

    @property
    def title(self) -> str:
        return CAUSES[self.name][0]


def rival_of(outcome: Outcome) -> str | None:
    """The wrong choice that came closest; unknown with no answer, or for a right one with no scores."""
    if not outcome.is_right:
        return outcome.prediction or None
    scored = zip(outcome.probabilities or (), outcome.question.labels, strict=False)
    return max(((p, label) for p, label in scored if label != outcome.prediction), default=(0, None))[1]


def suspect_causes(outcome: Outcome, facts: Facts, fate: Fate | None) -> list[Cause]:
    question, rival = outcome.question, rival_of(outcome)
    if question.answer is None:
        return []
    if not outcome.prediction:
        return [Cause("unanswered", CAUSES["unanswered"][1])]
    gold = question.choice(question.answer).text
    if rival and question.choice(rival).text.lower() == gold.lower():
        return [Cause("duplicate-choice", f"Choices {rival} and {question.answer} are both “{gold}”.")]
    causes = []
    if rival in facts.distractors:
        shared = facts.distractors[rival]
        twin = next(
            triple for triple in facts.links[question.answer] if triple.relation == shared[0].relation
        )
        evidence = f"ConceptNet says both that {fact_sentence(shared[0])} and that {fact_sentence(twin)}."
        is_read = fate is not None and fate.distractors[rival] == "kept"
        # A link that the model never read cannot have misled it, and cannot be cut.
        if fate is not None and not is_read:
            evidence += " The model's graph lacks the first."
        causes.append(Cause("hard-distractor", evidence, Edits(remove=shared) if is_read else NO_EDITS))
    for cause in _lost_path(gold, facts, fate):
        if outcome.pick(outcome.graph_scores) == question.answer:
            cause = replace(cause, evidence=f"{cause.evidence} Even so, the graph alone picks the gold.")
        causes.append(cause)
    causes += _overruling(outcome, rival)
    relations = {label: {triple.relation for triple in triples} for label, triples in facts.links.items()}
    misses_opposite = (
        relations[question.answer] & _OPPOSING and not relations.get(rival or "", set()) & _OPPOSING
    )
    if facts.negation_is_asked or (facts.negation and misses_opposite):
        causes.append(Cause("negation", f"The question turns on “{facts.negation}”."))
    return causes or ([] if outcome.is_right else [Cause(UNEXPLAINED, CAUSES[UNEXPLAINED][1])])


def _lost_path(gold: str, facts: Facts, fate: Fate | None) -> list[Cause]:
    concept = plain(facts.concept or "the question's words")
    if not facts.gold_path:
        return [
            Cause(
                "missing-knowledge",
                f"ConceptNet has no path of one or two edges from “{concept}” to “{gold}”.",
            )
        ]
    if fate is None or fate.gold == "kept":
        return []
    restore, lost = Edits(add=facts.gold_path), f"the link “{fact_sentence(facts.gold_path[0])}”"
    if not facts.is_grounded and not fate.concept_in_graph:
        return [
            Cause(
                "grounding-miss",
                f"“{concept}” was not found in the question, so the graph lacks {lost}.",
                restore,
            )
        ]
    if fate.amr_role is not None and not fate.concept_in_graph:
        fault = "The parse failed" if fate.parse_failed else f"The AMR has no node for “{concept}”"
        return [Cause("amr-fault", f"{fault}, so the graph lacks {lost}.", restore)]
    if fate.gold == "pruned":
        return [
            Cause(
                "pruned-away", f"Pruning removed {lost}: the concept's AMR role is {fate.amr_role}.", restore
            )
        ]
    return [Cause("pruned-away", f"The cap removed {lost}.", restore)]


def _overruling(outcome: Outcome, rival: str | None) -> list[Cause]:
    by_text, by_graph, gold = (
        outcome.pick(outcome.text_scores),
        outcome.pick(outcome.graph_scores),
        outcome.question.answer,
    )
    if by_text is None or by_graph is None:
        return []
    evidence = f"Alone, the text model picks {by_text} and the graph picks {by_graph}."
    if by_graph == gold and by_text == rival:
        return [Cause("text-overruled-graph", evidence)]
    labels, graph = outcome.question.labels, outcome.graph_scores or []
    if by_text == gold and graph[labels.index(str(rival))] > graph[labels.index(by_text)]:
        return [Cause("graph-overruled-text", evidence)]
    return []
