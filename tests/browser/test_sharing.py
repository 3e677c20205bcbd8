import os
from dataclasses import replace

from builders import HOSTILE
from driving import click, dashboard, edge, select_edge, settle
from playwright.sync_api import expect

from hopscope.core.analysis.notebook import add_note, save_slice

LINK = "otter,AtLocation,river"


def play(page, count):
    """Go through a tour by the keyboard, making its live cut. Returns the titles."""
    titles, title = [], page.locator(".hs-slide h1:visible").first
    for _ in range(count):
        expect(title).not_to_have_text(titles[-1] if titles else "")
        titles.append(title.inner_text())
        if titles[-1] == "Put it to the test":
            predicted = page.locator(".hs-choice.predicted:visible .hs-name")
            before = predicted.inner_text()
            click(page, "Cut the edge")
            expect(predicted).not_to_have_text(before)
        page.keyboard.press(("ArrowRight", "PageDown", "Space")[(len(titles) + 1) % 3])
    return titles


def test_the_whole_tour_plays_with_no_hub_model_and_as_a_file(page, tmp_path):
    offline = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    with dashboard("--data", "sample", env=offline) as url:
        page.goto(f"{url}/tour")
        with page.expect_download() as download:
            page.get_by_text("As one HTML file").click()
        download.value.save_as(tmp_path / "tour.html")
        click(page, "Play the guided tour")
        titles = play(page, 10)
        assert titles[-4:] == [
            "Where the graph helps",
            "Where it is fooled",
            "Put it to the test",
            "Your turn",
        ]
        expect(page.get_by_text("A first use downloads")).to_be_visible()
    page.context.set_offline(True)
    page.goto((tmp_path / "tour.html").as_uri())
    assert play(page, 9) == titles[:9]


def test_a_presenter_builds_and_reorders_a_tour(page, url):
    for title, address in (
        ("Second", 'edits={"remove":[["otter","AtLocation","river"]]}'),
        ("First", "stage=amr"),
    ):
        page.goto(f"{url}/question?q=sample-01&{address}")
        page.get_by_text("Export, or add to a tour").click()
        page.get_by_label("Title of the step").fill(title)
        page.get_by_role("textbox", name="Caption").fill(HOSTILE)
        click(page, "Add this view")
        expect(page.get_by_text("Added.")).to_be_visible()
    page.goto(f"{url}/tour")
    click(page, "Move step 2 up")
    expect(page.get_by_text("1. First")).to_be_visible()
    page.reload()
    click(page, "Play")
    assert play(page, 2) == ["First", "Second"]
    expect(page.locator(".hs-caption")).to_have_text(HOSTILE)
    expect(edge(page, LINK)).to_contain_class("cut")


def test_an_exported_page_works_offline_and_asks_for_nothing(page, sample, tmp_path):
    explanation = sample.explain("sample-01")
    replace(explanation, question=replace(explanation.question, text=HOSTILE)).save(tmp_path / "one.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.goto((tmp_path / "one.html").as_uri())
    expect(page.locator(".hs-question")).to_have_text(HOSTILE)
    expect(select_edge(page, LINK)).to_contain_text("Otter is found at river")
    click(page, "AMR")
    expect(edge(page, LINK)).to_have_count(0)
    assert requests == [(tmp_path / "one.html").as_uri()]


def test_a_read_only_server_edits_and_asks_but_stores_and_tells_nothing(
    page, sample, shared_home, hub_models
):
    def stored():
        return {path: path.stat().st_mtime_ns for path in shared_home.rglob("*.sqlite")}

    add_note(sample.dev[0], "for my eyes only", ["secret"])
    for name, filters in (
        ("Open", {"negation": "no"}),
        ("Tagged", {"tag": "secret"}),
        ("Noted", {"note": "secret"}),
    ):
        save_slice(name, filters)
    sample.parse(["The parser is merged before visitors come."])
    with dashboard("--data", "sample", "--read-only") as url:
        before = stored()
        page.goto(f"{url}/question?q=sample-01")
        settle(page)
        assert not page.get_by_text("for my eyes only").count() and not page.get_by_text("Add a note").count()
        select_edge(page, LINK).get_by_role("button", name="Cut this edge").click()
        expect(page.get_by_text("With your edits")).to_be_visible()
        page.goto(f'{url}/question?text=none&ask=["Where does a visiting otter nap?",["river","volcano"]]')
        expect(page.locator(".hs-verdict")).to_contain_text("ACP answers")
        expect(page.locator(".hs-graph")).to_contain_text("volcano")
        page.goto(f"{url}/slices")
        expect(page.locator(".st-key-saved tbody b")).to_have_text(["Open"])
        assert "secret" not in page.content()
        page.goto(f"{url}/data")
        expect(page.get_by_text("This server is read-only")).to_be_visible()
        assert not page.locator("input").count()
        page.goto(f"{url}/question?model={shared_home}/x.safetensors")
        expect(page.get_by_role("alert")).to_contain_text("by name, not by path")
        assert stored() == before


def test_with_sign_in_set_up_nothing_shows_before_it(page, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text('[auth]\ncookie_secret = "for this test"\n')
    with dashboard("--data", "sample", cwd=tmp_path) as url:
        page.goto(f"{url}/question?q=sample-01")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        assert not page.get_by_text("otter").count()
