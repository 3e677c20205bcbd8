"""Evidence that is read as text, from the model to the page, on the sample."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from builders import HOSTILE

from hopscope.core import Edits, Explanation, InputError, Workspace
from hopscope.core.picture.figure import drawing, figure
from hopscope.core.picture.markup import text_width
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.runtime.hub import HubModel


@pytest.fixture(scope="module")
def otter(sample):
    return sample.explain("sample-01", "evidence", "none")


def rows_of(scene):
    return [(group.label, row.triple, row.top) for group in scene.layout.groups for row in group.rows]


def test_a_choice_lists_both_sources_by_rank_and_reads_each_sentence_once(otter):
    edges = otter.choice("E").edges
    for source in ("conceptnet", "text"):
        ranks = sorted(edge.rank for edge in edges if edge.source == source)
        assert ranks and ranks == list(range(1, len(ranks) + 1))
    assert sorted(edge.place for edge in edges) == list(range(1, len(edges) + 1))
    best = next(edge for edge in edges if edge.source == "text" and edge.rank == 1)
    assert (best.text, best.origin) == ("Otters slide down muddy banks into rivers.", "Text: everyday")
    assert Explanation.from_json(otter.to_json()) == otter


def test_a_sentences_effect_is_what_removing_it_by_name_gives(otter, hopscope):
    sentence = max((e for e in otter.choice("E").edges if e.source == "text"), key=lambda e: abs(e.effect))
    system = "--data", "sample", "--model", "evidence", "--text-model", "none", "--json"
    after = hopscope("explain", "sample-01", *system, "--remove", ",".join(sentence.triple))["choices"][4]
    assert abs(sentence.effect) > 1e-4
    assert otter.choice("E").probability - after["probability"] == pytest.approx(sentence.effect, abs=1e-5)
    assert sentence.text not in [edge["text"] for edge in after["edges"]]


def test_the_control_with_no_edges_reads_nothing(sample, otter):
    bare = sample.explain(
        "sample-01", "evidence", "none", Edits(remove=[e.triple for e in otter.graph.edges])
    )
    (outcome,) = sample.evaluate("evidence", "none", [otter.question], "no-edges").outcomes
    assert outcome.probabilities == pytest.approx([choice.probability for choice in bare.choices], abs=1e-5)


@pytest.mark.parametrize(
    "view", [View(), View(focus="E"), View("sentences", opened=("A",)), View(compact=True)]
)
def test_rows_fit_their_column_and_do_not_overlap(otter, view):
    scene = Scene(otter, view)
    rows, columns = [row for group in scene.layout.groups for row in group.rows], scene.layout.columns
    assert all(one.top + one.height <= other.top for one, other in pairwise(rows))
    assert all(text_width(row.text[a:b]) < columns.value - columns.text for row in rows for a, b in row.lines)
    shown = "".join(ElementTree.fromstring(drawing(scene).svg()).itertext())
    assert all(row.text[slice(*row.lines[0])] in shown for row in rows)
    assert len(rows) == len(otter.choice("E").edges) if view.focus else len(rows) <= 15 or view.opened


def test_a_removed_sentence_keeps_its_row_and_can_be_restored(sample, otter):
    whole = Scene(otter, View())
    sentence = next(edge.triple for edge in whole.drawn.values() if edge.source == "text")
    cut = Scene(sample.explain("sample-01", "evidence", "none", Edits(remove=[sentence])), View(), otter)
    assert rows_of(cut) == rows_of(whole) == rows_of(Scene(otter, View("roles")))
    assert "Restore" in figure(cut, {}, editable=True) and "Restore" not in figure(whole, {}, editable=True)


def test_the_seed_holds_all_that_the_sample_needs(empty_home, monkeypatch):
    monkeypatch.setattr(HubModel, "folder", lambda model: pytest.fail(f"{model.name} was loaded"))
    fresh = Workspace("sample", "cpu")
    assert len(fresh.evaluate("evidence", "none").outcomes) == len(fresh.dev)


def test_a_users_corpus_is_searched_and_stays_text(tmp_path, hub_models):
    article = {
        "title": HOSTILE,
        "url": "javascript:alert(1)",
        "text": f"An otter swims in the river {HOSTILE}",
    }
    (tmp_path / "wiki_00").write_text(json.dumps(article))
    explanation = Workspace("sample", "cpu", corpus=tmp_path).explain("sample-01", "evidence", "none")
    assert [edge.text for edge in explanation.choice("E").edges if edge.source == "text"] == [article["text"]]
    page = figure(Scene(explanation, View(focus="E")), {}, editable=True)
    assert "&lt;img" in page and "<img" not in page and "javascript:" not in page
    with pytest.raises(InputError, match="nowhere"):
        Workspace("sample", "cpu", corpus=tmp_path / "nowhere").system("evidence", "none")
