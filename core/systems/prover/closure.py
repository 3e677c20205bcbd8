"""Symbolic forward chaining in a closed world. It labels training data and checks proofs; it never answers.

>>> red, big = Literal("bob", "red"), Literal("bob", "big")
>>> closure = Closure([Meaning((), (red,)), Meaning((red,), (big,))])
>>> closure.holds(big), closure.depths[big], sorted(closure.proof(big).edges)
(True, 1, [(0, 1)])
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hopscope.core.systems.prover.logic import NAF, Instance, Literal, Meaning, Proof, instances

LONGEST_FAILURE = 8


class Closure:
    """All that follows from a theory. A negated condition holds if its positive form does not follow."""

    def __init__(self, theory: Sequence[Meaning], asked_about: Iterable[str] = ()) -> None:
        self.instances = instances(theory, asked_about)
        self.concluding: dict[Literal, list[Instance]] = defaultdict(list)
        for instance in self.instances:
            for conclusion in instance.conclusions:
                self.concluding[conclusion].append(instance)
        # The alternating fixpoint: what is sure grows and what is possible shrinks, until both stand.
        sure: dict[Literal, int] = {}
        while True:
            possible = self._derive(sure)
            sure, before = self._derive(possible), sure
            if len(sure) in (len(before), len(possible)):
                break
        self.depths = sure
        """The length of each literal's shortest derivation; 0 for a fact."""
        self.undecided = self._derive(sure).keys() - sure.keys()
        """What depends on its own failure, and so neither follows nor fails."""

    def _derive(self, assumed: dict[Literal, int]) -> dict[Literal, int]:
        waiting = [
            (instance, [one for one in instance.conditions if not one.negated])
            for instance in self.instances
            if not any(one.negated and one.opposite in assumed for one in instance.conditions)
        ]
        depths = {
            one: 0 for instance, _ in waiting if not instance.conditions for one in instance.conclusions
        }
        depth = 1
        while new := {
            one: depth
            for instance, needs in waiting
            if all(map(depths.__contains__, needs))
            for one in instance.conclusions
            if one not in depths
        }:
            depths |= new
            depth += 1
        return depths

    def holds(self, literal: Literal) -> bool:
        return literal.opposite not in self.depths if literal.negated else literal in self.depths

    def depth(self, instance: Instance) -> int | None:
        """When it first applies, or None if it never does."""
        if not all(map(self.holds, instance.conditions)):
            return None
        needs = (0 if one.negated else self.depths[one] for one in instance.conditions)
        return 1 + max(needs, default=-1)

    def settled_by(self, literal: Literal) -> Literal | None:
        """The form of it that follows, the positive one first."""
        positive = literal._replace(negated=False)
        return next((one for one in (positive, positive.opposite) if one in self.depths), None)

    def reasons(self, literal: Literal) -> list[Instance]:
        """The instances that explain it best: those that settle it soonest, or else fail most deeply."""
        if settled := self.settled_by(literal):
            return [one for one in self.concluding[settled] if self.depth(one) == self.depths[settled]]
        goal = literal._replace(negated=False)
        lengths = {one: len(self._failure_of(one, (goal,))) for one in self.concluding[goal]}
        return [one for one, length in lengths.items() if length == max(lengths.values())]

    def blockers(self, instance: Instance) -> list[Literal]:
        """The conditions of a failed instance that fail soonest."""
        lengths = {one: len(chain) for one, chain in self._failed_conditions(instance, instance.conclusions)}
        return [one for one, length in lengths.items() if length == min(lengths.values())]

    def proof(self, literal: Literal) -> Proof:
        """A shortest proof, or the chain of rules tried. Ties go to the earlier sentence."""
        settled = self.settled_by(literal)
        if settled is None:
            chain = self._failure(literal._replace(negated=False), ())
            return Proof(frozenset(chain), frozenset((later, rule) for rule, later in pairwise(chain)))
        steps, edges = [self.reasons(settled)[0]], set()
        for step in steps:
            for condition in step.conditions:
                source = None if condition.negated else self.reasons(condition)[0]
                edges.add((source.sentence if source else NAF, step.sentence))
                if source and source not in steps:
                    steps.append(source)
        return Proof(frozenset({steps[0].sentence, *(source for source, _ in edges)}), frozenset(edges))

    def _failure(self, goal: Literal, path: tuple[Literal, ...]) -> list[int]:
        """RuleTaker's "deepest failure": of the rules for the goal, the one whose failure shows last."""
        if goal.negated or goal in path or len(path) == LONGEST_FAILURE:
            return []
        chains = (self._failure_of(instance, (*path, goal)) for instance in self.concluding[goal])
        return max(chains, key=len, default=[])

    def _failure_of(self, instance: Instance, path: tuple[Literal, ...]) -> list[int]:
        chains = (chain for _, chain in self._failed_conditions(instance, path))
        return [instance.sentence, *min(chains, key=len, default=[])]

    def _failed_conditions(
        self, instance: Instance, path: tuple[Literal, ...]
    ) -> list[tuple[Literal, list[int]]]:
        return [(one, self._failure(one, path)) for one in instance.conditions if not self.holds(one)]
