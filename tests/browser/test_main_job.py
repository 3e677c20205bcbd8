import itertools
import json
from urllib.parse import quote

import pytest
from builders import HOSTILE
from driving import click, edge, open_page, select_edge, settle
from playwright.sync_api import expect

from hopscope.core import Edits
from hopscope.core.explain.verdict import percent

LINK = "otter,AtLocation,river"
PAGES = (
    "overview",
    "browse",
    "question",
    "errors",
    "errors?tab=causes",
    "errors?tab=funnel",
    "slices",
    "compare",
    "faithfulness",
    "ask",
    "tour",
    "guide",
    "data",
)


def sea(page):
    return page.locator(".hs-choice", has_text="sea")


def test_every_page_opens_on_the_sample(page, url):
    page.goto(url)
    expect(page.get_by_role("button", name="Get the real data")).to_be_visible()
    for name in PAGES:
        page.goto(f"{url}/{name}")
        settle(page)
        assert not page.locator(".hs-notice.error").count(), name


def test_the_answer_its_graph_and_first_reasons_fit_a_laptop(browser, url):
    with open_page(browser, (1280, 800)) as (page, _):
        page.goto(f"{url}/question?q=sample-01")
        page.locator(".hs-path").first.wait_for()
        for part in (
            ".hs-question",
            ".hs-choices",
            ".hs-verdict",
            ".hs-figure",
            "[role=tablist]",
            ".hs-path",
        ):
            expect(page.locator(part).first).to_be_in_viewport(ratio=1, timeout=5000)
        assert page.locator(".hs-canvas").evaluate("canvas => canvas.scrollWidth <= canvas.clientWidth")


def test_on_a_phone_words_stay_whole_and_on_the_screen(browser, url):
    split_or_beyond = """(roots) => roots.flatMap((root) => {
      const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), found = [], word = new Range();
      while (texts.nextNode())
        for (const match of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
          word.setStart(texts.currentNode, match.index);
          word.setEnd(texts.currentNode, match.index + match[0].length);
          const boxes = [...word.getClientRects()];
          if (boxes.some((box) => box.top !== boxes[0].top || box.right > innerWidth)) found.push(match[0]);
        }
      return found;
    })"""
    with open_page(browser, (390, 844)) as (page, _):
        for name, part in (
            ("browse", ".hs-table"),
            ("slices", ".hs-table"),
            ("question", ".hs-switch.steps"),
        ):
            page.goto(f"{url}/{name}")
            page.locator(part).first.wait_for()
            assert page.locator(part).evaluate_all(split_or_beyond) == []


def test_from_browse_through_the_stages_to_an_error(page, url):
    page.goto(f"{url}/browse?search=otter")
    page.locator(".hs-row").first.click()
    click(page, "AMR")
    expect(edge(page, LINK)).to_have_count(0)
    for stage in ("ConceptNet expansion", "Pruned", "Attention"):
        click(page, stage)
        expect(page.get_by_role("group", name=f"The graph at the stage {stage}")).to_be_visible()
    expect(select_edge(page, LINK)).to_contain_text("Otter is found at river")
    click(page, "MHGRN")
    click(page, "Decoded paths")
    page.locator(".hs-path").first.click()
    expect(page.locator(".hs-edge.lit")).not_to_have_count(0)
    page.reload()
    expect(page.get_by_role("group", name="The graph at the stage Decoded paths")).to_be_visible()
    page.get_by_role("link", name="Errors").click()
    page.locator(".hs-path", has_text="hard distractor").first.click()
    expect(page.locator(".hs-graph")).to_contain_text("hard distractor")
    click(page, "Try it")
    expect(page.get_by_text("With your edits")).to_be_visible()


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_cut_add_and_undo_belong_to_one_viewer(page, url, browser, sample, model):
    link = "otter,AtLocation,sea"
    address = f"{url}/question?q=sample-01&model={model}&text=none"
    whole = sample.explain("sample-01", model, "none").choice("A")
    effect = next(evidence.effect for evidence in whole.edges if ",".join(evidence.triple) == link)
    assert effect > 0.05
    page.goto(address)
    select_edge(page, link).get_by_role("button", name="Cut this edge").click()
    expect(sea(page).locator("b").last).to_have_text(percent(whole.probability - effect))
    with open_page(browser) as (other, _):
        other.goto(address)
        expect(sea(other).locator("b").last).to_have_text(percent(whole.probability))
        other.goto(page.url)
        expect(other.locator(".hs-edge.cut")).to_have_count(1)

    page.get_by_text("Add a triple").click()
    page.get_by_label("Head", exact=True).fill("otter")
    page.get_by_label("Tail", exact=True).fill("post office")
    click(page, "Add and run")
    expect(edge(page, "otter,AtLocation,post_office")).to_have_count(1)
    click(page, "Undo")
    expect(edge(page, "otter,AtLocation,post_office")).to_have_count(0)
    click(page, "Undo")
    expect(sea(page).locator("b").last).to_have_text(percent(whole.probability))
    page.wait_for_url(lambda address: "edits" not in address)


def test_ten_viewers_editing_at_once_see_only_their_own_edits(page, url, sample):
    whole = sample.explain("sample-01", "mhgrn", "none")
    links = [",".join(edge.triple) for edge in whole.graph.edges if edge.status == "kept"]
    viewers = [page, *(page.context.new_page() for _ in range(9))]
    for viewer in viewers:
        viewer.goto(f"{url}/question?q=sample-01&model=mhgrn&text=none", wait_until="commit")
    page.locator(".hs-graph").wait_for()
    drawn = [link for link in links if edge(page, link).count()]
    cuts = list(itertools.combinations(drawn, 2))[:10]
    for turn in range(2):
        for viewer in viewers:
            expect(viewer.locator(".hs-graph")).to_be_attached()
            expect(viewer.locator(".hs-edge.cut")).to_have_count(turn)
        # No click waits for its answer, so the server works on all ten at once.
        for viewer, own in zip(viewers, cuts, strict=True):
            viewer.locator(f'[data-card="{own[turn]}"] [data-act^=\'["cut",\']').dispatch_event("click")
    for viewer, own in zip(viewers, cuts, strict=True):
        after = sample.explain("sample-01", "mhgrn", "none", Edits(remove=own)).choice("A")
        expect(viewer.locator(".hs-edge.cut")).to_have_count(2)
        expect(sea(viewer).locator("b").last).to_have_text(percent(after.probability))
        assert {cut.get_attribute("data-key") for cut in viewer.locator(".hs-edge.cut").all()} == set(own)


def test_a_penman_edit_keeps_bad_text_and_runs_good_text(page, url, hub_models):
    page.goto(f"{url}/question?q=sample-01&tab=what-if")
    page.get_by_text("Edit the AMR").click()
    box = page.get_by_role("textbox", name="PENMAN")
    box.fill("(s / swim-01 :ARG0 (o / otter)")
    click(page, "Use this AMR")
    expect(page.get_by_role("alert")).to_contain_text("never closed")
    expect(box).to_have_value("(s / swim-01 :ARG0 (o / otter)")
    box.fill("(s / swim-01 :ARG0 (o / otter))")
    click(page, "Use this AMR")
    expect(edge(page, "swim-01,ARG0,otter")).to_have_count(1)
    expect(page.get_by_text("Edited the AMR")).to_be_visible()
    expect(page.locator(".hs-question")).to_be_in_viewport()


def test_ask(page, url, hub_models):
    page.goto(f"{url}/ask?text=none")
    page.get_by_role("textbox", name="Question").fill("Where does an otter sleep?")
    page.get_by_role("textbox", name="Choices").fill("volcano")
    click(page, "Explain")
    expect(page.get_by_role("alert")).to_contain_text("2 to 8 choices")
    page.get_by_role("textbox", name="Choices").fill("volcano\nriver")
    click(page, "Explain")
    expect(page.locator(".hs-verdict")).to_contain_text("ACP answers “river”")
    expect(edge(page, LINK)).to_have_count(1)


def test_inside_links_to_the_graph_and_walks_conceptnet(page, url):
    page.goto(f"{url}/question?q=sample-01&tab=inside")
    page.locator('.hs-heat td[title^="otter → river"]').click()
    expect(edge(page, LINK)).to_contain_class("lit")
    page.locator('.hs-node[data-key="node:river"]').click()
    click(page, "Explore its neighbours")
    expect(page.locator(".hs-neighbours canvas")).to_be_visible()
    expect(page.locator(".hs-item", has_text="otter AtLocation river")).to_contain_text("in the graph")


def test_a_chart_mark_opens_its_questions(page, url, sample):
    page.goto(f"{url}/overview")
    settle(page)
    page.locator(".st-key-accuracy .bars .point").first.click(force=True)
    expect(page.get_by_text(f"{len(sample.analyse().errors)} questions")).to_be_visible()


def test_a_note_and_a_slice_are_kept(page, url):
    page.goto(f"{url}/question?q=sample-03")
    page.get_by_text("Add a note or tag").click()
    page.get_by_role("textbox", name="Note").fill(HOSTILE)
    page.get_by_role("textbox", name="Tags").fill("Odd")
    click(page, "Save the note")
    expect(page.locator(".hs-note")).to_contain_text(HOSTILE)
    page.goto(f"{url}/browse?tag=odd")
    expect(page.locator(".hs-row")).to_have_count(1)
    page.get_by_text("Save as a slice").click()
    page.get_by_label("Name of the slice").fill(HOSTILE)
    click(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.goto(f"{url}/slices")
    expect(page.locator("tr", has_text="tag: odd")).to_contain_text(HOSTILE)


def test_uploaded_text_stays_text_on_every_page(page, url, hub_models):
    text = f"Where is an otter {HOSTILE}?"
    records = [
        {"id": f"<b>{n}", "question": text, "choices": ["river", HOSTILE], "answerKey": key}
        for n, key in enumerate("AB")
    ]
    page.goto(f"{url}/data?text=none")
    upload = {"name": "my questions.jsonl", "mimeType": "text/plain", "buffer": json.dumps(records).encode()}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.get_by_text("questions.jsonl")).to_be_visible()
    settle(page)
    click(page, "Upload and browse")
    expect(page.locator(".hs-row")).to_have_count(2)
    asked = f"tour?step=99&ask={quote(json.dumps([text, ['river', HOSTILE]]))}"
    for name in (*PAGES, asked):
        page.goto(f"{url}/{name}{'&' if '?' in name else '?'}set=my-questions&text=none")
        settle(page)
        assert not page.locator("img[src=x], img[src*=':9/'], .katex, .hs-notice.error").count(), name
        if name in ("browse", "question", "errors", "compare", "guide", asked):
            expect(page.get_by_text(text).first).to_be_visible()


def test_imported_predictions_open_like_a_model(page, url):
    page.goto(f"{url}/data")
    page.locator("input[type=file]").last.set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"sample-01,B\nnope,A\n"}
    )
    expect(page.get_by_text("mine.csv")).to_be_visible()
    settle(page)
    expect(page.get_by_text("unknown (1): nope")).to_be_visible()
    click(page, "Import")
    expect(page.get_by_text("Imported as “mine”")).to_be_visible()
    unclear = b"id,first,second\nsample-01,,E\nsample-02,A,C\nsample-03,C,B\n"
    page.locator("input[type=file]").last.set_input_files(
        {"name": "mine.txt", "mimeType": "text/csv", "buffer": unclear}
    )
    expect(page.get_by_text("'first', 'second' could be the prediction")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Prediction").click()
    page.get_by_role("option", name="first").click()
    expect(page.get_by_text("counted as wrong (1): sample-01")).to_be_visible()
    settle(page)
    click(page, "Import")
    click(page, "Replace it")
    click(page, "Open this run")
    page.wait_for_url("**/overview?*model=mine*")
    for name in PAGES[:9]:
        page.goto(f"{url}/{name}{'&' if '?' in name else '?'}model=mine")
        settle(page)
        assert not page.locator(".hs-notice.error").count(), name


def test_back_returns_to_the_view_that_was_left(page, url):
    page.goto(f"{url}/browse?search=otter")
    page.locator(".hs-row").first.click()
    expect(page.locator(".hs-graph")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.locator(".hs-row")).to_have_count(1)
    page.get_by_role("link", name="Question").click()
    page.wait_for_url("**/question?*q=*")
    page.go_back()
    page.wait_for_url("**/browse?search=otter")


def test_removing_a_retrieved_sentence_scores_again(page, url, sample):
    whole = sample.explain("sample-03", "evidence", "none")
    sentence = max((e for e in whole.choice("C").edges if e.source == "text"), key=lambda e: abs(e.effect))
    after = sample.explain("sample-03", "evidence", "none", Edits(remove=[sentence.triple])).choice("C")
    page.goto(f"{url}/question?q=sample-03&model=evidence&text=none&choice=C")
    row = edge(page, ",".join(sentence.triple))
    row.get_by_text(sentence.origin).click()
    expect(page.locator(".hs-card:visible")).to_contain_text(sentence.text)
    click(page, "Remove this sentence")
    expect(row).to_contain_class("cut")
    expect(page.locator(".hs-choice").nth(2)).to_contain_text(percent(after.probability))
