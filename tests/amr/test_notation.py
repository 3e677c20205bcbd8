import penman
import pytest

from hopscope.core import InputError
from hopscope.core.amr.graph import amr_graph
from hopscope.core.amr.notation import join_sentences, read_penman


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(a / b :ARG0 (c / d)", "never closed"),
        ("(a / b))", "too many"),
        ('(a / b\n :name "Tom)', "line 2: a quote is not closed"),
        ("(a / b :ARG0 (a / c))", "defined twice"),
        ("(a / b :ARG0 x2)", "x2 is never defined"),
        ("(a :ARG0 (b / c))", "has no concept"),
        ("(a / b :ARG0)", "lacks a name or a value"),
        ("(a / b c)", "line 1, column 8"),
        ("otter", "starts with a bracket"),
        ("", "starts with a bracket"),
        ("(a / b :mod " * 50 + ")" * 50, "nests deeper"),
    ],
)
def test_invalid_penman_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        read_penman(text)


def test_roles_constants_names_and_repeats_become_a_graph():
    text = """(w / want-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Mary" :op2 "Ann"))
        :ARG1 (r / ring :consist-of (g / gold) :ARG1-of (m / make-01 :ARG0 (p2 / person) :beneficiary p)))"""
    sentence = "Mary Ann didn't want a golden ring that people made."
    nodes, edges = amr_graph(text, sentence)
    assert [str(edge.triple) for edge in edges] == [
        *("want-01 polarity -", "want-01 ARG0 person", "person name mary_ann", "want-01 ARG1 ring"),
        *("ring consist-of gold", "make-01 ARG1 ring", "make-01 ARG0 person#2", "make-01 beneficiary person"),
    ]
    words = {node.id: " ".join(sentence[start:end] for start, end in node.spans) for node in nodes}
    assert [words[name] for name in ("-", "mary_ann", "gold", "make-01")] == [
        "n't",
        "Mary Ann",
        "golden",
        "made",
    ]


def test_joined_sentences_keep_their_own_references():
    graph = penman.decode(join_sentences(["(w / want-01 :ARG0 (b / boy) :ARG1 b)"] * 2))
    assert len(graph.instances()) == 5
    assert len({(edge.source, edge.target) for edge in graph.edges() if edge.role.startswith(":ARG")}) == 2
