import random
from dataclasses import replace
from itertools import combinations, permutations

import networkx as nx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from stand_ins import write_roberta

from hopscope.core.systems.prover.decoder import decode
from hopscope.core.systems.prover.evaluate import score
from hopscope.core.systems.prover.generator import generate_problem, generate_sentence
from hopscope.core.systems.prover.heads import Encoding, Heads
from hopscope.core.systems.prover.logic import NAF, Proof
from hopscope.core.systems.prover.network import Network, load_network
from hopscope.core.systems.prover.problems import Problem, Query
from hopscope.core.systems.prover.settings import Settings
from hopscope.core.systems.prover.tokens import tokenise


@pytest.fixture(scope="module")
def network():
    return load_network()


@pytest.fixture(scope="module")
def problems():
    draw = random.Random(2024)
    return [generate_problem(draw) for _ in range(24)]


def is_connected(nodes, edges):
    graph = nx.Graph(edges)
    graph.add_nodes_from(nodes)
    return not nodes or nx.is_connected(graph)


@st.composite
def programs(draw):
    nodes = range(draw(st.integers(0, 4)))
    rules = [node for node in nodes if draw(st.booleans())]
    return nodes, {edge: draw(st.floats(0, 1)) for edge in permutations(nodes, 2) if edge[1] in rules}


@given(programs())
def test_decoding_reaches_the_best_of_all_connected_graphs(program):
    nodes, allowed = program
    graphs = (edges for size in range(len(allowed) + 1) for edges in combinations(allowed, size))
    values = [sum(2 * allowed[edge] - 1 for edge in edges) for edges in graphs if is_connected(nodes, edges)]
    found = decode(nodes, allowed)
    assert found.is_connected == bool(values) == is_connected(nodes, found.edges)
    if values:
        assert sum(2 * allowed[edge] - 1 for edge in found.edges) == pytest.approx(max(values))


@given(programs())
def test_decoding_adds_nothing_to_a_graph_that_is_connected(program):
    nodes, allowed = program
    likely, found = [edge for edge in allowed if allowed[edge] > 0.5], decode(nodes, allowed)
    assert set(found.edges) - set(found.joining) == set(likely)
    assert not (found.joining and is_connected(nodes, likely))


def test_even_an_untrained_model_gives_proofs_of_the_right_shape(network, problems):
    torch.manual_seed(0)
    untrained = Network(network.settings, network.encoder.reader.vocabulary).eval()
    untrained.encoder.reader = network.encoder.reader
    untrained.heads.node[2].bias.data.fill_(0.5)
    found = untrained.predict(problems[:4])
    assert any(one.joining or len(one.proof.edges) > 10 for one in found)
    for one in found:
        nodes, edges = one.proof
        assert all(source in nodes and target in nodes & one.rules for source, target in edges)
        assert is_connected(nodes, edges) == one.is_connected == (len(nodes) < 2 or bool(nodes & one.rules))
    answers = [query.answer for problem in problems[:4] for query in problem.queries]
    assert sum(one.answer == gold for one, gold in zip(found, answers, strict=True)) < 0.8 * len(answers)


@pytest.mark.parametrize(
    ("proof", "taught"),
    [(Proof(frozenset({0, 1, NAF}), frozenset({(0, 1)})), [[0, 1], [3, 1]]), (Proof(), [])],
)
def test_masked_edges_get_no_gradient(proof, taught):
    pairs, is_rule = torch.ones(1, 4, 4, 1, requires_grad=True), torch.tensor([[False, True, True, False]])
    encoding = Encoding(torch.ones(1, 8), torch.rand(1, 4, 8), pairs, torch.ones_like(is_rule), is_rule)
    loss = Heads(8, 1).loss(encoding, [True], [proof])
    loss.backward()
    assert loss.isfinite() and pairs.grad[0, :, :, 0].nonzero().tolist() == taught


PROOFS = st.builds(Proof, st.frozensets(st.integers(0, 1)), st.frozensets(st.sampled_from([(0, 1), (1, 0)])))


@given(st.booleans(), PROOFS, st.lists(PROOFS, min_size=1, max_size=3))
def test_the_measures_bound_one_another_and_gold_is_perfect(answer, proof, golds):
    query = Query("", True, tuple(golds))
    found = score(answer, proof, query)
    assert found.full <= found.proof <= min(found.nodes, found.edges) and found.full <= found.answer
    assert all(all(score(True, gold, query)) for gold in golds)


def test_nodes_and_edges_must_match_the_same_gold_proof():
    first, second = Proof(frozenset({0})), Proof(frozenset({1, 2}), frozenset({(1, 2)}))
    found = score(True, Proof(second.nodes, first.edges), Query("", True, (first, second)))
    assert (found.nodes, found.edges, found.proof) == (True, True, False)


def test_generated_labels_point_at_the_words_that_the_model_will_see():
    draw = random.Random(0)
    for reading in (generate_sentence(draw) for _ in range(2000)):
        assert tuple(tokenise(reading.text)) == reading.words
        assert len({clause.anchor for clause in reading.clauses}) == len(reading.clauses)


def test_the_shipped_model_proves_new_theories_in_invented_words(network, problems):
    queries = [query for problem in problems for query in problem.queries]
    scores = [
        score(one.answer, one.proof, query)
        for one, query in zip(network.predict(problems), queries, strict=True)
    ]
    assert max(query.depth for query in queries) >= 5
    assert sum(one.answer for one in scores) > 0.95 * len(scores)
    assert sum(one.proof for one in scores) > 0.85 * len(scores)


def test_a_statement_gets_the_same_result_alone_as_among_others(network, problems):
    together = iter(network.predict(problems[:3]))
    for problem in problems[:3]:
        for query in problem.queries:
            (alone,), among = network.predict([replace(problem, queries=(query,))]), next(together)
            assert (alone.proof, alone.logit) == (among.proof, pytest.approx(among.logit, abs=0.01))


@pytest.mark.parametrize("depth", [1, 8, 20])
def test_a_chain_is_followed_to_its_end_and_not_past_a_gap(network, depth):
    rules = [f"If someone is zorb{n} then they are zorb{n + 1}." for n in range(depth)]
    queries = (Query(f"Quill is zorb{depth}."),)
    whole, broken = network.predict([Problem("", (f"Quill is zorb{n}.", *rules), queries) for n in (0, 99)])
    assert whole.answer and whole.proof.edges == {(n, n + 1) for n in range(depth)}
    assert not broken.answer


def test_the_papers_encoder_reads_each_sentence_at_its_span_and_trains(hopscope, tmp_path, tiny_roberta):
    encoder = Network(Settings(encoder=str(tiny_roberta))).encoder
    sentences = ["Zoë is red.", "If someone is red, they are big."]
    ids, spans = encoder.tokens(sentences, "Zoë is big.")
    assert [encoder.tokenizer.decode(ids[start:end]).strip() for start, end in spans] == sentences

    output, theory = tmp_path / "paper.safetensors", tmp_path / "theory.txt"
    changes = [f"encoder={tiny_roberta}", "theories=1", "held_in=0", "epochs=0.5"]
    hopscope("train", "prover", "--output", output, *(f"--set={change}" for change in changes))
    theory.write_text("\n".join(sentences), encoding="utf-8")
    assert (
        hopscope("prove", theory, "Zoë is big.", "--checkpoint", output, "--json")["checker_answer"] is True
    )
    theory.write_text("\n".join(sentences * 30), encoding="utf-8")
    assert "this encoder reads 1200" in hopscope(
        "prove", theory, "Zoë is big.", "--checkpoint", output, fails=True
    )


@pytest.fixture
def tiny_roberta(tmp_path):
    return write_roberta(tmp_path / "encoder", width=8, text="", longest=1200)
