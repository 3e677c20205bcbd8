"""Smatch over a whole test set. A failed parse is scored as the empty graph, not dropped."""

from collections.abc import Sequence

import penman
import smatch


def smatch_f1(predicted: Sequence[str], gold: Sequence[penman.Tree]) -> float:
    """
    >>> smatch_f1(["(a / otter)"], [penman.parse("(o / otter)")])
    1.0
    """
    matched = total = 0
    for graph, tree in zip(predicted, gold, strict=True):
        smatch.match_triple_dict.clear()
        reference = penman.format(penman.Tree(tree.node), indent=None)
        common, in_predicted, in_gold = smatch.get_amr_match(" ".join(graph.split()), reference)
        matched, total = matched + common, total + in_predicted + in_gold
    return 2 * matched / total
