"""A hurried user loses nothing."""

import shutil
from pathlib import Path

from driving import click, select_edge, settle
from playwright.sync_api import expect

from hopscope.core.analysis.notebook import add_note, notes_on, save_slice, saved_slices
from hopscope.core.data import trash
from hopscope.core.data.user_database import notebook_file
from hopscope.core.tours import stored as tours


def click_again(page, name):
    """On one spot, whatever has moved there."""
    settle(page)
    button = page.get_by_role("button", name=name, exact=True).filter(visible=True).first
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(300)
    settle(page)


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_two_clicks_delete_one_thing_which_comes_back_after_a_reload(page, url, sample):
    question = sample.dev[0]
    for name in "abc":
        add_note(question, name)
        save_slice(name, {"search": name})
    for address, left in (
        ("question?q=sample-01", lambda: [note.text for note in notes_on({question.id: question})]),
        ("slices", lambda: list(saved_slices())),
    ):
        page.goto(f"{url}/{address}")
        click_again(page, "Delete")
        assert left() == ["b", "c"]
        page.reload()
        click_again(page, "Restore")
        assert left() == ["a", "b", "c"] and address.partition("?")[0] in page.url


def test_quick_clicks_on_next_all_count(page, url):
    page.goto(f"{url}/question?q=sample-01")
    settle(page)
    box = page.get_by_role("button", name="Next ›").bounding_box()
    for number in range(2, 6):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_url(f"**q=sample-0{number}**")
    expect(page.locator(".hs-id")).to_have_text("sample-05")


def test_a_note_outlives_a_tab_a_cut_and_a_reload_until_it_is_saved(page, url):
    note = page.get_by_role("textbox", name="Note")
    page.goto(f"{url}/question?q=sample-01")
    page.get_by_text("Add a note or tag").click()
    note.fill("half a thought")
    select_edge(page, "otter,AtLocation,river").get_by_role("button", name="Cut this edge").click()
    expect(note).to_have_count(0)
    page.get_by_role("tab", name="Why").click()
    expect(note).to_have_value("half a thought")
    click(page, "Next ›")
    expect(note).to_have_value("")
    page.goto(f"{url}/question?q=sample-01")
    page.get_by_text("Add a note or tag").click()
    expect(note).to_have_value("half a thought")
    click_again(page, "Save the note")
    expect(page.locator(".hs-note")).to_have_text(["half a thought"])
    expect(note).to_have_value("")
    assert not page.get_by_role("alert").count()


def test_the_ask_form_keeps_a_refused_question_and_refills_on_back(page, url, hub_models):
    question, choices = (page.get_by_role("textbox", name=name) for name in ("Question", "Choices"))
    page.goto(f"{url}/ask?text=none")
    question.fill("Where does an otter nap?")
    click(page, "Explain")
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    expect(question).to_have_value("Where does an otter nap?")
    choices.fill("river\nvolcano")
    click(page, "Explain")
    expect(page.locator(".hs-question")).to_have_text("Where does an otter nap?")
    page.go_back()
    expect(choices).to_have_value("river\nvolcano")
    expect(question).to_have_value("Where does an otter nap?")


def test_a_step_is_added_once_edited_deleted_and_restored(page, url):
    page.goto(f"{url}/question?q=sample-01")
    page.get_by_text("Export, or add to a tour").click()
    page.get_by_label("Title of the step").fill("Frist")
    click_again(page, "Add this view")
    page.goto(f"{url}/tour?tour=gone&step=1")
    expect(page.get_by_role("alert")).to_contain_text("no tour named “gone”")
    click(page, "Edit")
    page.get_by_label("Title of the step").fill("First")
    click_again(page, "Save")
    click_again(page, "Delete")
    assert not tours.tour_names()
    click_again(page, "Restore")
    assert [step.title for step in tours.tour_steps("My tour").values()] == ["First"]
    page.goto(f"{url}/tour?step={'9' * 5000}")
    expect(page.locator(".hs-slide h1").first).to_have_text("Your turn")
    page.keyboard.press("PageUp")
    expect(page.locator(".hs-slide h1").first).to_have_text("Put it to the test")


def test_a_run_is_renamed_under_its_links_then_replaced_deleted_and_restored(page, url, shared_home, sample):
    shutil.copytree(
        Path(__file__).parents[1] / "stored/format-1/work", shared_home / "work", dirs_exist_ok=True
    )
    page.goto(f"{url}/data")
    click(page, "Rename kept")
    page.get_by_label("New name").fill("my run + 1")
    click_again(page, "Save")
    page.goto(f"{url}/browse?model=kept&page={'9' * 5000}")
    expect(page.get_by_text("This run covers 3 of")).to_be_visible()
    assert "model=my+run+%2B+1" in page.url
    go(page, "Data")
    click(page, "Replace my run + 1")
    new = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"id,label\nsample-01,A\nsample-02,B\n"}
    page.locator(".st-key-replacement input[type=file]").set_input_files(new)
    expect(page.get_by_role("button", name="Replace with this file")).to_be_enabled()
    click_again(page, "Replace with this file")
    assert sample.evaluate("my run + 1").predictions == {"sample-01": "A", "sample-02": "B"}
    click_again(page, "Delete my run + 1")
    assert [entry.title for entry in trash.entries()] == ["my run + 1"] * 2
    go(page, "Browse")
    expect(page.locator(".hs-row").nth(9)).to_be_visible()
    go(page, "Data")
    click(page, "Restore")
    expect(page.get_by_role("button", name="Rename my run + 1")).to_be_visible()


def test_pages_go_on_without_a_damaged_notebook_and_data_repairs_it(page, url):
    notebook_file().parent.mkdir(exist_ok=True)
    notebook_file().write_text("not a database" * 20)
    for name, content in (
        ("browse", ".hs-row"),
        ("question", ".hs-graph"),
        ("slices", ".st-key-found"),
        ("tour", ".hs-item"),
    ):
        page.goto(f"{url}/{name}")
        expect(page.get_by_role("alert")).to_contain_text("“Repair the notebook” on the Data page")
        expect(page.locator(content).first).to_be_visible()
    go(page, "Data")
    click_again(page, "Repair the notebook")
    expect(page.get_by_text("The damaged file is kept as")).to_be_visible()
    assert saved_slices() == {} and len(list(notebook_file().parent.glob("notebook-damaged-*"))) == 1
