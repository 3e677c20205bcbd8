"""The second half of the encoder: one learned cell, repeated, over the graph of the reader's clauses.

Forward rounds give every atom and instance a state. Attention then flows back from each statement, from
an atom to the sentence that explains it and on to that sentence's conditions. A theory is encoded once
for all its statements. No weight starts out knowing any logic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from hopscope.core.models.layers import mlp
from hopscope.core.runtime.kernels import sum_by
from hopscope.core.systems.prover.heads import Encoding
from hopscope.core.systems.prover.inputs import Batch, Linked, Links

ROUNDS = 24
"""A proof can be one step less deep than this."""
TRAINING_ROUNDS = (10, 17)
PASSES = 8
"""A negated condition reads the pass before, so this many negations can rest on one another."""


class Workings(NamedTuple):
    """The logits that training checks step by step."""

    settled: Tensor
    """[rounds, atoms, 2]: is the atom proved by then, and is its negation?"""
    applies: Tensor
    """[rounds, instances]"""
    explains: Tensor
    """[supports]: is it a best reason for its atom?"""
    blocks: Tensor
    """[conditions]: is it a best reason for its instance's failure?"""


def _largest(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """By group, along the first axis. Values are never negative, and an empty group gives 0."""
    spread = groups.view(-1, *[1] * (values.dim() - 1)).expand_as(values)
    return values.new_zeros(count, *values.shape[1:]).scatter_reduce(0, spread, values, "amax")


def _by_sign(both: Tensor, places: Tensor, negated: Tensor) -> Tensor:
    """The first half of these rows, or the second where negated."""
    return both.view(-1, both.shape[1] // 2).index_select(0, 2 * places + negated)


def first_accepted(logits: Tensor, groups: Tensor, turns: Tensor) -> Tensor:
    """Each link's chance of being the first of its group to be accepted, given that one is.

    A softmax would split its weight between two equally good proofs; this gives it to the earlier.

    >>> first_accepted(torch.tensor([-9.0, 9, 9]), torch.tensor([0, 0, 0]), torch.arange(3)).round()
    tensor([0., 1., 0.])
    """
    if not len(logits):
        return logits
    shape, cells = (int(groups.max()) + 1, int(turns.max()) + 1), (groups, turns)
    passed_over = logits.new_zeros(shape).index_put(cells, logsigmoid(-logits)).cumsum(1)[cells]
    return logits.new_full(shape, -1e9).index_put(cells, logits + passed_over).softmax(1)[cells]


class Rounds(nn.Module):
    pair_width = 2

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.to_instance, self.to_atom = nn.Linear(width, 2 * width), nn.Linear(width, 2 * width)
        self.assumed = nn.Embedding(2, width)
        self.instance, self.atom = mlp(width, width, width), nn.GRUCell(width, width)
        self.settled, self.applies = nn.Linear(width, 2), nn.Linear(width, 1)
        self.explains, self.blocks = mlp(2 * width + 2, width, 1), mlp(2 * width + 1, width, 1)
        self.statement, self.sentence = nn.Linear(width, 2 * width), nn.Linear(width, width)
        self.naf, self.reached = nn.Linear(width, width), nn.Parameter(torch.randn(2, width))

    def _run(self, batch: Batch, assumed: Tensor, rounds: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """One pass. `assumed` says, for each negated condition, whether its atom is proved in the end."""
        needs, gives, hint = batch.conditions, batch.supports, self.assumed(assumed.long())
        atoms, settled, applies = hint.new_zeros(batch.atom_count, self.width), [], []
        for _ in range(rounds):
            heard = (_by_sign(self.to_instance(atoms), needs.atom, needs.negated) + hint).relu()
            instances = self.instance(_largest(heard, needs.instance, batch.instance_count))
            heard = _by_sign(self.to_atom(instances), gives.instance, gives.negated).relu()
            atoms = self.atom(_largest(heard, gives.atom, batch.atom_count), atoms)
            settled.append(self.settled(atoms))
            applies.append(self.applies(instances)[:, 0])
        return atoms, instances, torch.stack(settled), torch.stack(applies)

    def _settle(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        needs = batch.conditions
        assumed = torch.zeros_like(needs.negated)
        for _ in range(PASSES):
            states = self._run(batch, assumed, ROUNDS)
            assumed, before = (states[2][-1, needs.atom, 0] > 0) * needs.negated, assumed
            if torch.equal(assumed, before):
                break
        return states

    def statements(self, theories: Sequence[Linked]) -> Tensor:
        batch = Batch(theories, self.reached.device)
        return _by_sign(self.statement(self._settle(batch)[0]), batch.asked, batch.denies)

    def forward(self, theories: Sequence[Linked], proved: Tensor | None = None) -> tuple[Encoding, Workings]:
        """Training tells which atoms are `proved` in the end, so that one pass is enough."""
        batch = Batch(theories, self.reached.device)
        needs, gives = batch.conditions, batch.supports
        atoms, instances, settled, applies = (
            self._settle(batch)
            if proved is None
            else self._run(
                batch, proved[needs.atom] * needs.negated, int(torch.randint(*TRAINING_ROUNDS, ()))
            )
        )

        def score(scorer: nn.Module, links: Links, *more: Tensor) -> Tensor:
            extras = torch.stack([links.negated.to(atoms), *more], 1)
            logits: Tensor = scorer(torch.cat([atoms[links.atom], instances[links.instance], extras], 1))[
                :, 0
            ]
            return logits

        # How many rounds after its atom was settled an instance applied.
        lag = settled.sigmoid().sum(0)[gives.atom, gives.negated] - applies.sigmoid().sum(0)[gives.instance]
        workings = Workings(
            settled,
            applies,
            score(self.explains, gives, lag.detach().clamp(-2, 2)),
            score(self.blocks, needs),
        )
        return self._encode(batch, atoms, instances, workings), workings

    def _encode(self, batch: Batch, atoms: Tensor, instances: Tensor, workings: Workings) -> Encoding:
        needs, gives, size = batch.conditions, batch.supports, batch.node_count
        explains = first_accepted(workings.explains, gives.atom, gives.turn)[:, None]
        reached, needed, needed_first = _flow(batch, explains, workings)
        count, slots = len(batch.kinds), reached.shape[1]

        def of_statements(values: Tensor) -> Tensor:
            """From [theories * places, slots, ...] to [statements, places, ...]."""
            return values.view(count, -1, *values.shape[1:])[batch.theory, :, batch.slot]

        statement = _by_sign(self.statement(atoms), batch.asked, batch.denies)
        weighed = reached[:, :, None] * (self.sentence(instances) + self.reached[0]).tanh()[:, None]
        share = sum_by(reached, batch.node, count * size).clamp(min=1)[:, :, None]
        sentences = of_statements(sum_by(weighed, batch.node, count * size) / share)
        users = batch.node[needs.instance]
        unproved = needed * (needs.negated * workings.applies[-1, needs.instance].sigmoid())[:, None]
        naf = self.naf(statement) + of_statements(_largest(unproved, users // size, count)) * self.reached[1]

        support, condition = batch.joins
        flows = torch.stack([needed, needed_first], -1)[condition] * explains[support, None]
        sources = torch.cat([batch.node[gives.instance[support]], users // size * size + size - 1])
        cells = sources * size + torch.cat([users[condition], users]) % size
        taken, places = cells.unique(return_inverse=True)
        strongest = _largest(torch.cat([flows, unproved[:, :, None].expand(-1, -1, 2)]), places, len(taken))
        pairs = flows.new_zeros(count * size * size, slots, 2).index_copy(0, taken, strongest)
        is_real = batch.kinds > 0
        is_real[:, -1] = True
        return Encoding(
            statement,
            torch.cat([sentences[:, :-1], naf[:, None]], 1),
            4 * of_statements(pairs).unflatten(1, (size, size)),
            is_real[batch.theory],
            batch.kinds[batch.theory] == 2,
        )


def _flow(batch: Batch, explains: Tensor, workings: Workings) -> tuple[Tensor, Tensor, Tensor]:
    """By slot, the attention that reaches each instance and each condition, and the part that is new there.

    An instance that applies passes it to all its conditions, and one that fails to a single culprit.
    """
    needs, gives = batch.conditions, batch.supports
    applies = workings.applies[-1, needs.instance].sigmoid()
    follows = (applies + (1 - applies) * first_accepted(workings.blocks, needs.instance, needs.turn))[:, None]
    front = explains.new_zeros(batch.atom_count, int(batch.slot.max()) + 1)
    front[batch.asked, batch.slot] = 1
    seen, needed_first = front, torch.zeros_like(follows)
    onward = follows * (1 - needs.negated[:, None])

    def passed(atoms: Tensor) -> Tensor:
        sent = atoms.index_select(0, gives.atom) * explains
        return sum_by(sent, gives.instance, batch.instance_count).clamp(max=1)

    for _ in range(ROUNDS):
        arriving = passed(front).index_select(0, needs.instance) * onward
        needed_first = needed_first + arriving * (1 - seen.index_select(0, needs.atom))
        front = sum_by(arriving, needs.atom, batch.atom_count).clamp(max=1) * (1 - seen)
        seen = seen + front
        if front.max() < 0.01:
            break
    reached = passed(seen)
    return reached, reached[needs.instance] * follows, needed_first
