import re
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from builders import HashEncoder, ask, make_store
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core.contract import Triple, Variant
from hopscope.core.knowledge.corpus import open_corpus
from hopscope.core.roles.frames import Frame, Span
from hopscope.core.systems.evidence.graph import evidence_of, link, overlap_rule, topological_order
from hopscope.core.systems.evidence.inputs import Batch
from hopscope.core.systems.evidence.network import EvidenceGraph, EvidenceSettings, GraphConvolution

FACTS = (
    "otter AtLocation river",
    "otter AtLocation zoo",
    "otter Desires trout",
    "trout AtLocation river",
    "otter IsA mammal",
    "mammal AtLocation zoo",
    "river HasA bank",
)
TEXT = """Clean river water feeds wild brown trout. Young otters chase river fish. A river.
The river is wide and very slow. Wild brown trout like the river. A zoo keeps young otters."""
QUESTION = ask("Where does an otter live?", "river", "zoo", "xylophone")
arc_lists = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=20)


class VerbTagger:
    """Whatever stands before and after a known verb is its subject and its object."""

    def tag(self, sentences):
        matches = [re.fullmatch(r"(.+) (feeds|chase|like|keeps) (.+)\.", sentence) for sentence in sentences]
        spans = [
            m and [Span(r, *m.span(g), m[g]) for g, r in enumerate(("ARG0", "V", "ARG1"), 1)] for m in matches
        ]
        return [[Frame(found[1], (found[0], found[2]))] if found else [] for found in spans]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    (folder / "notes.txt").write_text(TEXT)
    tools = SimpleNamespace(
        encoder=HashEncoder(), tagger=VerbTagger(), corpus=open_corpus(folder / "notes.txt")
    )
    store = make_store(folder, *FACTS)

    def open_case(question=QUESTION, add=None, **settings):
        torch.manual_seed(0)
        model = (
            EvidenceGraph(EvidenceSettings(**{"context_links": 0} | settings)).eval().requires_grad_(False)
        )
        (graph,) = model.build_all([question], store, [""], tools)
        if add:
            model.add(graph, add)
        (reading,) = model.read_all([question], [graph], store, tools)
        return model, graph, Variant(reading, np.ones(len(graph.edges), bool))

    return open_case


def texts(graph, indexes):
    return [graph.edges[index].sentence.text for index in indexes]


@given(st.permutations(range(8)), arc_lists)
def test_sorting_gives_each_node_once_and_always_alike_even_with_cycles(nodes, arcs):
    order = topological_order(nodes, arcs)
    assert sorted(order) == sorted(nodes) and order == topological_order(nodes, arcs[::-1])
    assert topological_order(nodes, []) == nodes


@given(st.permutations(range(8)), arc_lists)
def test_without_cycles_every_arc_points_forward(nodes, pairs):
    arcs = [(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]]
    order = topological_order(nodes, arcs)
    assert all(order.index(first) < order.index(second) for first, second in arcs)


@given(arc_lists)
def test_the_layer_equals_a_loop_over_neighbours(pairs):
    torch.manual_seed(0)
    layer, nodes, arcs = GraphConvolution(4), torch.randn(8, 4), sorted(set(pairs))
    found = layer(nodes, *torch.tensor(arcs, dtype=torch.long).reshape(-1, 2).T)
    for node in range(8):
        messages = [layer.neighbour(nodes[source]) for source, target in arcs if target == node]
        expected = torch.tanh(layer.own(nodes[node]) + sum(messages) / max(len(messages), 1))
        torch.testing.assert_close(found[node], expected)


def test_phrases_link_by_the_papers_two_rules():
    assert "contains" in overlap_rule("old wooden fishing boats", "the old wooden fishing boats of Hull", 4)
    assert "differ in one" in overlap_rule("old wooden fishing boats", "old steel fishing boats", 4)
    assert overlap_rule("the old wooden fishing boats of Hull", "old wooden fishing boats", 4) is None
    assert overlap_rule("old wooden boats", "old wooden boats", 4) is None


def test_a_choice_reads_its_short_paths_first_and_lists_what_is_over_the_cap(world):
    _, graph, _ = world()
    triples, sentences = evidence_of(graph, "A")
    assert texts(graph, triples) == [
        "otter is found at river",
        "otter wants trout",
        "trout is found at river",
    ]
    assert texts(graph, sentences)[0] == "Young otters chase river fish." and len(sentences) == 4
    assert evidence_of(graph, "C") == ([], [])
    _, capped, _ = world(triples=2, sentences=1)
    assert [len(group) for group in evidence_of(capped, "A")] == [1, 1]
    unread = [edge.sentence.ranks["A"] for edge in capped.omitted if edge.serves("A")]
    assert unread == [2, 3, 2, 3] and {edge.status for edge in capped.omitted} == {"capped"}


def test_a_context_link_joins_only_its_choice(world):
    _, graph, _ = world(context_links=2)
    (bank,) = [edge for edge in graph.edges if edge.triple == Triple("river", "HasA", "bank")]
    assert bank.choices == ("A",) and bank.sentence.ranks == {"A": 4}


@pytest.mark.parametrize("is_sorted", [True, False])
@given(seed=st.integers(0, 99))
def test_after_sorting_and_cutting_nodes_keep_their_text_and_their_links(world, is_sorted, seed):
    _, graph, (reading, whole) = world()
    keep = np.random.default_rng(seed).random(len(whole)) < 0.7
    batch = Batch([Variant(reading, whole), Variant(reading, keep)], is_sorted)
    names = [reading.node_texts[node % len(reading.node_texts)] for node in batch.nodes]
    units, edges = batch.item_units[batch.node_items], batch.item_edges[batch.node_items]
    assert all(name in text for name, text in zip(names, texts(graph, edges), strict=True))
    ends = list(zip(units.tolist(), edges.tolist(), names, strict=True))
    found = {frozenset((ends[a], ends[b])) for a, b in zip(batch.sources, batch.targets, strict=True)}
    expected = set()
    for unit, label in enumerate("ABCABC"):
        linked = link(graph, label, 2)
        for pair in ([linked.parts[end] for end in arc[:2]] for arc in linked.arcs):
            if unit < 3 or all(keep[part.edge] for part in pair):
                expected.add(frozenset((unit, part.edge, part.text) for part in pair))
    assert found == expected


def test_linked_sentences_are_read_side_by_side_and_order_matters(world):
    model, graph, variant = world()
    places = {edge.sentence.text: edge.sentence.places.get("A") for edge in graph.edges}
    pair = places["Clean river water feeds wild brown trout."], places["Wild brown trout like the river."]
    assert abs(pair[0] - pair[1]) == 1
    assert any("wild brown trout" in tie.rule.lower() for tie in graph.ties)
    variant.reading.item_ranks = -variant.reading.item_ranks
    unsorted, _, _ = world(sorting=False)
    assert abs(model([variant])[0][0] - unsorted([variant])[0][0]) > 1e-6


def test_attention_sums_to_one_over_what_is_read_and_is_zero_elsewhere(world):
    model, graph, (reading, keep) = world()
    keep[0] = False
    attention = model.trace(graph, Variant(reading, keep)).attention
    np.testing.assert_allclose(attention.sum(1), [1, 1, 0], atol=1e-6)
    is_read = [[edge.serves(label) for edge in graph.edges] for label in "ABC"] & keep
    assert ((attention > 0) == is_read).all()
    for heat_map in model.heat_maps(graph, Variant(reading, keep)):
        np.testing.assert_allclose(heat_map.values.sum(0), [1, 1, 0], atol=1e-6)


def test_with_no_evidence_the_pooled_graph_is_zero_and_the_question_still_counts(world):
    model, _, (reading, keep) = world()
    run = model.run([Variant(reading, ~keep)])
    assert not run.pooled.any() and run.logits.isfinite().all() and len(set(run.logits.tolist())) == 3
    _, empty, variant = world(ask("What is a bank?", "xx", "yy"))
    assert not empty.edges and model([variant])[0].isfinite().all() and not model.heat_maps(empty, variant)


def test_cutting_a_source_equals_never_gathering_it(world):
    model, graph, (reading, _) = world()
    is_text = np.array([edge.source == "text" for edge in graph.edges])
    for keep, setting in ((is_text, "triples"), (~is_text, "sentences")):
        torch.testing.assert_close(model([Variant(reading, keep)]), model([world(**{setting: 0})[2]]))


def test_a_score_does_not_depend_on_the_rest_of_the_batch(world):
    model, _, variant = world()
    other = world(ask("What is an otter?", "mammal", "bank"))[2]
    torch.testing.assert_close(model([other, variant, other])[1], model([variant])[0])


def test_an_added_triple_joins_the_choices_that_it_names_or_touches(world):
    for triple, labels in (
        ("otter,Desires,zoo", "B"),
        ("trout,IsA,fish", "A"),
        ("moon,IsA,rock", "ABC"),
    ):
        _, graph, variant = world(add=Triple.parse(triple))
        assert graph.edges[-1].choices == tuple(labels) == tuple(graph.edges[-1].sentence.places)
        assert (variant.reading.item_edges == len(graph.edges) - 1).sum() == len(labels)
