from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from scipy.optimize import approx_fprime

from hopscope.core import Triple
from hopscope.core.systems.rnnlogic.evaluate import evaluate_rules, expected_measures, place
from hopscope.core.systems.rnnlogic.generator import Generator
from hopscope.core.systems.rnnlogic.graph import KnowledgeGraph, both_ways
from hopscope.core.systems.rnnlogic.miner import Miner
from hopscope.core.systems.rnnlogic.path_counts import Trie, count_paths, grounded, hiding, in_order
from hopscope.core.systems.rnnlogic.paths import PathTable
from hopscope.core.systems.rnnlogic.predictor import Examples
from hopscope.core.systems.rnnlogic.rules import Rules, RuleSet
from hopscope.core.systems.rnnlogic.settings import RuleSettings
from hopscope.core.systems.rnnlogic.train import PRIOR_WEIGHT, learn_rules, qualities

BODIES = in_order({body for length in range(4) for body in product(range(4), repeat=length)})


def random_graph(seed, size=7, count=22):
    """With loops, and with edges that run both ways."""
    rows = np.random.default_rng(seed).integers([size, 2, size], size=(count, 3))
    return KnowledgeGraph.of(Triple(f"e{h}", f"r{r}", f"e{t}") for h, r, t in rows)


def walks(facts, head, body):
    """By brute force, each as its entities."""
    edges, found = both_ways(facts).tolist(), [(head,)]
    for relation in body:
        found = [(*walk, t) for walk in found for h, r, t in edges if (h, r) == (walk[-1], relation)]
    return found


def counted(graph, facts, head):
    ends = ([walk[-1] for walk in walks(facts, head, body)] for body in BODIES)
    return np.array([np.bincount(np.array(own, int), minlength=graph.size) for own in ends])


def left_after(graph, triple, hide):
    compared = [0, 1, 2] if hide == "edge" else [0, 2]
    return graph.facts[(graph.facts[:, None] != both_ways(triple[None]))[..., compared].any(2).all(1)]


@pytest.mark.parametrize("seed", range(3))
def test_matrix_counts_equal_brute_force(seed):
    graph = random_graph(seed)
    counts = count_paths(graph, Trie(BODIES), np.arange(graph.size)).toarray()
    for head in range(graph.size):
        assert (counts[head :: graph.size] == counted(graph, graph.facts, head)).all()


@pytest.mark.parametrize("hide", ["edge", "pair"])
def test_hiding_a_query_equals_deleting_its_edge_and_the_inverse(hide):
    graph = random_graph(1)
    assert (graph.facts[:, 0] == graph.facts[:, 2]).any()
    for batch, counts in grounded(graph, Trie(BODIES), both_ways(graph.facts), hide):
        for triple, own in zip(batch, np.split(counts.toarray(), len(batch), axis=1), strict=True):
            assert (own == counted(graph, left_after(graph, triple, hide), triple[0])).all()


def test_neither_the_relation_nor_its_inverse_reads_the_answer_back():
    graph = KnowledgeGraph.of([Triple("a", "r", "b")])
    trie, heads = Trie(in_order([(0,), (1,), (0, 1), (0, 1, 0)])), np.array([0])
    assert count_paths(graph, trie, heads).nnz == 3
    assert count_paths(graph, trie, heads, hiding(graph, graph.facts, "edge")).nnz == 0
    assert count_paths(graph.without(graph.facts), trie, heads).nnz == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_table_lists_each_path_once(seed):
    graph, tails = random_graph(seed), [0, 3, 5]
    table = PathTable(graph, Trie(BODIES), 0, tails)
    for (place_, tail), (rule, body) in product(enumerate(tails), enumerate(BODIES)):
        listed = [tuple(map(table.triple, table.codes(path))) for path in table.of(place_, rule)]
        ending = (walk for walk in walks(graph.facts, 0, body) if walk[-1] == tail)
        assert sorted(listed) == sorted(tuple(map(graph.triple, walk, body, walk[1:])) for walk in ending)


@pytest.mark.parametrize("hide", ["edge", "pair"])
def test_mining_weighs_every_path_that_avoids_the_edge(hide):
    graph, expected = random_graph(2, count=14), Counter()
    for triple in graph.queries(1):
        for body in (body for length in range(1, 5) for body in product(range(4), repeat=length)):
            for walk in walks(left_after(graph, triple, hide), triple[0], body):
                if walk[-1] == triple[2]:
                    expected[body] += 1 / graph.degrees(np.array(walk[:-1]), np.array(body)).prod()
    mined = Miner(graph, 4, hide, np.random.default_rng(0)).mine(graph.queries(1), 1000)
    assert len(mined) > 10
    assert mined == pytest.approx(dict(expected))


@pytest.mark.parametrize("size", [7, 40])  # Groundings are kept dense for one, and sparse for the other.
def test_the_predictor_has_the_loss_and_gradient_of_a_filtered_softmax(size):
    graph = random_graph(0, size, 3 * size)
    weights, expected = np.random.default_rng(0).normal(size=len(BODIES)) / 4, 0
    for triple in graph.queries(0):
        counts = counted(graph, left_after(graph, triple, "edge"), triple[0])
        scores, candidates = weights @ np.log1p(counts), set(np.flatnonzero(counts.any(0)))
        if triple[2] in candidates:
            rivals = list(candidates - set(graph.neighbours(triple[0], 0)) | {triple[2]})
            expected += np.log(np.exp(scores[rivals]).sum()) - scores[triple[2]]
    examples = Examples(graph, Trie(BODIES), graph.queries(0), "edge", 10**6)
    loss, gradient = examples.loss(weights)
    assert loss == pytest.approx(expected, rel=1e-4)
    assert gradient == pytest.approx(approx_fprime(weights, lambda w: examples.loss(w)[0], 1e-3), abs=0.05)


def test_generator_probabilities_sum_to_one_and_both_searches_follow_them():
    torch.manual_seed(0)
    generator = Generator(4, 3)
    generator.output.weight.data *= 5
    shares = dict(zip(BODIES, np.exp(generator.priors(2, BODIES)).tolist(), strict=True))
    assert sum(shares.values()) == pytest.approx(1)
    assert generator.best(2, 500) == sorted(shares, key=shares.get, reverse=True)
    drawn = Counter(generator.draw(2, 4000))
    assert {body: drawn[body] / 4000 for body in BODIES} == pytest.approx(shares, abs=0.025)


def test_a_rule_that_scores_all_candidates_alike_has_only_its_prior():
    rows = ["h all a", "h all b", "h all c", "h one a", "h r a"]
    graph = KnowledgeGraph.of(Triple(*row.split()) for row in rows)
    examples = Examples(graph, Trie([(0,), (2,)]), graph.queries(4), "edge", 1000)
    alike, telling = qualities(np.array([3.0, 3.0]), examples.lifts, np.array([-2.0, -2.0]))[:, 0]
    assert alike == pytest.approx(-2 * PRIOR_WEIGHT, abs=1e-6)
    assert telling == pytest.approx(3 * np.log(2) * 2 / 3 - 2 * PRIOR_WEIGHT)
    assert examples.precisions == pytest.approx([1 / 3, 1])


def test_a_planted_rule_is_recovered():
    draw = np.random.default_rng(0)
    a, b, noise = (draw.integers(80, size=80) for _ in range(3))
    edges = {"a": a, "b": b, "goal": b[a], "noise": noise}
    triples = [Triple(f"e{h}", name, f"e{t}") for name, tails in edges.items() for h, t in enumerate(tails)]
    held_out = [triple for triple in triples if triple.relation == "goal"][:20]
    graph = KnowledgeGraph.of(set(triples) - set(held_out))
    learned = learn_rules(graph, RuleSettings(rules=30, steps=20), torch.device("cpu"))
    rules = learned[graph.relation("goal")]
    best = rules.weights.argmax()
    assert (list(map(graph.relation_name, rules.bodies[best])), rules.precisions[best]) == (["a", "b"], 1)
    assert evaluate_rules(graph, learned, graph.numbered(held_out), graph.facts).means["mrr"].value > 0.95


def test_two_tied_first_give_the_expected_measures():
    scores, is_reached = np.array([2.0, 2.0, 5.0, 1.0, 0.0]), np.array([1, 1, 1, 1, 0], bool)
    assert place(scores, is_reached, 0, np.array([0, 2])) == (0, 2)
    assert expected_measures(np.array([0]), np.array([2]))[0, :2].tolist() == [0.75, 0.5]
    assert place(scores, is_reached, 4, np.array([4])) == (0, 5)  # Unreached, so anywhere.


def test_evaluation_filters_every_split_and_grounds_on_training_alone():
    rows = ["h s a", "h s b", "h s c", "h s d", "h r a"]
    graph = KnowledgeGraph.of(Triple(*row.split()) for row in rows)
    test, valid = (graph.numbered([Triple("h", "r", tail)]) for tail in "bc")
    rule_set = RuleSet.of({0: Rules([(0,), (2,)], *np.ones((4, 2)))})
    result = evaluate_rules(graph, rule_set, test, valid)
    # The tail ties with d alone. No rule finds the head, which is any of five.
    assert result.means["mrr"].value == pytest.approx((0.75 + np.mean(1 / np.arange(1, 6))) / 2)
    assert (result.queries, result.means["reached"].value) == (2, 0.5)
