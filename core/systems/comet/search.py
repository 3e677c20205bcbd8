"""Greedy, beam and top-k decoding, and the scores of given objects.

All prompts and their hypotheses grow in one tree with one cache, so nothing is padded or reordered.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import torch
from transformers import DynamicCache

from hopscope.core.runtime.progress import batches
from hopscope.core.systems.comet.completions import Decoding, Prompt
from hopscope.core.systems.comet.facts import Fact
from hopscope.core.systems.comet.inputs import Tree, pack
from hopscope.core.systems.comet.network import OBJECT, CometNetwork

MAX_OBJECT_TOKENS = 20
_ROWS_AT_ONCE = 5
Options = list[tuple[int, float]]
"""The likeliest next tokens, with their log probabilities."""


class Hypothesis(NamedTuple):
    node: int
    tokens: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()

    def extended(self, token: int, score: float) -> "Hypothesis":
        return Hypothesis(self.node, (*self.tokens, token), (*self.scores, score))


def decode(network: CometNetwork, prompts: Sequence[Prompt], decoding: Decoding) -> list[list[Hypothesis]]:
    """For each prompt its hypotheses, best first. Each has at least one token before the end mark."""
    vocabulary, tree, cache, computed = network.vocabulary, Tree(), DynamicCache(), 0
    groups = [[Hypothesis(tree.add(vocabulary.prompt(*prompt))[-1])] for prompt in prompts]
    draws = [random.Random(f"{decoding.seed} {prompt}") for prompt in prompts]

    def is_open(hypothesis: Hypothesis) -> bool:
        return vocabulary.end not in hypothesis.tokens

    def planted(hypothesis: Hypothesis) -> Hypothesis:
        return hypothesis._replace(node=tree.add([(hypothesis.tokens[-1], OBJECT)], hypothesis.node)[-1])

    length = 0
    while nodes := [one.node for group in groups for one in group if is_open(one)]:
        with network.running():
            states = network.states([tree], computed, cache)[0]
            scores = network.next_tokens(states[[node - computed for node in nodes]])
            options = _options(scores, length, vocabulary.end, decoding.count)
        computed, length = len(tree), length + 1
        for group, draw in zip(groups, draws, strict=True):
            grown = [one for one in group if not is_open(one)]
            for one in filter(is_open, group):
                choices = next(options)
                if decoding.method == "top-k" and one.tokens:
                    choices = draw.choices(choices, [math.exp(score - choices[0][1]) for _, score in choices])
                grown += [one.extended(*choice) for choice in choices]
            best = sorted(grown, key=lambda one: -fmean(one.scores))[: decoding.count]
            group[:] = [planted(one) if is_open(one) else one for one in best]
    return groups


def _options(scores: torch.Tensor, length: int, end: int, count: int) -> Iterator[Options]:
    if length == MAX_OBJECT_TOKENS:
        return ([(end, score)] for score in scores[:, end].tolist())
    if length == 0:
        scores[:, end] = -torch.inf
    best = scores.topk(count)
    return (
        list(zip(*row, strict=True)) for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)
    )


def token_scores(network: CometNetwork, facts: Sequence[Fact]) -> list[list[float]]:
    """For each fact, the log probability of each object token and of the end mark."""
    order = sorted(set(facts))
    examples = list(map(network.vocabulary.example, order))
    plan = batches(pack(examples), _ROWS_AT_ONCE, "Scoring facts")
    with network.running():
        scores = iter([score for rows in plan for score in network(rows).tolist()])
    found = {fact: list(islice(scores, len(e.targets))) for fact, e in zip(order, examples, strict=True)}
    return [found[fact] for fact in facts]
