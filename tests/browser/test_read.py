from builders import HOSTILE
from driving import click, edge, select_edge, settle
from playwright.sync_api import expect

from hopscope.dashboard.components.examples import pack, unpack

BIRTHPLACE = "Mary Shelley,Sentence,1"


def test_read_opens_on_a_sample_and_a_cut_changes_the_answer(page, url):
    page.goto(f"{url}/read")
    verdict = page.locator(".hs-verdict")
    expect(verdict).to_contain_text("SRLGRN answers “London”")
    expect(edge(page, BIRTHPLACE).locator("tspan", has_text="London")).to_have_attribute("font-weight", "700")
    select_edge(page, BIRTHPLACE).get_by_role("button", name="Remove this sentence").click()
    expect(verdict).to_contain_text("With your edits")
    expect(verdict).to_contain_text("answers “Geneva”")
    expect(verdict).not_to_contain_text("not measured yet")
    click(page, "Undo")
    expect(verdict).to_contain_text("SRLGRN answers “London”")

    click(page, "Ask your own")
    page.get_by_label("Question", exact=True).fill(" ")
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    expect(page.get_by_role("alert")).to_contain_text("The question is empty")
    page.goto(f"{url}/read?ask={pack(HOSTILE, 'Cut off.')[:-12]}")
    settle(page)
    expect(page.get_by_role("alert")).to_contain_text("the question in the address")


def test_a_question_survives_the_address():
    assert unpack(pack(HOSTILE, "Mělník\nA town.")) == (HOSTILE, "Mělník\nA town.")
