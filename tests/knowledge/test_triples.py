import pytest

from hopscope.core import InputError, Workspace
from hopscope.core.knowledge.own_graph import OwnGraph
from hopscope.core.knowledge.triples import TripleFile


@pytest.mark.parametrize(
    "text",
    [
        "otter,AtLocation,river_bank\n",
        "Source,Target,Type\notter,river_bank,AtLocation\n",
        "start_node,relationship,end_node\notter,AtLocation,river_bank\n",
        "otter\x00,AtLocation,river\xa0bank\x00\x00\n",
        "\ufeffMy facts\r\n\r\nOtter; at location; River Bank\r\n;;\r\notter;AtLocation;river bank\r\n",
        "Weight\tObject\tPredicate\tSubject\n2\triver bank\t/r/AtLocation\t/c/en/otter\n",
        "AtLocation\totter\triver bank\n",
        "atlocation\totter\triver_bank\t1.0\nisa\totter\tfish\t0\n",
        "node1\tlabel\tnode2\n# A comment\n/c/en/otter/n/wn/animal\t/r/AtLocation\t/c/en/river_bank/n\n",
        "id\tnode1\trelation\tnode2\tnode1;label\tnode2;label\tsource\n"
        "e1\t/c/en/otter\t/r/AtLocation\tbank.n.01\totters\triver bank|shore\tCN\n",
        '/a/[x]\t/r/AtLocation\t/c/en/otter/n\t/c/en/river_bank\t{"weight": 1.0, "dataset": "/d/x"}\n',
        "head,relation,tail,source,type\notter,AtLocation,river bank,a book,fact\n",
        '{"subject": "otter", "predicate": "AtLocation", "object": "river bank"}',
        '[["otter", "AtLocation", "river bank"]]',
        'book\tUsedFor\t"reading aloud\notter\tAtLocation\triver bank\npipe\tHasProperty\t6"\n',
    ],
)
def test_every_form_reads_the_same(tmp_path, text):
    (tmp_path / "g.csv").write_bytes(text.encode())
    store = OwnGraph(tmp_path / "g.csv").store()
    assert [edge.triple for edge in store.around("otter")] == [("otter", "AtLocation", "river_bank")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,IsA,b\nc,Treats,d", "line 2: 'Treats' is not"),
        ("a,IsA", "needs a head"),
        ("a IsA b", "part its columns"),
        ("a,b,IsA\nb,c,IsA\nc,d,IsA\nd,e,HasA", "relations last"),
        ("a,IsA,b,1", "need the header"),
        ("<http://example.org/a> <http://example.org/b> <http://example.org/c> .\n", "N-Triples"),
        ('a,IsA,"b\nc,IsA,d\ne,IsA,f"\n', "line 1: a quote"),
        ('a, IsA, "b\nc, IsA, d"\n', "line 1: a quote"),
        ("start,source,rel,end\na,b,IsA,c\n", "'start', 'source' could be the head"),
        ("isa\t\tb\t1.0\nisa\t\tc\t2.0\n", "no triples. Skipped 2 rows"),
        ("a,IsA,a\n", "no triples. Skipped 1 row"),
    ],
)
def test_a_bad_table_names_its_cause(tmp_path, text, cause):
    (tmp_path / "g.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        OwnGraph(tmp_path / "g.csv").store()


def test_odd_rows_are_counted_and_named_even_from_the_cache(tmp_path):
    rows = "otter,IsA,animal\notter,Synonym,Otter\notter,IsA,\n/c/fr/loutre,Synonym,otter\na,NotIsA,b\n,IsA,b"
    (tmp_path / "g.csv").write_text(rows)
    assert OwnGraph(tmp_path / "g.csv").store().triple_count == 1
    assert OwnGraph(tmp_path / "g.csv").reading.notices == [
        "Skipped 1 row, as a concept is linked to itself: line 2.",
        "Skipped 2 rows, as a head, relation or tail is blank: line 3, 6.",
        "Skipped 1 row, as a concept is not English: line 4.",
        "Skipped 1 row, as the models do not read that relation of ConceptNet's: line 5.",
    ]


def test_chosen_fields_decide_and_are_not_served_for_others(tmp_path):
    (tmp_path / "g.csv").write_text("who,where,how\notter,river,AtLocation\n")
    for head, tail, fact in [("who", "where", "otter AtLocation river"), ("2", "1", None)]:
        graph = OwnGraph(tmp_path / "g.csv", {"head": head, "relation": "how", "tail": tail})
        assert str(graph.store().around("otter")[0].triple) == (fact or "river AtLocation otter")


def test_own_relations_that_stand_first_are_not_taken_for_heads(tmp_path):
    (tmp_path / "g.tsv").write_text("".join(f"next\tn{n}\tn{n + 1}\n" for n in range(9)))
    with pytest.raises(InputError, match="relations first"):
        TripleFile(tmp_path / "g.tsv")
    assert next(iter(TripleFile(tmp_path / "g.tsv", {"relation": "1"}))) == (1, ("n0", "next", "n1"))


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_a_changed_graph_is_never_served_stale(tmp_path, model, hub_models):
    """Neither by the cache on disk nor by a workspace that stays open."""
    (tmp_path / "g.csv").write_text("otter,AtLocation,zoo")
    lab, leads = Workspace("sample", graph=tmp_path / "g.csv"), []
    for place in ("zoo", "sea"):
        (tmp_path / "g.csv").write_text(f"otter,AtLocation,{place}")
        explanation = lab.explain("sample-01", model, "none")
        assert [edge.triple.tail for edge in explanation.graph.edges if edge.is_fact] == [place]
        sea, zoo, *_ = lab.evaluate(model, "none", lab.dev[:1]).outcomes[0].probabilities
        leads.append(sea / zoo)
    assert leads[0] != pytest.approx(leads[1], rel=0.01)


def test_the_graph_is_an_option_of_the_commands(hopscope, tmp_path, hub_models):
    (tmp_path / "g.csv").write_text("otter,CapableOf,swim\notter,AtLocation,zoo")
    assert hopscope("prepare", "--graph", tmp_path / "g.csv", "--json")["triples"] == 2
