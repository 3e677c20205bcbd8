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
        ("# One\n(a / b)\n\n# Two\n(c / d)", "holds 2 graphs"),
        ("(a / b" + " :op1 7" * 200 + ")", "201 nodes, constants included"),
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


def test_alignments_and_comments_change_nothing():
    marked = """# ::snt An "open quote, and a (bracket
        (w / want-01~e.2 :ARG0~e.1 (o / otter~e.1,3) # the wanter :)
           :ARG1 (s / swim-01~4 :ARG0 o~e.1 :location (n / name :op1 "C#~1"~e.5)))"""
    bare = '(w / want-01 :ARG0 (o / otter) :ARG1 (s / swim-01 :ARG0 o :location (n / name :op1 "C#~1")))'
    assert read_penman(marked) == penman.parse(bare)


def test_a_bare_constant_is_no_variable():
    _, edges = amr_graph("(v / vitamin :mod b12 :mode imperative :location us)", "")
    assert [edge.triple.tail for edge in edges] == ["b12", "imperative", "us"]


def test_joined_sentences_keep_their_own_references():
    graph = penman.decode(join_sentences(["(w / want-01 :ARG0 (b / boy) :ARG1 b)"] * 2))
    assert len(graph.instances()) == 5
    assert len({(edge.source, edge.target) for edge in graph.edges() if edge.role.startswith(":ARG")}) == 2
