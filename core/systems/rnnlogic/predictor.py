"""The linear predictor: score(e) = Σ over rules of weight * log(1 + the rule's paths to e).

Each relation's weights are a convex problem of their own, solved on groundings that are made once.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from hopscope.core.arrays import Array, distinct, expand, find_sorted, row_starts
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph
from hopscope.core.systems.rnnlogic.path_counts import Hide, Trie, grounded
from hopscope.core.systems.rnnlogic.rules import damped

_STOPPING = {"maxiter": 30, "ftol": 1e-4}
_DENSE_FROM = 0.15
_LEAST_LOGIT = -30
"""Far smaller shares would be denormal numbers, which are slow."""


class Batch(NamedTuple):
    """Training queries with their candidates: the entities that a rule reaches, less other known answers."""

    features: csr_array | Array
    """[rules, candidates]"""
    starts: Array
    """Where each query's candidates begin."""
    targets: Array


class Examples:
    """One relation's triples, each grounded without its own edge. One that no rule answers is left out."""

    def __init__(self, graph: KnowledgeGraph, trie: Trie, triples: Array, hide: Hide, budget: int) -> None:
        """Triples are taken in turn until `budget` path counts have been made."""
        self.batches: list[Batch] = []
        self._hits, self._misses, self._curvature = np.zeros((3, len(trie.bodies)))
        self._lifts = [np.zeros((len(trie.bodies), 0), np.float32)]
        for batch, counts in grounded(graph, trie, triples, hide):
            if counts.nnz:
                self._add(graph, batch, counts)
            if (budget := budget - counts.nnz) <= 0:
                break

    @property
    def lifts(self) -> Array:
        """[rules, queries]: a rule's feature at the answer, minus its mean over the candidates."""
        return np.concatenate(self._lifts, axis=1)

    @property
    def precisions(self) -> Array:
        """Of the entities that a rule reaches from heads that have an answer, the share that are answers."""
        return np.asarray(self._hits / np.maximum(self._hits + self._misses, 1e-9))

    def _add(self, graph: KnowledgeGraph, triples: Array, counts: csr_array) -> None:
        heads, relations, tails = triples.T
        cells, columns = distinct(counts.indices)
        queries, layout = cells // graph.size, (columns.astype(np.int32), counts.indptr)
        owner, places = expand(graph.matrix.indptr, relations * graph.size + heads)
        known, is_there = find_sorted(cells, owner * graph.size + graph.matrix.indices[places])
        is_wrong = np.ones(len(cells), bool)
        is_wrong[known[is_there]] = False
        # A head with several answers comes once for each, but its wrong guesses should count once.
        shares = (is_wrong / graph.degrees(heads, relations)[queries]).astype(np.float32)
        self._misses += csr_array((np.ones_like(counts.data), *layout)) @ shares

        targets, is_answered = find_sorted(cells, np.arange(len(triples)) * graph.size + tails)
        if not is_answered.any():
            return
        is_kept = is_wrong & is_answered[queries]
        is_kept[targets[is_answered]] = True
        kept = np.flatnonzero(is_kept)
        features = csr_array((damped(counts.data), *layout))
        is_dense = features.nnz > _DENSE_FROM * np.prod(features.shape)
        features = (features.toarray() if is_dense else features)[:, kept]
        bounds = np.unique(row_starts(queries[kept], len(triples)))
        batch = Batch(features, bounds[:-1], kept.searchsorted(targets[is_answered]))
        self.batches.append(batch)

        sizes = np.diff(bounds)
        averaging = csr_array(
            (np.repeat(1 / sizes, sizes).astype(np.float32), np.arange(len(kept)), bounds)
        ).T
        at_answer, means = _dense(features[:, batch.targets]), _dense(features @ averaging)
        self._hits += (at_answer > 0).sum(axis=1)
        self._curvature += (at_answer**2 + means).sum(axis=1) / 4
        self._lifts.append(at_answer - means)

    def loss(self, weights: Array) -> tuple[float, Array]:
        """The answers' negative log-probability among their candidates, and its gradient."""
        total, gradient = 0.0, np.zeros(len(weights))
        for features, starts, targets in self.batches:
            scores, sizes = weights.astype(np.float32) @ features, np.diff(starts, append=features.shape[1])
            scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
            shares = np.exp(np.maximum(scores, _LEAST_LOGIT))
            sums = np.add.reduceat(shares, starts)
            total += float((np.log(sums) - scores[targets]).sum(dtype=float))
            shares /= np.repeat(sums, sizes)
            shares[targets] -= 1
            gradient += features @ shares
        return total, gradient

    def fit(self, penalties: Array) -> Array:
        """The weights that minimise the loss plus Σ penalty * weight² / 2."""
        scale = (self._curvature + penalties) ** -0.5  # With like curvature, L-BFGS needs far fewer steps.

        def objective(scaled: Array) -> tuple[float, Array]:
            weights = scaled * scale
            loss, gradient = self.loss(weights)
            return loss + float(penalties @ weights**2) / 2, (gradient + penalties * weights) * scale

        found = minimize(objective, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=_STOPPING)
        return np.asarray(found.x * scale)


def _dense(matrix: csr_array | Array) -> Array:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())
