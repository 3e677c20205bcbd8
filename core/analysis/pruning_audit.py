"""An audit of pruning: how much smaller the graph gets, and which paths pay for it."""

from dataclasses import dataclass
from statistics import median

from hopscope.core.analysis.report import Report


@dataclass
class PruningAudit:
    full_links: float
    pruned_links: float
    read_links: float
    """The median number of ConceptNet links: after expansion, after pruning, and after the cap."""
    gold_paths: int
    gold_dropped: list[str]
    distractor_paths: int
    distractors_dropped: list[str]
    """Paths in the full expansion, and a question id for each that pruning dropped."""


def audit_pruning(report: Report) -> PruningAudit | None:
    """None for a model that does not prune."""
    fates = {
        row.question.id: row.fate for row in report.answered if row.fate and row.fate.amr_role is not None
    }
    if not fates:
        return None
    gold = [(key, fate.gold) for key, fate in fates.items() if fate.gold != "absent"]
    rivals = [
        (key, status)
        for key, fate in fates.items()
        for status in fate.distractors.values()
        if status != "absent"
    ]
    return PruningAudit(
        full_links=median(sum(fate.links.values()) for fate in fates.values()),
        pruned_links=median(fate.links["kept"] + fate.links["capped"] for fate in fates.values()),
        read_links=median(fate.links["kept"] for fate in fates.values()),
        gold_paths=len(gold),
        gold_dropped=[key for key, status in gold if status == "pruned"],
        distractor_paths=len(rivals),
        distractors_dropped=[key for key, status in rivals if status == "pruned"],
    )
