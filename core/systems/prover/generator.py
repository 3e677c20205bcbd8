"""Make theories with questions and proofs, in RuleTaker's manner but with more kinds of sentence."""

import random
from collections.abc import Sequence
from itertools import pairwise

from hopscope.core.systems.prover.cast import Cast
from hopscope.core.systems.prover.clauses import TaggedSentence
from hopscope.core.systems.prover.closure import Closure
from hopscope.core.systems.prover.english import write
from hopscope.core.systems.prover.logic import ANYONE, Literal, Meaning
from hopscope.core.systems.prover.problems import Problem, Query

QUERIES = 12
DEEPEST = 9


def generate_sentence(draw: random.Random, other_words: Sequence[str] = ()) -> TaggedSentence:
    """One fact, rule or statement, for the reader to learn from."""
    cast = Cast(draw, other_words)
    named = [cast.subject(), cast.subject()]

    def some(subjects: Sequence[str], weights: Sequence[int]) -> tuple[Literal, ...]:
        predicates = [cast.predicate()]
        for _ in range(draw.choices(range(len(weights)), weights)[0]):
            predicates.append(cast.like(predicates[-1]) if draw.random() < 0.25 else cast.predicate())
        return tuple(Literal(draw.choice(subjects), one, draw.random() < 0.2) for one in predicates)

    luck = draw.random()
    if luck < 0.03:
        (claim,) = some(named[:1], [1])
        meaning = Meaning((), (claim, claim._replace(subject=named[1])))
    elif luck < 0.15:
        further = some([ANYONE], [1])
        more = further if draw.random() < 0.4 else ()
        meaning = Meaning((Literal(ANYONE, cast.kind()), *more), some([ANYONE], [8, 1]))
    elif luck < 0.42:
        options = [named[:1], named, [ANYONE], [cast.listener()]]
        meaning = Meaning((), some(draw.choices(options, [64, 8, 4, 1])[0], [14, 4, 1, 1]))
    else:
        subjects = draw.choices([[ANYONE], [ANYONE, ANYONE, *named], named, named[:1]], [9, 4, 3, 2])[0]
        meaning = Meaning(some(subjects, [9, 9, 3, 1]), some(subjects, [8, 1]))
    return write(meaning, cast, may_ask=True)


def generate_problem(draw: random.Random, name: str = "generated") -> Problem:
    cast = Cast(draw)
    subjects = list(dict.fromkeys(cast.subject() for _ in range(draw.randint(1, 4))))
    predicates = list(dict.fromkeys(cast.predicate() for _ in range(draw.randint(5, 13))))
    while True:
        theory = _draw_theory(draw, subjects, predicates)
        closure = Closure(theory, subjects)
        # Users write contradictions, and a first pass over negations finds some that later ones undo.
        is_consistent = not any(one.opposite in closure.depths for one in closure.depths)
        if not closure.undecided and (is_consistent or draw.random() < 0.5):
            break
    atoms = [Literal(subject, predicate) for subject in subjects for predicate in predicates]
    # Deep questions are the rare ones, so they are drawn first.
    atoms.sort(key=lambda atom: -draw.random() * (1 + min(closure.depths.get(atom, 1), 4)))
    queries = []
    for atom in atoms[:QUERIES]:
        claim, proof = atom._replace(negated=draw.random() < 0.5), closure.proof(atom)
        settled = closure.settled_by(atom)
        depth = closure.depths[settled] if settled else len(proof.nodes)
        queries.append(Query(write(Meaning((), (claim,)), cast).text, closure.holds(claim), (proof,), depth))
    sentences = tuple(write(meaning, cast).text for meaning in theory)
    rules = frozenset(place for place, meaning in enumerate(theory) if meaning.conditions)
    return Problem(name, sentences, tuple(queries), rules)


def _draw_theory(draw: random.Random, subjects: list[str], predicates: list[str]) -> list[Meaning]:
    """A chain of rules from one fact, hidden among facts and rules drawn at random."""
    negation, naming = draw.choice([0.0, 0.1, 0.25]), draw.choice([0.0, 0.15, 0.4])

    def literal(subject: str, negation: float) -> Literal:
        return Literal(subject, draw.choice(predicates), draw.random() < negation)

    def rule(first: str, last: str, others: int) -> Meaning:
        def who() -> str:
            return draw.choice(subjects) if draw.random() < naming else ANYONE

        conditions = [Literal(who(), first, draw.random() < negation / 2)]
        conditions += [literal(who(), negation) for _ in range(others)]
        conclusions = [Literal(who(), last, draw.random() < negation / 2)]
        further = literal(conclusions[0].subject, 0)
        if draw.random() < 0.05:
            conclusions.append(further)
        draw.shuffle(conditions)
        return Meaning(tuple(dict.fromkeys(conditions)), tuple(dict.fromkeys(conclusions)))

    chain = draw.sample(predicates, min(len(predicates), draw.randint(2, DEEPEST + 1)))
    theory = [Meaning((), (Literal(subjects[0], chain[0]),))]
    theory += [rule(*pair, draw.choices([0, 1], [3, 1])[0]) for pair in pairwise(chain)]
    for _ in range(draw.randint(0, 6)):
        first, last = draw.choices(predicates, k=2)
        theory.append(rule(first, last, draw.choices([0, 1, 2, 3], [6, 10, 3, 1])[0]))
    for subject in draw.choices(subjects, k=draw.randint(0, 3 * len(subjects))):
        stated = (literal(subject, negation) for _ in range(draw.choices([1, 2, 4], [12, 2, 1])[0]))
        theory.append(Meaning((), tuple(dict.fromkeys(stated))))
    return draw.sample(theory, len(theory))
