"""Gold proofs for RuleTaker's synthetic theories, where the file with the published ones is missing."""

from itertools import product

from hopscope.core.contract.errors import InputError
from hopscope.core.data.text_files import Record
from hopscope.core.language.sentences import split_sentences
from hopscope.core.systems.prover.closure import Closure
from hopscope.core.systems.prover.grammar import parse
from hopscope.core.systems.prover.logic import NAF, Literal, Meaning, Proof
from hopscope.core.systems.prover.problems import Problem, Query

Rooted = tuple[int, frozenset[tuple[int, int]]]
"""A proof's last node, and its edges."""
MOST_PROOFS = 100_000


def _proofs(closure: Closure, goal: Literal, path: frozenset[Literal]) -> set[Rooted]:
    """Every proof in which nothing rests on itself."""
    found: set[Rooted] = set()
    for instance in closure.concluding[goal] if goal not in path else ():
        if closure.depth(instance) is not None:
            rule = instance.sentence
            options: list[set[Rooted]] = [
                {(NAF, frozenset())} if one.negated else _proofs(closure, one, path | {goal})
                for one in instance.conditions
            ]
            for count, parts in enumerate(product(*options)):
                if count > MOST_PROOFS:
                    raise InputError(f"a statement has over {MOST_PROOFS:,} proofs, which is the limit")
                found.add((rule, frozenset(edge for last, edges in parts for edge in (*edges, (last, rule)))))
    return found


def _meaning(sentence: str) -> Meaning:
    if (meaning := parse(sentence)) is None:
        raise InputError(
            f"there is no meta- file beside this one, and “{sentence}” cannot be parsed for its proofs"
        )
    return meaning


def derive_proofs(record: Record) -> Problem | None:
    """None where a published answer differs from the chainer's, as with a few loops through negation."""
    sentences, numbers = split_sentences(record["context"]), record["meta"]["sentenceScramble"]
    # RuleTaker breaks ties between failures by the order before the shuffle.
    order = sorted(range(len(sentences)), key=numbers.__getitem__)
    claims = [_meaning(question["text"]).conclusions[0] for question in record["questions"]]
    closure = Closure([_meaning(sentences[place]) for place in order], (claim.subject for claim in claims))
    places, queries = dict(enumerate(order)) | {NAF: NAF}, []
    for question, claim in zip(record["questions"], claims, strict=True):
        if closure.holds(claim) != question["label"]:
            return None
        proofs = [closure.proof(claim)]
        if settled := closure.settled_by(claim):
            rooted = _proofs(closure, settled, frozenset())
            proofs += [
                Proof(frozenset({last, *(source for source, _ in edges)}), edges) for last, edges in rooted
            ]
        shuffled = dict.fromkeys(
            Proof(
                frozenset(places[node] for node in nodes), frozenset((places[a], places[b]) for a, b in edges)
            )
            for nodes, edges in proofs
        )
        queries.append(Query(question["text"], question["label"], tuple(shuffled), question["meta"]["QDep"]))
    rules = frozenset(place for place, text in enumerate(sentences) if _meaning(text).conditions)
    return Problem(record["id"], tuple(sentences), tuple(queries), rules)
