"""The page agrees with its URL, whatever the order of edits, Undo, Back and reload."""

import csv
import json
import random
from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from builders import ask
from driving import click, edge, select_edge, settle
from playwright.sync_api import expect

from hopscope.core import Edits
from hopscope.core.analysis.notebook import add_note
from hopscope.core.analysis.runs import Outcome, Run, save_run, text_alone
from hopscope.core.data.uploads import save_upload
from hopscope.core.explain.verdict import percent

QUESTION = "question?q=sample-01&model=mhgrn&text=none&tab=what-if"
MOVES = ["cut", "take back", "undo", "reset", "back", "back", "forward", "reload"]


def parameters(address):
    return dict(parse_qsl(urlsplit(address).query))


def cuts_in(address):
    return tuple(map(tuple, json.loads(parameters(address).get("edits", "{}")).get("remove", [])))


def acts(page, name):
    return page.locator(f"[data-act^='[\"{name}\"']:not([disabled])")


def press(page, name, draw):
    """One of the buttons with this action, though it lie on a closed card. Returns what it names."""
    chosen = acts(page, name).nth(draw.randrange(acts(page, name).count()))
    named = json.loads(chosen.get_attribute("data-act"))[-1]
    chosen.evaluate("button => button.click()")
    return tuple(named) if isinstance(named, list) else None


@pytest.mark.parametrize("start", [QUESTION, "read?tab=what-if", "complete", "rules", "prove"])
def test_edits_undo_back_and_reload_agree_in_any_order(page, url, sample, start):
    draw = random.Random(start)
    moves = [*MOVES, *MOVES, "cut", "cut"] if start == QUESTION else ["undo", "back", "reload", "reset"]
    # The browser's history: in each entry, the cuts after each step that Undo can return to.
    entries, place, drawn = [[()]], 0, {}
    page.goto(f"{url}/{start}")
    settle(page)
    for move in ["cut", *draw.sample(moves, len(moves))]:
        steps = entries[place]
        cuts, after = steps[-1], None
        if move == "cut" and acts(page, "cut").count():
            after = [*steps, (*cuts, press(page, "cut", draw))]
        elif move == "take back" and acts(page, "revert").count():
            gone = press(page, "revert", draw)
            after = [*steps, tuple(cut for cut in cuts if cut != gone)]
        elif move == "undo" and len(steps) > 1:
            press(page, "undo", draw)
            after = steps[:-1]
        elif move == "reset" and cuts:
            press(page, "reset", draw)
            after = [*steps, ()]
        elif move == "back" and place:
            page.go_back()
            place -= 1
        elif move == "forward" and place + 1 < len(entries):
            page.go_forward()
            place += 1
        elif move == "reload":
            page.reload()
        else:
            continue
        if after:
            entries, place = [*entries[: place + 1], after], place + 1
        cuts = entries[place][-1]
        page.wait_for_url(lambda address, cuts=cuts: cuts_in(address) == cuts)
        settle(page)
        expect(acts(page, "undo")).to_have_count(int(len(entries[place]) > 1))
        expect(acts(page, "revert")).to_have_count(0 if start == "prove" else len(cuts))
        picture = page.locator(".hs-graph").all_text_contents()
        assert drawn.setdefault(cuts, picture) == picture, move
        if start == QUESTION:
            wanted = sample.explain("sample-01", "mhgrn", "none", Edits(remove=cuts)).choices
            shown = page.locator(".hs-choice .hs-line b:last-child")
            expect(shown).to_have_text([percent(choice.probability) for choice in wanted])
    assert len(drawn) > 1


def test_a_link_without_a_history_is_undone_and_a_known_triple_is_cut(page, url):
    link = "otter,AtLocation,river"
    page.goto(f"{url}/{QUESTION}&edits={quote(Edits(add=[link], amr='(o / otter)').to_json())}")
    expect(page.get_by_text("which this model does not read")).to_be_visible()
    select_edge(page, link).get_by_role("button", name="Cut this edge").click()
    expect(edge(page, link)).to_contain_class("cut")
    for left in (2, 1, 0):
        acts(page, "undo").evaluate("button => button.click()")
        expect(acts(page, "revert")).to_have_count(left)
    expect(acts(page, "undo")).to_have_count(0)


def test_a_weight_is_named_wherever_it_counts(page, url, sample):
    page.goto(f"{url}/question?q=sample-01&weight=2")
    click(page, "Next ›")
    page.wait_for_url("**q=sample-02**")
    expect(page.get_by_role("button", name="Graph weight 2")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    run = sample.evaluate(weight=2)
    assert run.name == "ACP + Flan-T5 large, graph weight 2"
    expect(page.locator(".hs-tile").first).to_contain_text(f"{run.accuracy.value:.1%}of 72 right: {run.name}")
    expect(page.locator(".st-key-accuracy .ytick", has_text=run.name)).to_have_count(1)


def test_a_mark_opens_its_own_answers_and_back_leaves_them(page, url, sample):
    def open_bar(name):
        settle(page)
        ticks = page.locator(".st-key-accuracy .ytick")
        expect(ticks.get_by_text(name, exact=True)).to_be_visible()  # Plotly draws late.
        place = ticks.all_text_contents().index(name)
        page.locator(".st-key-accuracy .bars .point").nth(place).click(force=True)

    def wrong(run):
        return list(run.marks.values()).count(False)

    run = sample.evaluate()
    page.goto(f"{url}/overview")
    for other in (sample.evaluate("mhgrn", "none", control="no-edges"), text_alone(run)):
        open_bar(other.name)
        expect(page.get_by_text(f"{other.name} gets none")).to_be_visible()
        expect(page.get_by_text(f"{wrong(other)} questions", exact=True)).to_be_visible()
        page.go_back()
        expect(page.locator(".hs-tile").first).to_contain_text(run.name)
    page.locator(".hs-tile").first.click()
    expect(page.get_by_text(f"{len(run.marks) - wrong(run)} questions", exact=True)).to_be_visible()


def test_the_menu_and_the_buttons_lead_out_of_an_error(page, url):
    for leave in (page.get_by_role("link", name="Browse"), page.get_by_role("button", name="Back to the")):
        page.goto(f"{url}/overview?set=gone")
        expect(page.get_by_role("alert")).to_contain_text("gone")
        leave.click()
        expect(page.locator(".hs-row").first).to_be_visible()
    page.goto(f"{url}/prove?edits=broken")
    click(page, "Drop the edits")
    expect(page.locator(".hs-graph")).to_be_visible()


def test_the_errors_of_an_import_are_paged_noted_and_walked(page, url, sample):
    questions = sample.dev
    picks = [next(label for label in q.labels if label != q.answer) for q in questions[::-1][:50]]
    errors = questions[-50:]
    save_run(Run("labels", list(map(Outcome, errors, picks[::-1]))), "labels")
    add_note(errors[0], "odd", ["checked"])
    add_note(errors[1], "no tag")
    page.goto(f"{url}/errors?model=labels&q={errors[3].id}")
    expect(page.get_by_text("not evidence from the model")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert rows[0]["tags"] == "checked"
    click(page, "Next page")
    expect(page.locator("h2")).to_have_text(errors[40].text)
    click(page, "Open the question")
    page.wait_for_url("**/question?**")
    page.reload()
    expect(page.get_by_text("41 of 50")).to_be_visible()
    page.goto(f"{url}/browse?note=yes&page={'9' * 5000}")
    expect(page.locator(".hs-row")).to_have_count(2)


def test_an_upload_runs_only_the_chosen_model(page, url, sample, hub_models):
    questions = [replace(ask("Where is an otter?", "river", f"bank {n}"), id=f"q{n}") for n in range(101)]
    save_upload("answered", [replace(question, answer="A") for question in questions])
    page.goto(f"{url}/overview?set=answered&model=relation-count&text=none")
    expect(page.get_by_role("button", name="Run the other systems")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("button", name="Run it and compare")).to_be_visible()
    assert not sample.system("mhgrn").reasoner.has_scored(questions[:1])

    save_upload("open", [replace(question, answer=None) for question in sample.dev[:9]])
    page.goto(f"{url}/compare?set=open&text=none")
    expect(page.get_by_text("neither run can be called better")).to_be_visible()
    expect(page.locator(".hs-graph")).to_have_count(2)
