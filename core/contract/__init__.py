"""What every model takes and gives. Drawing, effects and analysis know only these types."""

from hopscope.core.contract.edits import NO_EDITS, Edits
from hopscope.core.contract.errors import HopscopeError, InputError
from hopscope.core.contract.explanation import ChoiceResult, Evidence, Explanation, Path, RuleUse, rule_name
from hopscope.core.contract.graph import (
    Edge,
    Generation,
    Graph,
    Mark,
    Node,
    Sentence,
    Tie,
    Triple,
    concept_name,
    plain,
)
from hopscope.core.contract.question import LABELS, Choice, Paragraph, Question
from hopscope.core.contract.scorer import HeatMap, Offers, Scorer, Scores, Trace, Variant, Walk

__all__ = [
    "LABELS",
    "NO_EDITS",
    "Choice",
    "ChoiceResult",
    "Edge",
    "Edits",
    "Evidence",
    "Explanation",
    "Generation",
    "Graph",
    "HeatMap",
    "HopscopeError",
    "InputError",
    "Mark",
    "Node",
    "Offers",
    "Paragraph",
    "Path",
    "Question",
    "RuleUse",
    "Scorer",
    "Scores",
    "Sentence",
    "Tie",
    "Trace",
    "Triple",
    "Variant",
    "Walk",
    "concept_name",
    "plain",
    "rule_name",
]
