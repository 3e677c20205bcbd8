import random

import pytest

from hopscope.core.systems.prover.checker import Checker
from hopscope.core.systems.prover.generator import generate_problem, generate_sentence
from hopscope.core.systems.prover.grammar import parse
from hopscope.core.systems.prover.logic import NAF, Proof

THEORY = [
    "Bob is red.",
    "Anne is big.",
    "Red things are big.",
    "If someone is big and not cold then they are kind.",
    "Anne is cold.",
    "Kind things are big.",
]


def verdicts(statement, answer, edges, nodes=(), theory=THEORY):
    proof = Proof(frozenset({*nodes, *(node for edge in edges for node in edge)}), frozenset(edges))
    found = Checker(theory, statement).steps(proof, answer)
    return {node: f"{verdict}: {note}" for node, (verdict, note) in found.items() if verdict != "valid"}


@pytest.mark.parametrize(
    ("statement", "answer", "edges", "nodes", "faults"),
    [
        ("Bob is kind.", True, [(0, 2), (2, 3), (NAF, 3)], [], {}),
        ("Bob is not kind.", False, [(0, 2), (2, 3), (NAF, 3)], [], {}),
        (
            "Bob is kind.",
            False,
            [(0, 2), (2, 3), (NAF, 3)],
            [],
            {3: "invalid: It does not give Bob: not kind"},
        ),
        ("Bob is kind.", True, [(0, 2), (2, 3)], [], {3: "invalid: No premise gives Bob: not cold"}),
        ("Bob is big.", True, [(0, 2), (4, 2)], [], {4: "invalid: No step needs it"}),
        ("Bob is big.", True, [], [1], {1: "invalid: It does not give Bob: big"}),
        ("Anne is kind.", False, [], [3], {}),
        ("Anne is kind.", False, [], [2], {2: "invalid: It could not give Anne: kind"}),
        ("Bob is kind.", False, [], [3], {3: "invalid: It does not fail: its conditions hold"}),
        ("Gary is kind.", False, [(2, 3)], [], {}),
    ],
)
def test_only_the_faulty_steps_are_marked(statement, answer, edges, nodes, faults):
    assert verdicts(statement, answer, edges, nodes) == faults


def test_a_negated_condition_that_can_be_proved_blocks_its_rule():
    assert verdicts("Anne is kind.", True, [(1, 3), (NAF, 3)])[3] == "invalid: It is blocked by Anne: cold"


def test_a_circle_proves_nothing():
    assert "invalid" in "".join(verdicts("Bob is kind.", True, [(3, 5), (5, 3), (NAF, 3)]).values())


def test_a_step_is_not_blamed_for_the_one_before():
    found = verdicts("Bob is kind.", True, [(4, 2), (2, 3), (NAF, 3)])
    assert found[2].startswith("invalid") and found[3] == "unchecked: It rests on an invalid step"


def test_what_cannot_be_parsed_is_left_unchecked():
    theory = ["Bob is red because he ran.", *THEORY[1:]]
    found = verdicts("Bob is big.", True, [(0, 2)], theory=theory)
    assert [note.partition(":")[0] for note in found.values()] == ["unchecked", "unchecked"]
    assert Checker(theory, "Bob is big.").answer is None


def test_a_loop_through_negation_has_no_answer():
    assert Checker(["If Bob is not red then Bob is red."], "Bob is red.").answer is None


def test_generated_proofs_are_valid_where_their_theories_parse():
    draw, checked = random.Random(3), 0
    for problem in (generate_problem(draw) for _ in range(60)):
        for query in problem.queries:
            checker = Checker(problem.sentences, query.statement)
            if checker.answer == query.answer and checker.closure.proof(checker.claim) == query.proofs[0]:
                steps = checker.steps(query.proofs[0], query.answer, problem.rules)
                assert {step.verdict for step in steps.values()} <= {"valid"}, (problem, query, steps)
                checked += 1
    assert checked > 100


def test_the_grammar_seldom_misreads_what_it_accepts():
    draw = random.Random(1)
    pairs = [(parse(one.text), one.meaning) for one in (generate_sentence(draw) for _ in range(1000))]
    agrees = [list(map(set, ours)) == list(map(set, true)) for ours, true in pairs if ours]
    assert len(agrees) > 750 and sum(agrees) > 0.97 * len(agrees)


def test_the_grammar_never_fails_on_a_jumble():
    draw = random.Random(2)
    for reading in (generate_sentence(draw) for _ in range(3000)):
        meaning = parse(" ".join(draw.sample(reading.words, draw.randrange(min(7, len(reading.words))))))
        assert meaning is None or meaning.conclusions
