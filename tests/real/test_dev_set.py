"""The promises that need the real data. CI runs these with HOPSCOPE_TEST_DATA set."""

import os
from pathlib import Path

import numpy as np
import pytest
from driving import chromium, click, dashboard, open_page, select_edge
from playwright.sync_api import expect
from smatch_score import smatch_f1

from hopscope.core import InputError, Workspace
from hopscope.core.amr.corpora import read_corpus
from hopscope.core.analysis.comparison import compare
from hopscope.core.analysis.runs import text_alone
from hopscope.core.knowledge.store import open_store
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View

pytestmark = pytest.mark.real_data
DATA = Path(os.environ.get("HOPSCOPE_TEST_DATA", ""))
BLOWFISH = "c961578f4c5768b67b843e5d2ce18452"


@pytest.fixture(scope="module")
def real(shared_home):
    return Workspace(DATA, "cpu")


@pytest.mark.parametrize(("model", "floor"), [("acp", 0.53), ("mhgrn", 0.52)])
def test_accuracy(real, model, floor):
    alone = real.evaluate(model, "none")
    paired = compare(alone, real.evaluate(model, "none", control="no-edges"))
    assert len(alone.outcomes) == 1221 and alone.accuracy.value >= floor
    assert paired.gain.value > 0 and paired.p_value < 0.01
    assert real.evaluate(model).accuracy.value >= 0.865


def test_the_most_attended_edge_is_drawn_though_no_path_uses_it(real):
    scene = Scene(real.explain(BLOWFISH, "acp", "none"), View())
    for choice in scene.explanation.choices:
        assert choice.edges[0].triple in scene.drawn
    assert ("sea_water", "HasA", "mineral_salt") in scene.drawn


@pytest.mark.parametrize(("name", "floor"), [("qald9-test", 0.62), ("little-prince-test", 0.55)])
def test_smatch(real, name, floor):
    gold = read_corpus(name, DATA)
    assert smatch_f1(real.parse([tree.metadata["snt"] for tree in gold]), gold) >= floor


def test_seeded_text_scores_are_what_flan_computes(real):
    flan = real.system("mhgrn", "flan-t5-base").text
    assert flan.has_scored(real.dev)
    fresh = [np.frombuffer(row, np.float32) for row in flan._score(real.dev[:4])]
    np.testing.assert_allclose(fresh, flan.score(real.dev[:4]), atol=1e-3)


@pytest.mark.parametrize("model", ["acp-roberta", "mhgrn-roberta"])
def test_the_joint_models_beat_their_encoder_alone(real, model):
    paired = compare(real.evaluate(model), text_alone(real.evaluate("mhgrn", "roberta-base")))
    assert paired.gain.value > 0 and paired.p_value < 0.01


def test_seeded_encodings_are_what_the_adapters_compute(real):
    scorer = real.system("mhgrn-roberta").text
    assert scorer.has_scored(real.dev)
    fresh = [np.frombuffer(rows, np.float32).reshape(5, -1) for rows in scorer._encode(real.dev[:4])]
    np.testing.assert_allclose([rows[:, 1:] for rows in fresh], scorer.statements(real.dev[:4]), atol=1e-3)


def test_published_predictions(real):
    folder = DATA / "predictions"
    for name, file, right in (
        ("kagnet", "kagnet-dev-path-attention.jsonl.bz2", 737),
        ("qwen", "qwen3.5-4b-dev.jsonl", 935),
    ):
        run = real.import_predictions(folder / file, name).run
        assert (sum(run.marks.values()), len(run.marks)) == (right, 1221)
    assert real.explain(BLOWFISH, "kagnet").choice("A").paths
    with pytest.raises(InputError, match="no id of these questions"):
        real.import_predictions(folder / "t5-test-leaderboard.csv", "t5")


def test_untouched_lines_of_the_official_dump(real):
    assert ("test", "Antonym", "breeze") in [
        edge.triple for edge in open_store(DATA / "conceptnet/official-sample.csv").around("test")
    ]


def test_the_papers_example_in_a_browser(real):
    with dashboard("--data", DATA) as url, chromium() as browser, open_page(browser) as (page, faults):
        page.goto(f"{url}/browse")
        expect(page.get_by_text("1,221 questions")).to_be_visible()
        page.get_by_role("textbox", name="Search").fill(BLOWFISH)
        page.keyboard.press("Enter")
        expect(page.locator(".hs-row")).to_have_count(1)
        page.locator(".hs-row").click()
        for stage in ("AMR", "ConceptNet expansion", "Pruned", "Attention"):
            click(page, stage)
            expect(page.get_by_role("group", name=f"The graph at the stage {stage}")).to_be_visible()
        expect(select_edge(page, "blowfish,AtLocation,sea_water")).to_contain_text(
            "blowfish AtLocation sea_water"
        )
        page.locator('.hs-node[data-key="node:live-01"]').first.dispatch_event("click")
        expect(page.locator(".hs-card:visible")).to_contain_text("PropBank sense: not be dead")
        click(page, "MHGRN")
        expect(page.get_by_role("button", name="Decoded paths")).to_be_visible()
        page.get_by_role("link", name="Errors").click()
        page.locator(".hs-path", has_text="hard distractor").nth(1).click()
        expect(page.locator(".hs-graph")).to_contain_text("hard distractor")
        expect(page.locator(".hs-graph")).to_contain_text("gold")
        assert not faults
