from collections import defaultdict
from functools import reduce
from itertools import product

import numpy as np
import pytest
import torch
from builders import ask, make_store, variant_of
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.models.subgraphs import ANSWER, Batch
from hopscope.core.models.walks import Walks, plan_hops
from hopscope.core.systems.mhgrn.network import MHGRN, MHGRNSettings

GROUPS = len(CONCEPTNET.groups)
NODES, RELATIONS, WIDTH = 5, 3, 2
arcs = st.lists(
    st.tuples(*[st.integers(0, NODES - 1)] * 2, st.integers(0, RELATIONS - 1)), min_size=1, max_size=10
)


def random_walks(arcs, hop_count, level=None):
    sources, targets, relations = np.array(arcs).T
    draw = torch.Generator().manual_seed(len(arcs))
    weights = [
        torch.rand(shape, generator=draw, dtype=torch.float64) + 0.1
        for shape in (NODES, len(arcs), (RELATIONS,) * 2)
    ]
    weights = weights if level is None else [torch.full_like(table, level) for table in weights]
    hops = plan_hops(sources, targets, np.arange(NODES) < 2, hop_count)
    return Walks(sources, targets, relations, np.arange(2), hops, *weights)


def enumerate_walks(walks, length):
    """Every walk into an answer node, as its arcs, with its weight."""
    found = [
        ((arc,), walks.start_weights[source] * walks.arc_weights[arc])
        for arc, source in enumerate(walks.sources)
    ]
    for _ in range(length - 1):
        found = [
            (
                (*walk, arc),
                weight
                * walks.arc_weights[arc]
                * walks.transitions[walks.relations[walk[-1]], walks.relations[arc]],
            )
            for walk, weight in found
            for arc in np.flatnonzero(walks.sources == walks.targets[walk[-1]]).tolist()
        ]
    return {walk: float(weight) for walk, weight in found if walks.targets[walk[-1]] in walks.answers}


@given(arcs, st.integers(1, 3))
def test_the_recurrence_equals_enumerating_walks(arcs, hop_count):
    walks, draw = random_walks(arcs, hop_count), torch.Generator().manual_seed(0)
    states = torch.randn(NODES, WIDTH, generator=draw, dtype=torch.float64)
    diagonals = torch.randn(hop_count, RELATIONS + 1, WIDTH, generator=draw, dtype=torch.float64)
    expected = torch.zeros(2, hop_count, WIDTH, dtype=torch.float64)
    for length in range(1, hop_count + 1):
        for walk, weight in enumerate_walks(walks, length).items():
            rows = [*walks.relations[list(walk)], *[RELATIONS] * (hop_count - length)]
            message = weight * states[walks.sources[walk[0]]] * diagonals[range(hop_count), rows].prod(0)
            expected[walks.targets[walk[-1]], length - 1] += message
    torch.testing.assert_close(walks.sum(states, diagonals), expected)


@given(arcs, st.integers(1, 3))
def test_the_decoded_walk_exists_and_is_the_heaviest(arcs, hop_count):
    walks = random_walks(arcs, hop_count)
    for length, (rows, weights) in enumerate(walks.heaviest(np.ones(NODES, bool), 1), 1):
        expected = enumerate_walks(walks, length)
        assert list(weights) == pytest.approx([expected[tuple(row)] for row in rows.tolist()])
        assert max(weights, default=0) == pytest.approx(max(expected.values(), default=0))


@given(arcs)
def test_with_all_scores_zero_the_denominator_counts_walks(arcs):
    walks = random_walks(arcs, 3, level=1.0)
    counts = walks.sum(torch.ones(NODES, 1).double(), torch.ones(3, RELATIONS + 1, 1).double())
    assert counts.sum((0, 2)).tolist() == [len(enumerate_walks(walks, length)) for length in (1, 2, 3)]


def untrained(**settings):
    torch.manual_seed(0)
    model = MHGRN(MHGRNSettings(**settings)).double().eval().requires_grad_(False)
    model.transition_scores.normal_()
    return model


def prepared(model, question, store):
    graph = model.build(question, store, "")
    return graph, variant_of(model, question, graph, store)


def dense_logit(model, reading, choice):
    """The paper's equations as it writes them: a matrix for each relation, and a term for each sequence."""
    features, hops, width, gelu = reading.features, model.settings.hops, model.settings.width, functional.gelu
    parts = features.question, features.choices[choice], features.cues[choice]
    s, types = model.statement(*map(model.tensor, parts)), reading.types[choice]
    own = np.hstack([features.own, features.against[choice]])
    h = gelu(model.node(torch.cat([model.narrow(model.tensor(features.vectors)), model.tensor(own)], 1)))
    x = model.typed(h).view(len(h), 3, width)[np.arange(len(h)), types]
    adjacency = torch.zeros(2 * GROUPS, len(h), len(h)).double()
    for edge in np.flatnonzero(reading.matters[choice]):
        relation, head, tail = reading.relations[edge], features.starts[edge], features.ends[edge]
        adjacency[relation, tail, head] += 1
        adjacency[(relation + GROUPS) % (2 * GROUPS), head, tail] += 1
    f, g, delta, tau = (
        torch.exp(6 * torch.tanh(scores / 6))
        for scores in (
            model.start_scores(s),
            model.end_scores(s),
            model.relation_scores(s),
            model.transition_scores,
        )
    )
    messages = []
    for k in range(1, hops + 1):
        total, normaliser = 0, model.settings.epsilon
        for path in product(adjacency.sum((1, 2)).nonzero()[:, 0].tolist(), repeat=k):
            beta = delta[list(path)].prod() * tau[list(path[:-1]), list(path[1:])].prod()
            walks = (
                beta * g[types].diag() @ reduce(torch.matmul, adjacency[list(path[::-1])]) @ f[types].diag()
            )
            maps = [model.diagonals[t, r].diag() for t, r in enumerate([*path, *[-1] * (hops - k)])]
            total, normaliser = total + walks @ x @ reduce(torch.matmul, maps), normaliser + walks.sum(1)
        messages.append(total / normaliser[:, None])
    z = torch.stack(messages, 1)
    z = (((z @ model.hop_query(s)) / width**0.5).softmax(1)[..., None] * z).sum(1)
    answers = gelu(model.keep_own(h) + model.take_messages(z))[types == ANSWER]
    agreement = (model.pool_query(s) * model.pool_key(answers)).view(len(answers), 2, -1).sum(-1)
    pooling = (6 * torch.tanh(agreement / (width / 2) ** 0.5 / 6)).softmax(0)
    pooled = (pooling[..., None] * answers.view(len(answers), 2, -1)).sum(0).flatten()
    return model.score(torch.cat([pooled, s]))[0]


@pytest.mark.parametrize("hops", [1, 2, 3])
def test_the_messages_equal_the_papers_dense_equations(tmp_path, hops):
    facts = (
        "otter AtLocation river_bank",
        "otter IsA mammal",
        "mammal AtLocation zoo",
        "bank PartOf river_bank",
    )
    store = make_store(tmp_path, *facts, "zoo HasA otter", "otter LocatedNear river_bank")
    model = untrained(hops=hops, edge_term=False, epsilon=1e-15)
    _, variant = prepared(model, ask("Where is an otter?", "river bank", "zoo"), store)
    dense = torch.stack([dense_logit(model, variant.reading, choice) for choice in range(2)])
    torch.testing.assert_close(model([variant])[0], dense)
    assert not torch.allclose(model([variant._replace(keep=~variant.keep)])[0], dense, atol=1e-4)


def test_walk_shares_sum_to_one_for_each_reachable_node_and_length(sample):
    model = untrained(epsilon=1e-15)
    run = model.run(Batch([prepared(model, sample.dev[0], sample.tools.store())[1]]))
    shares = defaultdict(float)
    for length in (1, 2):
        for walk, weight in enumerate_walks(run.walks, length).items():
            place = list(run.walks.answers).index(run.walks.targets[walk[-1]])
            shares[place, length] += weight * float(run.normalisers[place, length - 1])
    assert list(shares.values()) == pytest.approx([1.0] * len(shares)) and len(shares) > 5


def test_edge_attention_is_the_share_of_pooled_walk_weight(sample):
    model = untrained()
    graph, variant = prepared(model, sample.dev[0], sample.tools.store())
    run, expected = model.run(Batch([variant])), np.zeros((5, len(graph.edges)))
    for length in (1, 2):
        for walk, weight in enumerate_walks(run.walks, length).items():
            end = run.walks.targets[walk[-1]]
            pooled = weight * float(run.pooled_scale[list(run.walks.answers).index(end), length - 1])
            np.add.at(expected[run.batch.node_units[end]], run.batch.arc_edges[list(walk)], pooled / length)
    np.testing.assert_allclose(model.trace(graph, variant).attention, expected, atol=1e-12)


def test_isolated_and_unknown_choices_give_finite_scores(sample):
    model = untrained(epsilon=1e-15)
    graph, variant = prepared(model, ask("Where is an otter?", "river", "zzyzx"), sample.tools.store())
    isolated = variant._replace(keep=~variant.keep)
    assert torch.stack(model([variant, isolated])).isfinite().all()
    assert not model.trace(graph, isolated).attention.any()


def test_end_scores_cancel_when_epsilon_is_negligible(sample):
    model = untrained(epsilon=1e-15)
    _, variant = prepared(model, sample.dev[0], sample.tools.store())
    before = model([variant])
    model.end_scores[-1].bias.add_(2.0)
    torch.testing.assert_close(model([variant]), before)


def test_each_inverse_relation_is_the_transpose(sample):
    batch = Batch([prepared(untrained(), sample.dev[0], sample.tools.store())[1]])
    held = sorted(zip(batch.sources, batch.targets, batch.relations, strict=True))
    assert held == sorted((t, s, (r + GROUPS) % (2 * GROUPS)) for s, t, r in held)


def test_batching_and_node_order_do_not_change_the_logits(sample):
    model, store = untrained(), sample.tools.store()
    (graph, variant), (_, other) = (prepared(model, question, store) for question in sample.dev[:2])
    graph.nodes, graph.edges = dict(reversed(graph.nodes.items())), graph.edges[::-1]
    torch.testing.assert_close(
        model([other, variant_of(model, sample.dev[0], graph, store)])[1],
        model([variant])[0],
        atol=1e-6,
        rtol=0,
    )


def test_features_beyond_k_hops_do_not_matter(tmp_path):
    store, model = make_store(tmp_path, "far IsA near", "near IsA next", "next IsA river"), untrained()
    _, variant = prepared(model, ask("Far, near or next?", "river", "zzyzx"), store)
    features, before = variant.reading.features, model([variant])[0]
    features.own[features.places["far"], 0] += 5
    assert torch.equal(model([variant])[0], before)
    features.own[features.places["near"], 0] += 5
    assert not torch.equal(model([variant])[0], before)


def test_every_displayed_edge_is_an_original_triple(sample):
    lines = sample.data.conceptnet.read_text(encoding="utf-8").splitlines()
    originals = {tuple(line.split("\t")[n].split("/")[-1] for n in (2, 1, 3)) for line in lines}
    shown = {
        edge.triple
        for graph in sample.system("mhgrn", "none").reasoner.graphs(sample.dev)
        for edge in graph.edges
    }
    assert shown <= originals and {"HasA", "MotivatedByGoal"} <= {triple.relation for triple in shown}
