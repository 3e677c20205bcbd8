"""What the picture leaves out, and how much that weighs by the measure on show."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hopscope.core.contract import Edge, Evidence
from hopscope.core.contract.graph import Status
from hopscope.core.explain.verdict import percent
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.selection import by_weight, value_of, weight_of
from hopscope.core.picture.view import as_text


class Fold(NamedTuple):
    counts: dict[Status, int]
    edges: list[Edge]
    """Those of the counted links that the graph lists, and that a click can therefore show."""
    label: str | None
    evidence: list[Evidence]
    """The choice that they serve most, and their weights for it."""


def fold_at(scene: Scene, node: str) -> Fold | None:
    """A node's links that this stage does not draw."""
    if node not in scene.graph.nodes or scene.view.stage == "paths" or scene.view.compact:
        return None
    statuses = scene.stage.statuses
    edges = [e for e in scene.links.at[node] if e.triple not in scene.drawn and e.status in statuses]
    counts = Counter(scene.graph.nodes[node].unlisted) + Counter(edge.status for edge in edges)
    served: dict[str | None, list[Evidence]] = defaultdict(list)
    for edge in edges if scene.stage.weighted else ():
        if label := scene.choice_for(edge):
            served[label].append(scene.evidence[edge.triple][label])
    most = max(served, key=lambda label: _weight(scene, served[label]), default=None)
    listed = {status: counts[status] for status in statuses if counts[status]}
    return Fold(listed, edges, most, served[most]) if listed else None


def _adds_up(scene: Scene) -> bool:
    return scene.view.measure == "attention" and scene.stage.shares


def _weight(scene: Scene, edges: Sequence[Evidence]) -> float:
    weights = [weight_of(edge, scene.view.measure) for edge in edges]
    return sum(weights) if _adds_up(scene) else max(weights)


def held(scene: Scene, edges: Sequence[Evidence]) -> str:
    """What one choice's edges weigh: the sum of their shares, or else a bound on each. Blank if unknown."""
    values = [value_of(edge, scene.view.measure) for edge in edges]
    if not scene.stage.weighted or not values or None in values:
        return ""
    weight = _weight(scene, edges)
    if _adds_up(scene):
        return percent(weight)
    if scene.view.measure == "attention":
        return f"≤{math.ceil(weight * 100)}%"
    return f"≤{math.ceil(round(weight * 1000, 3)) / 10:.1f}"


def more(count: object, weight: str) -> str:
    """
    >>> more(2, "41%"), more(2, "")
    ('+2 more, 41%', '+2 more')
    """
    return f"+{count} more, {weight}" if weight else f"+{count} more"


def held_in_words(scene: Scene, edges: Sequence[Evidence]) -> str:
    """What follows a plural subject, as in "They hold 41% in all"."""
    weight = held(scene, edges)
    if not weight or _adds_up(scene):
        return weight and f"hold {weight} in all"
    return f"have {weight}{' points' if scene.view.measure == 'effect' else ''} each"


def fold_hint(scene: Scene, label: str | None, edges: Sequence[Evidence]) -> str:
    if not label or not (words := held_in_words(scene, edges)):
        return ""
    top = by_weight(edges, scene.view.measure)[0]
    value = as_text(value_of(top, scene.view.measure), scene.view.measure)
    return f"For {label} they {words}; the heaviest is {top.name} ({value})."
