"""Mine rules, and improve them by EM: propose, fit the predictor, keep the best, teach the generator."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from hopscope.core.arrays import Array
from hopscope.core.runtime.fit import join_processes, leave_unless_main
from hopscope.core.runtime.progress import track
from hopscope.core.systems.rnnlogic.generator import Generator
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph
from hopscope.core.systems.rnnlogic.miner import Miner
from hopscope.core.systems.rnnlogic.path_counts import Body, Trie, in_order
from hopscope.core.systems.rnnlogic.predictor import Examples
from hopscope.core.systems.rnnlogic.rules import Rules, RuleSet
from hopscope.core.systems.rnnlogic.settings import RuleSettings

PRIOR_WEIGHT = 0.001
PRETRAINING_RATE, M_STEP_RATE = 1e-2, 3e-3
MINED_FROM = 1000
"""The most triples of one relation whose paths are listed."""
# As multiples of the rules that a relation has: those that pretrain the generator, the single steps,
# those that one query keeps, those that stay for the next round, and the draws that refill the rest.
MINED, FIRST_STEPS, KEPT, STAYING, DRAWN = 4, 0.2, 0.1, 0.7, 2
_LEAST_WEIGHT = 1e-4


def qualities(weights: Array, lifts: Array, priors: Array) -> Array:
    """H, as [rules, queries]: how far a rule lifts the answer over the mean candidate, plus its prior."""
    return np.asarray(weights[:, None] * lifts + PRIOR_WEIGHT * priors[:, None])


class Pool:
    """One relation's rules as they change from round to round."""

    def __init__(self, graph: KnowledgeGraph, relation: int, triples: Array, settings: RuleSettings) -> None:
        self.graph, self.relation, self.triples, self.settings = graph, relation, triples, settings
        self.bodies: list[Body] = []
        self.first_round: dict[Body, int] = {}

    def share(self, multiple: float) -> int:
        return round(multiple * self.settings.rules)

    def fill(self, proposed: Iterable[Body], round_: int) -> None:
        # The relation alone reaches only answers that are known already.
        offered = (body for body in chain(self.bodies, proposed) if body != (self.relation,))
        self.bodies = in_order(list(islice(dict.fromkeys(offered), self.settings.rules)))
        self.first_round = dict.fromkeys(self.bodies, round_) | self.first_round

    def fit(self, generator: Generator) -> tuple[Rules, Examples]:
        settings = self.settings
        examples = Examples(self.graph, Trie(self.bodies), self.triples, settings.hide, settings.counts)
        lengths = np.array([max(len(body), 1) for body in self.bodies])
        weights = examples.fit(settings.penalty * settings.penalty_growth ** (lengths - 2.0))
        priors = generator.priors(self.relation, self.bodies)
        rounds = np.array([self.first_round[body] for body in self.bodies])
        return Rules(self.bodies, weights, examples.precisions, priors, rounds), examples

    def e_step(self, generator: Generator) -> dict[Body, float]:
        """Drop the weakest rules. Returns how many queries count each rule among their best."""
        rules, examples = self.fit(generator)
        quality = qualities(rules.weights, examples.lifts, rules.priors)
        votes = np.bincount(np.argsort(-quality, axis=0)[: self.share(KEPT)].ravel(), minlength=len(quality))
        # Summed over queries, the prior would outweigh a rule that settles a few of them.
        worth = rules.weights * examples.lifts.sum(axis=1) + PRIOR_WEIGHT * rules.priors
        self.bodies = [rules.bodies[place] for place in np.argsort(-worth)[: self.share(STAYING)]]
        return {body: float(count) for body, count in zip(rules.bodies, votes, strict=True) if count}


def learn_rules(graph: KnowledgeGraph, settings: RuleSettings, device: torch.device) -> RuleSet:
    """The generator runs on the device. Counting paths and fitting the predictor are work for the CPU."""
    join_processes(device)
    torch.manual_seed(settings.seed)
    draw = np.random.default_rng(settings.seed)
    pools = [
        Pool(graph, relation, draw.permutation(triples)[: settings.triples], settings)
        for relation in range(graph.relation_count)
        if len(triples := graph.queries(relation))
    ]
    miner, mined = Miner(graph, settings.length, settings.hide, draw), {}
    for pool in track(pools, "Mining rules"):
        mined[pool.relation] = miner.mine(pool.triples[:MINED_FROM], pool.share(MINED))
        pool.fill([*miner.first_steps(pool.triples, pool.share(FIRST_STEPS)), *mined[pool.relation]], 0)

    generator = Generator(graph.relation_count, settings.length).to(device)
    with TemporaryDirectory() as folder:
        generator.learn(
            mined, settings.steps, PRETRAINING_RATE, Path(folder, "0"), "Pretraining the generator"
        )
        for round_ in range(1, settings.rounds + 1):
            title = f"Round {round_} of {settings.rounds}"
            kept = {pool.relation: pool.e_step(generator) for pool in track(pools, f"{title}: scoring rules")}
            steps, state = settings.steps // 3 + 1, Path(folder, str(round_))
            generator.learn(kept, steps, M_STEP_RATE, state, f"{title}: teaching the generator")
            propose = generator.best if round_ == settings.rounds else generator.draw
            for pool in track(pools, f"{title}: proposing rules"):
                pool.fill(propose(pool.relation, pool.share(DRAWN)), round_)
    leave_unless_main(device)
    fitted = {pool.relation: pool.fit(generator)[0] for pool in track(pools, "Fitting the last predictor")}
    return RuleSet.of(
        {
            head: rules.taking(np.flatnonzero(abs(rules.weights) >= _LEAST_WEIGHT))
            for head, rules in fitted.items()
        }
    )
