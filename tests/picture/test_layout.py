from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from builders import HOSTILE

from hopscope.core import Choice, Edits
from hopscope.core.picture.figure import figure
from hopscope.core.picture.folds import fold_at
from hopscope.core.picture.header import header
from hopscope.core.picture.layout_svg import Drawing
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View

pytestmark = pytest.mark.parametrize("model", ["acp", "mhgrn"])


def places(scene):
    return {node: (box.x, box.y) for node, box in scene.layout.home.items()}


def test_every_sample_graph_is_small_and_nothing_overlaps(sample, model):
    for question in sample.dev:
        explanation = sample.explain(question, model)
        layout = Scene(explanation, View()).layout
        assert len(layout.boxes) <= 44
        for a, b in combinations(layout.boxes, 2):
            assert a.right <= b.x or b.right <= a.x or abs(a.y - b.y) >= (a.height + b.height) / 2
        for a, b in combinations(layout.lanes, 2):
            assert a.end <= b.start or b.end <= a.start or abs(a.y - b.y) >= 20
        for stage in explanation.stages:
            ElementTree.fromstring(Drawing(Scene(explanation, View(stage))).svg())


def test_nodes_keep_their_places_between_stages_and_edits(sample, model):
    whole = sample.explain("sample-01", model)
    edited = sample.explain(
        "sample-01", model, edits=Edits(["otter,AtLocation,river"], ["trout,IsA,fur", "zoo,IsA,volcano"])
    )
    first = places(Scene(whole, View()))
    for stage in whole.stages:
        scene = Scene(edited, View(stage, "effect", focus="B"), whole)
        assert first.items() <= places(scene).items()
        assert {("trout", "IsA", "fur"), ("zoo", "IsA", "volcano")} <= {
            lane.triple for lane in scene.layout.lanes
        }


def test_a_fold_opens_by_what_it_counted(sample, model):
    explanation = sample.explain("sample-01", model)
    stage = "expansion" if model == "acp" else "subgraph"
    closed, opened = Scene(explanation, View(stage)), Scene(explanation, View(stage, opened=("otter",)))
    shown = len(opened.lanes) - len(closed.lanes)
    before, after = (fold_at(scene, "otter") for scene in (closed, opened))
    assert shown > 0 and sum(before.counts.values()) - sum(after.counts.values() if after else ()) == shown


def test_users_text_stays_text(sample, model):
    explanation = sample.explain("sample-01", model)
    choices = [replace(choice, text=HOSTILE) for choice in explanation.choices]
    question = replace(
        explanation.question, text=HOSTILE, choices=tuple(Choice(c.label, HOSTILE) for c in choices)
    )
    hostile = replace(explanation, question=question, choices=choices)
    scene = Scene(hostile, View())
    page = ElementTree.fromstring(f"<div>{header(scene)}{figure(scene, {})}</div>")
    assert not page.findall(".//{*}img") and HOSTILE in "".join(page.itertext())
