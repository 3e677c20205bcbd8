from collections import Counter, defaultdict
from dataclasses import replace

import baselines
import numpy as np
import pytest
import torch
from builders import ask, make_store, variant_of
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core import Edits, InputError
from hopscope.core.amr.notation import EMPTY
from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.systems.acp.graph import anchored_amr, expand_amr
from hopscope.core.systems.acp.inputs import Batch
from hopscope.core.systems.acp.network import ACP, ACPSettings
from hopscope.core.systems.acp.paths import Labels, PathEncoder, shortest_paths
from hopscope.core.systems.acp.transformer import RelationLayer

QUESTION = ask("What does a spiny blowfish need in order to live?", "sea", "moon")
AMR = "(r / require-01 :ARG1 (a / amr-unknown) :purpose (l / live-01 :ARG0 (b / blowfish :mod (s / spiny))))"
FACTS = (
    "blowfish AtLocation sea",
    "live HasPrerequisite breathe",
    "spiny SimilarTo prickly",
    "spiny_blowfish IsA fish",
)
REVERSED = Labels(CONCEPTNET).count
SIZE = 7
edges = st.lists(st.tuples(*[st.integers(1, SIZE - 1)] * 2, st.integers(0, 2)), min_size=1, max_size=9)


def facts_read(graph):
    return {str(edge.triple) for edge in graph.edges if edge.is_fact}


def test_anchor_rules(tmp_path):
    store = make_store(tmp_path, *FACTS)
    paper, code, full = (expand_amr(QUESTION, store, AMR, rule, 99) for rule in ("paper", "code", "all"))
    assert facts_read(paper) == {FACTS[0], FACTS[3]}
    assert not [
        e
        for e in paper.edges
        if e.is_fact and "frame" in (paper.nodes[e.start].kind, paper.nodes[e.end].kind)
    ]
    assert [edge.start for edge in code.edges if str(edge.triple) == FACTS[1]] == ["live-01"]
    assert facts_read(full) == set(FACTS)
    assert [str(edge.triple) for edge in code.omitted if edge.status == "pruned"] == [FACTS[2]]


def test_pruned_graphs_hold_all_amr_edges_and_lie_within_the_full_graph(sample):
    store = sample.tools.store()
    for question, amr in zip(
        sample.dev, sample.parse([question.text for question in sample.dev]), strict=True
    ):
        bare, pruned, full = (
            {e.triple for e in expand_amr(question, store, amr, rule, 9999).edges}
            for rule in ("none", "code", "all")
        )
        assert bare <= pruned
        # A phrase may hang on another of its words once all are anchors.
        assert {triple for triple in pruned if triple.relation != "phrase"} <= full


@pytest.mark.parametrize("rule", ["paper", "code"])
def test_the_blowfish_path_survives_pruning(tmp_path, rule):
    model, store = untrained(anchors=rule), make_store(tmp_path, *FACTS)
    graph = model.build(QUESTION, store, AMR)
    (walk,) = model.trace(graph, variant_of(model, QUESTION, graph, store)).walks[0]
    assert [str(graph.edges[i].triple) for i in walk.edges] == [
        "require-01 purpose live-01",
        "live-01 ARG0 blowfish",
        FACTS[0],
    ]


def test_the_focus_is_an_anchor_whatever_its_role_and_even_if_the_parse_lost_it(tmp_path):
    store, question = make_store(tmp_path, *FACTS), ask(QUESTION.text, "prickly", "moon")
    for amr in (AMR, AMR.replace(" :mod (s / spiny)", "")):
        assert FACTS[2] not in facts_read(expand_amr(question, store, amr, "code", 99))
        assert FACTS[2] in facts_read(expand_amr(question, store, amr, "focus", 99))


def test_with_no_amr_every_grounded_word_is_an_anchor(tmp_path):
    graph = expand_amr(QUESTION, make_store(tmp_path, *FACTS), AMR, "grounded", 99)
    assert facts_read(graph) == set(FACTS) and not [edge for edge in graph.edges if edge.source == "amr"]


@pytest.mark.parametrize("cap", [3, 12])
def test_expansion_equals_a_plain_networkx_version(sample, cap):
    store = sample.tools.store()
    network = baselines.conceptnet_network(store)
    for question, amr in zip(sample.dev, sample.parse([q.text for q in sample.dev]), strict=True):
        bare, holders = anchored_amr(question, store, amr, "focus")
        expected = baselines.expansion(network, holders, bare.concepts.values(), cap)
        graph = expand_amr(question, store, amr, "focus", cap)
        assert all(expected[e.triple] == e.status for e in graph.edges + graph.omitted if e.is_fact)
        assert Counter({s: graph.count(s) for s in ("kept", "capped", "pruned")}) == Counter(
            expected.values()
        )


def test_the_cap_keeps_links_that_reach_a_choice_and_counts_the_rest(tmp_path):
    store = make_store(tmp_path, FACTS[0], *(f"blowfish IsA kind{n}" for n in range(50)))
    graph = expand_amr(QUESTION, store, AMR, "code", 1)
    assert (facts_read(graph), graph.count("capped")) == ({FACTS[0]}, 50)


def test_a_failed_parse_falls_back_on_grounded_words(tmp_path):
    graph = expand_amr(QUESTION, make_store(tmp_path, *FACTS), EMPTY, "code", 99)
    assert graph.parse_failed and facts_read(graph) == set(FACTS)


def sequences_of(levels):
    found, spelled = defaultdict(Counter), [()]
    for level in levels:
        earlier, spelled = (
            spelled,
            [(*spelled[p], last) for p, last in zip(level.prefixes, level.last_labels, strict=True)],
        )
        assert spelled == [
            (first, *earlier[s]) for first, s in zip(level.first_labels, level.suffixes, strict=True)
        ]
        for pair, sequence in zip(level.pairs, level.sequences, strict=True):
            found[divmod(pair, SIZE)][spelled[sequence]] += 1
    return found


@given(edges)
def test_paths_are_all_the_shortest_paths_and_mirror_each_other(edges):
    levels, distances = shortest_paths(*np.array(edges).T, REVERSED, 1, SIZE)
    found = sequences_of(levels)
    assert found == baselines.label_paths(edges)
    for (start, end), sequences in found.items():
        assert {len(sequence) for sequence in sequences} == {distances[0, start, end]}
        mirrored = {tuple((label + REVERSED) % (2 * REVERSED) for label in reversed(s)) for s in sequences}
        assert mirrored == set(found[end, start])


@given(edges)
def test_the_trie_gru_equals_a_gru_over_each_path(edges):
    torch.manual_seed(0)
    encoder, gru = PathEncoder(4, REVERSED), torch.nn.GRU(4, 4, bidirectional=True)
    cells = {"_l0": encoder.onward, "_l0_reverse": encoder.backward}
    gru.load_state_dict(
        {name + suffix: p for suffix, cell in cells.items() for name, p in cell.named_parameters()}
    )
    levels, distances = shortest_paths(*np.array(edges).T, REVERSED, 1, SIZE)
    table = encoder(levels, distances)[0]
    for (start, end), sequences in sequences_of(levels).items():
        vectors = [
            encoder.project(gru(encoder.labels(torch.tensor(s)))[1].flatten()) for s in sequences.elements()
        ]
        torch.testing.assert_close(table[start, end], torch.stack(vectors).mean(0))


def test_the_four_terms_add_up_and_reduce_to_ordinary_attention():
    torch.manual_seed(0)
    layer, states, paths = (
        RelationLayer(8, 2, 3).requires_grad_(False),
        torch.randn(1, 5, 8),
        torch.randn(1, 5, 5, 3),
    )
    queries, keys, _ = layer.query_key_value(states).unflatten(2, (3, 2, 4)).unbind(2)
    a, b = torch.einsum("bijr,thdr->tbijhd", paths, layer.path_maps)
    scores = ((queries[:, :, None] + a) * (keys[:, None] + b)).sum(-1).permute(0, 3, 1, 2)
    present = torch.ones(1, 5, dtype=torch.bool)
    torch.testing.assert_close(sum(layer.terms(queries, keys, paths)).transpose(1, 2), scores)
    torch.testing.assert_close(layer(states, paths, present)[1], (scores / 2).softmax(-1))
    layer.path_maps.zero_()
    torch.testing.assert_close(
        layer(states, paths, present)[1], (torch.einsum("bihd,bjhd->bhij", queries, keys) / 2).softmax(-1)
    )


def untrained(**settings):
    torch.manual_seed(0)
    return ACP(ACPSettings(**settings)).double().eval().requires_grad_(False)


def prepared(model, sample, question):
    graph = model.build(question, sample.tools.store(), sample.parse([question.text])[0])
    return graph, variant_of(model, question, graph, sample.tools.store())


def test_attention_rows_sum_to_one_and_a_batch_changes_nothing(sample):
    model = untrained()
    variants = [prepared(model, sample, question)[1] for question in sample.dev[:4]]
    batch = Batch(variants)
    attention = model.run(batch).attention
    torch.testing.assert_close(attention.sum(-1), torch.ones_like(attention[..., 0]))
    assert not batch.present.all() and not attention.permute(0, 4, 1, 2, 3)[~batch.present].any()
    torch.testing.assert_close(model(variants), [model([variant])[0] for variant in variants])


def test_reordering_nodes_keeps_the_graph_vector_and_reordering_choices_reorders_logits(sample):
    model, question = untrained(), sample.dev[0]
    graph, variant = prepared(model, sample, question)
    before = model.run(Batch([variant]))
    root, *rest = graph.nodes.items()
    graph.nodes, graph.concepts = dict([root, *rest[::-1]]), dict(reversed(graph.concepts.items()))
    reordered = replace(question, choices=question.choices[::-1])
    after = model.run(Batch([variant_of(model, reordered, graph, sample.tools.store())]))
    torch.testing.assert_close(
        (after.summary, after.logits.flip(1)), (before.summary, before.logits), atol=1e-6, rtol=0
    )


def test_for_a_fixed_graph_a_choice_does_not_change_graph_attention(sample):
    model, question = untrained(), sample.dev[0]
    graph, variant = prepared(model, sample, question)
    other = variant_of(model, ask(question.text, "a", "b", "c", "d", "e"), graph, sample.tools.store())
    before, after = model.run(Batch([variant])), model.run(Batch([other]))
    assert torch.equal(before.attention, after.attention) and not torch.equal(before.readout, after.readout)


@pytest.mark.parametrize(("head", "graph_matters"), [("paper", False), ("code", True), ("choice", True)])
def test_only_the_papers_linear_head_ignores_the_graph(sample, head, graph_matters):
    model = untrained(head=head).requires_grad_()
    _, variant = prepared(model, sample, sample.dev[0])
    whole, bare = torch.stack(model([variant, variant._replace(keep=~variant.keep)])).log_softmax(1)
    whole[0].backward()
    assert ((whole - bare).abs().max() > 1e-9) == graph_matters
    assert (model.layers[0].path_maps.grad.abs().max() > 1e-12) == graph_matters


def test_an_amr_with_countless_paths_is_refused_before_they_are_walked(sample):
    inner = ""
    for layer in reversed(range(9)):
        links = "".join(f" :mod n{9 * layer - 1 - other}" for other in range(9 if layer else 0))
        inner = "".join(f" :op1 (n{9 * layer + n} / otter{links}{'' if n else inner})" for n in range(9))
    with pytest.raises(InputError, match="too many paths"):
        sample.explain("sample-01", "acp", "none", Edits(amr=f"(a / and{inner})"))
