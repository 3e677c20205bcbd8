"""Check a predicted proof step by step, with the grammar and the forward chainer.

>>> checker = Checker(["Bob is red.", "Big things are round."], "Bob is round.")
>>> checker.steps(Proof(frozenset({0, 1}), frozenset({(0, 1)})), True)[1]
Checked(verdict='invalid', note='No premise gives Bob: big')
"""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx

from hopscope.core.contract.proof import Verdict
from hopscope.core.systems.prover.closure import Closure
from hopscope.core.systems.prover.grammar import parse
from hopscope.core.systems.prover.logic import NAF, Instance, Literal, Meaning, Proof
from hopscope.core.systems.prover.names import Names
from hopscope.core.systems.prover.tokens import singular_names


class Checked(NamedTuple):
    verdict: Verdict
    note: str


_UNPARSED = Checked("unchecked", "The checker cannot parse it")
_AFTER_UNPARSED = Checked("unchecked", "It depends on text that the checker cannot parse")


def _sources(proof: Proof, node: int) -> list[int]:
    return sorted(source for source, target in proof.edges if target == node)


def _last_nodes(proof: Proof) -> list[int]:
    """Those that lead nowhere. In a cycle that may be none."""
    return sorted(proof.nodes - {source for source, _ in proof.edges})


def in_order(proof: Proof) -> list[int]:
    """Each node after those that it uses, as far as cycles allow."""
    sources = {node: _sources(proof, node) for node in (*_last_nodes(proof), *sorted(proof.nodes))}
    return list(nx.dfs_postorder_nodes(nx.from_dict_of_lists(sources, nx.DiGraph)))


class Checker:
    def __init__(self, sentences: Sequence[str], statement: str) -> None:
        *self.meanings, self.asked = map(parse, singular_names(sentences, [statement]))
        self.claim = self.asked.claim if self.asked else None
        self.names = Names([*sentences, statement])
        asked_about = [self.claim.subject] if self.claim else []
        self.closure = Closure([meaning or Meaning() for meaning in self.meanings], asked_about)
        self.unparsed = [place for place, meaning in enumerate(self.meanings) if meaning is None]

    @property
    def answer(self) -> bool | None:
        if self.unparsed or not self.claim or self.claim._replace(negated=False) in self.closure.undecided:
            return None
        return self.closure.holds(self.claim)

    @property
    def contradictions(self) -> list[Literal]:
        return [
            one.opposite for one in self.closure.depths if one.negated and one.opposite in self.closure.depths
        ]

    def is_failure(self, proof: Proof, rules: frozenset[int]) -> bool:
        """`rules` are the model's, and serve for sentences that the grammar cannot parse."""
        return NAF not in proof.nodes and all(
            meaning.conditions if (meaning := self.meanings[node]) else node in rules for node in proof.nodes
        )

    def steps(self, proof: Proof, answer: bool, rules: frozenset[int] = frozenset()) -> dict[int, Checked]:
        """A verdict on each node. The last must also bear out the model's answer."""
        claims_failure = self.claim is None or self.claim.negated == answer
        if self.is_failure(proof, rules) and claims_failure:
            return self._failure(proof)
        return self._derivation(proof, answer)

    def _instances(self, node: int) -> list[Instance]:
        return [instance for instance in self.closure.instances if instance.sentence == node]

    def _unmet(self, instance: Instance, sources: list[int], gives: dict[int, set[Literal]]) -> list[Literal]:
        given = {literal for source in sources for literal in gives[source]}
        return [
            one
            for one in instance.conditions
            if not (
                (one in given or NAF in sources) and self.closure.holds(one) if one.negated else one in given
            )
        ]

    def _derivation(self, proof: Proof, answer: bool) -> dict[int, Checked]:
        gives: dict[int, set[Literal]] = {node: set() for node in proof.nodes}
        applied: dict[int, list[Instance]] = {node: [] for node in proof.nodes}
        # A rule may serve twice, for two entities, so go round until nothing new follows.
        while new := [
            instance
            for node in proof.nodes
            for instance in self._instances(node)
            if instance not in applied[node] and not self._unmet(instance, _sources(proof, node), gives)
        ]:
            for instance in new:
                applied[instance.sentence].append(instance)
                gives[instance.sentence].update(instance.conclusions)

        wanted = self.claim and (self.claim if answer else self.claim.opposite)
        ends = _last_nodes(proof) or sorted(proof.nodes)
        is_shown = any(wanted in gives[node] for node in proof.nodes)
        used = self._used(proof, applied, wanted)
        checked: dict[int, Checked] = {}
        for node in in_order(proof):
            if node == NAF:
                steps = (step for some in (used if is_shown else applied).values() for step in some)
                absent = [one.opposite for step in steps for one in step.conditions if one.negated]
                checked[node] = self._naf(absent)
            elif self.meanings[node] is None:
                checked[node] = _UNPARSED
            elif not applied[node]:
                checked[node] = self._why_not(proof, node, gives, checked)
            elif wanted and node in ends and not is_shown:
                checked[node] = Checked("invalid", f"It does not give {self.names.of(wanted)}")
            elif wanted and is_shown and not used[node]:
                checked[node] = Checked("invalid", "No step needs it")
            else:
                shown = used[node] or applied[node]
                checked[node] = Checked(
                    "valid", self.names.listed(one for i in shown for one in i.conclusions)
                )
        return checked

    def _used(
        self, proof: Proof, applied: dict[int, list[Instance]], wanted: Literal | None
    ) -> dict[int, list[Instance]]:
        """The instances that lead to the statement."""
        used: dict[int, list[Instance]] = {node: [] for node in proof.nodes}
        needs = [(node, wanted) for node in proof.nodes]
        for node, literal in needs:
            for instance in applied[node]:
                if literal in instance.conclusions and instance not in used[node]:
                    used[node].append(instance)
                    needs += [
                        (source, one) for source in _sources(proof, node) for one in instance.conditions
                    ]
        return used

    def _naf(self, absent: list[Literal]) -> Checked:
        if self.unparsed:
            return _AFTER_UNPARSED
        if not absent:
            return Checked("unchecked", "No valid step shows what it denies")
        return Checked("valid", f"Nothing proves {self.names.listed(absent)}")

    def _why_not(
        self, proof: Proof, node: int, gives: dict[int, set[Literal]], checked: dict[int, Checked]
    ) -> Checked:
        sources = _sources(proof, node)
        broken = [s for s in sources if s != NAF and s in checked and not gives[s]]
        if any(checked[source] in (_UNPARSED, _AFTER_UNPARSED) for source in broken):
            return _AFTER_UNPARSED
        # A step is not to blame for its premise's fault, so grant the premise.
        granted = gives | {s: {one for i in self._instances(s) for one in i.conclusions} for s in broken}
        options = (self._unmet(one, sources, granted) for one in self._instances(node))
        unmet = min(options, key=lambda lacks: (sum(not one.negated for one in lacks), len(lacks)))
        if not unmet:
            return Checked("unchecked", "It rests on an invalid step")
        if unmet[0].negated and not self.closure.holds(unmet[0]):
            return Checked("invalid", f"It is blocked by {self.names.of(unmet[0].opposite)}")
        return Checked("invalid", f"No premise gives {self.names.of(unmet[0])}")

    def _failure(self, proof: Proof) -> dict[int, Checked]:
        """Each rule must be one that would give what the next lacks, and must fail."""
        lacks: dict[int, list[Literal]] = {}
        checked: dict[int, Checked] = {}
        for node in reversed(in_order(proof)):
            users = [target for source, target in proof.edges if source == node and target in lacks]
            goals = [one for user in users for one in lacks[user]]
            goals += [self.claim._replace(negated=False)] if self.claim and not users else []
            tried = [one for one in self._instances(node) if set(goals) & set(one.conclusions)]
            lacks[node] = [c for one in tried for c in one.conditions if not self.closure.holds(c)]
            if self.meanings[node] is None:
                checked[node] = _UNPARSED
            elif not goals:
                checked[node] = Checked("unchecked", "What it was tried for is not known")
            elif not tried:
                checked[node] = Checked("invalid", f"It could not give {self.names.of(goals[0])}")
            elif self.unparsed:
                checked[node] = _AFTER_UNPARSED
            elif not lacks[node]:
                checked[node] = Checked("invalid", "It does not fail: its conditions hold")
            else:
                missing = [one for one in lacks[node] if not one.negated]
                blocked = f"Blocked by {self.names.listed(one.opposite for one in lacks[node])}"
                checked[node] = Checked(
                    "valid", f"Fails for want of {self.names.listed(missing)}" if missing else blocked
                )
        return checked
