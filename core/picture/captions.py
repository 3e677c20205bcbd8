"""A line on each stage of a question's graph. Its numbers are read off the scene."""

from typing import NamedTuple

from hopscope.core.contract import Graph
from hopscope.core.picture.folds import held_in_words
from hopscope.core.picture.scene import Scene


class LinkCounts(NamedTuple):
    found: int
    """In ConceptNet, before any was left out."""
    pruned: int
    capped: int
    cut: int
    added: int
    read: int


def link_counts(graph: Graph) -> LinkCounts:
    read, cut, capped, pruned = (graph.count(status) for status in ("kept", "cut", "capped", "pruned"))
    added = sum(edge.source == "user" for edge in graph.edges)
    return LinkCounts(read + cut + capped + pruned - added, pruned, capped, cut, added, read)


def _what_is_read(counts: LinkCounts) -> str:
    edits = {"cut": counts.cut, "added": counts.added}
    made = " and ".join(f"{verb} {count:,}" for verb, count in edits.items() if count)
    return (f"you {made}; " if made else "") + f"the model reads {counts.read:,}."


def graph_caption(scene: Scene) -> str:
    failed = "The parse failed, so the question’s grounded words stand in for its AMR."
    if scene.graph.parse_failed:
        return failed if scene.view.stage == "amr" else f"{failed} {_stage_caption(scene)}"
    return _stage_caption(scene)


def _stage_caption(scene: Scene) -> str:
    counts, stage = link_counts(scene.graph), scene.view.stage
    if stage == "amr":
        return "AMR is the question’s meaning as a graph: frames are events, and roles say who does what."
    if stage == "expansion":
        return (
            "Each concept is looked up in ConceptNet, a graph of everyday facts: "
            f"{counts.found:,} links in all."
        )
    if stage == "pruned":
        return (
            "Only anchors (thick outline) keep their links. "
            f"Pruning removed {counts.pruned:,} and the cap {counts.capped:,}; {_what_is_read(counts)}"
        )
    if stage == "subgraph":
        links = f"The question’s and choices’ concepts, with shared neighbours: {counts.found:,} links."
        if not scene.explanation.can_rerun:
            return links
        return f"{links} The cap removed {counts.capped:,}; {_what_is_read(counts)}"
    if stage == "paths":
        others = "" if scene.view.focus else ", and each other choice’s first"
        walks = f"The heaviest paths to “{scene.choice.text}”{others}."
        if scene.view.measure == "attention":
            return f"{walks} Width is an edge’s attention: the sum over every path that uses it."
        return f"{walks} {_width(scene)}"
    return f"{_width(scene)} {_left_out(scene)}".strip()


def _width(scene: Scene) -> str:
    whose = f"“{scene.choice.text}”" if scene.view.focus else "its choice"
    if scene.view.measure == "effect":
        return f"Width is an edge’s effect: the points that {whose} loses without it."
    return f"Width is an edge’s attention for {whose}."


def _left_out(scene: Scene) -> str:
    folded = [edge for edge in scene.choice.edges if edge.triple not in scene.drawn]
    words = held_in_words(scene, folded)
    return words and f"For “{scene.choice.text}”, the edges left out ({len(folded):,}) {words}."
