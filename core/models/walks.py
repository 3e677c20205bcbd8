"""Sums and maxima over all walks into the answer nodes, in time linear in their length.

An *arc* is an edge taken in one direction. A walk's weight is the product of its start node's
weight, its arcs' weights, and a transition weight for each pair of relations in a row. Since only
answer nodes are pooled, hop t of K needs just the arcs that end within K - t hops of one.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from hopscope.core.arrays import Array, distinct, expand, rank_in_group, row_starts


@dataclass
class Hop:
    arcs: Array
    """The arcs that a useful walk can take at this hop."""
    before: Array
    after: Array
    """Pairs of arcs that join up, as places in the last hop's `arcs` and in this one's."""


def plan_hops(sources: Array, targets: Array, is_answer: Array, hop_count: int) -> list[Hop]:
    near, arcs_by_hop = is_answer.copy(), []
    for _ in range(hop_count):
        arcs = np.flatnonzero(near[targets])
        arcs_by_hop.append(arcs[np.argsort(targets[arcs], kind="stable")])
        near[sources[arcs]] = True
    hops = [Hop(arcs_by_hop.pop(), np.empty(0, int), np.empty(0, int))]
    for arcs in reversed(arcs_by_hop):
        after, before = expand(row_starts(targets[hops[-1].arcs], len(is_answer)), sources[arcs])
        hops.append(Hop(arcs, before, after))
    return hops


@dataclass
class Walks:
    sources: Array
    targets: Array
    relations: Array
    answers: Array
    """The answer nodes, in the order of the results."""
    hops: list[Hop]
    start_weights: Tensor
    arc_weights: Tensor
    transitions: Tensor

    def index(self, values: Array) -> Tensor:
        return torch.from_numpy(values).to(self.arc_weights.device)

    def sum(self, states: Tensor, diagonals: Tensor, state_rows: Array | None = None) -> Tensor:
        """[answers, K, d]: over walks of each length, weight times the start's transformed state.

        `diagonals` is [K, relations + 1, d]; its last relation pads walks shorter than K. Nodes may
        share `states` through `state_rows`. An arc's message is kept as a weight and a row of a
        table, so that many cuts of one graph share their wide arithmetic.
        """
        first, relation_count = self.hops[0].arcs, len(self.transitions)
        starts = self.sources[first] if state_rows is None else state_rows[self.sources[first]]
        codes, rows = distinct(starts * relation_count + self.relations[first])
        table = self._take(states, codes // relation_count) * self._take(diagonals[0], codes % relation_count)
        weights = self._take(self.start_weights, self.sources[first]) * self._take(self.arc_weights, first)
        place = np.full(len(self.start_weights), -1)
        place[self.answers] = np.arange(len(self.answers))
        sums = []
        for number, hop in enumerate(self.hops):
            if number:
                turned = self._take(weights, hop.before) * self._turns(number)
                table = self._weighted_sums(table, rows[hop.before], turned, hop.after, len(hop.arcs))
                table = table * self._take(diagonals[number], self.relations[hop.arcs])
                rows, weights = np.arange(len(hop.arcs)), self._take(self.arc_weights, hop.arcs)
            ends = place[self.targets[hop.arcs]]
            arrived = np.flatnonzero(ends >= 0)
            total = self._weighted_sums(
                table, rows[arrived], self._take(weights, arrived), ends[arrived], len(self.answers)
            )
            sums.append(total * diagonals[number + 1 :, -1].prod(0))
        return torch.stack(sums, 1)

    def _take(self, values: Tensor, rows: Array) -> Tensor:
        return values.index_select(0, self.index(rows))

    def _weighted_sums(
        self, table: Tensor, rows: Array, weights: Tensor, sorted_groups: Array, count: int
    ) -> Tensor:
        offsets = self.index(row_starts(sorted_groups, count)[:-1])
        return embedding_bag(self.index(rows), table, offsets, mode="sum", per_sample_weights=weights)

    def heaviest(self, may_start: Array, count: int) -> list[tuple[Array, Array]]:
        """For each length, walks as rows of arcs, and their weights: the best `count` by last arc."""
        arc_weights = self.arc_weights.detach().cpu().numpy()
        first = self.hops[0].arcs
        last = np.flatnonzero(may_start[self.sources[first]])
        walks = first[last][:, None]
        weights = (
            self.start_weights.detach().cpu().numpy()[self.sources[first[last]]] * arc_weights[first[last]]
        )
        found = [(walks, weights)]
        for number, hop in enumerate(self.hops[1:], 1):
            pair, earlier = expand(row_starts(last, len(self.hops[number - 1].arcs)), hop.before)
            last = hop.after[pair]
            weights = (
                weights[earlier]
                * self._turns(number).detach().cpu().numpy()[pair]
                * arc_weights[hop.arcs[last]]
            )
            order = np.lexsort((-weights, last))
            order = order[rank_in_group(last[order]) < count]
            last, weights = last[order], weights[order]
            walks = np.column_stack([walks[earlier[order]], hop.arcs[last]])
            found.append((walks, weights))
        arriving = [np.isin(self.targets[walks[:, -1]], self.answers) for walks, _ in found]
        return [(walks[rows], weights[rows]) for (walks, weights), rows in zip(found, arriving, strict=True)]

    def _turns(self, number: int) -> Tensor:
        hop = self.hops[number]
        earlier, later = (
            self.relations[self.hops[number - 1].arcs[hop.before]],
            self.relations[hop.arcs[hop.after]],
        )
        return self.transitions.flatten().index_select(0, self.index(earlier * len(self.transitions) + later))
