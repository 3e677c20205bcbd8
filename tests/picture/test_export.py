import re
import threading
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from builders import HOSTILE

from hopscope.core import Edits, Explanation, HopscopeError, InputError
from hopscope.core.cli.arguments import build_parser
from hopscope.core.cli.serve import is_read_only
from hopscope.core.export.files import export_explanation, export_scene
from hopscope.core.export.sheet import svg_for_pdf
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.language.masking import revealed
from hopscope.core.picture.layout_svg import Drawing
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.tours import stored as tours
from hopscope.core.tours.steps import Step, slide, step_scene
from hopscope.core.tours.story import guided_tour
from hopscope.dashboard.state import hosting


@pytest.mark.parametrize(
    ("kind", "start"), [("html", b"<!doctype"), ("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_the_command_writes_each_format(hopscope, tmp_path, kind, start):
    hopscope("export", "sample-01", "--model", "mhgrn", "--output", tmp_path / f"out.{kind}")
    content = (tmp_path / f"out.{kind}").read_bytes()
    assert content.startswith(start) and len(content) > 5000


def test_json_loads_again_and_draws_without_the_model(hopscope, sample, tmp_path):
    hopscope("export", "sample-01", "--output", tmp_path / "out.json")
    loaded = Explanation.from_json((tmp_path / "out.json").read_bytes())
    assert loaded == sample.explain("sample-01") and "otter" in loaded._repr_html_()
    assert b"on the model-written sample" in export_explanation(loaded, "svg")
    assert "end it in" in hopscope("export", "sample-01", "--output", tmp_path / "out.docx", fails=True)


def test_svg_is_the_screens_drawing_with_labels_as_text(sample):
    explanation = sample.explain("sample-01")
    explanation = replace(explanation, question=replace(explanation.question, text=HOSTILE + "\x07"))
    svg = export_explanation(explanation, "svg").decode()
    assert Drawing(Scene(explanation, View())).body() in svg
    root = ElementTree.fromstring(svg)
    assert (
        "otter" in [text.text for text in root.findall(".//{*}text")]
        and HOSTILE in root.find("{*}title").text
    )


def words(content):
    """What a reader sees: no tags, styles, scripts or tooltips."""
    text = re.sub(r"<(style|script|title)>.*?</\1>|</?mark>", "", str(content), flags=re.S)
    return " ".join(re.sub(r"<[^>]*>", " ", text).split())


@pytest.mark.parametrize("kind", ["html", "svg"])
def test_an_export_has_all_that_the_page_shows(sample, kind):
    question, cut = sample.question("sample-01"), ("otter", "AtLocation", "river")
    whole, edited = (sample.explain(question, "mhgrn", "none", e) for e in (Edits(), Edits([cut])))
    lit = edited.choice("E").paths[-1].edges
    step = Step("", "", question, "mhgrn", "none", None, Edits([cut]), View(lit=lit), suggests=True)
    scene = step_scene(sample, step)
    content = export_scene(scene, kind, {}).decode()
    lost = 100 * (whole.choice("E").probability - edited.choice("E").probability)
    for said in (question.text, "Cut otter AtLocation river", f"−{lost:.1f}", "model-written sample"):
        assert said in words(content)
    body = Drawing(scene).body()
    assert body in content and body in slide(sample, step)
    edges = {
        g.get("data-key"): g for g in ElementTree.fromstring(f"<g>{body}</g>").iterfind(".//g[@data-key]")
    }
    links = {key: g for key, g in edges.items() if "hs-edge" in g.get("class")}
    assert {key for key, g in links.items() if g.get("opacity") is None} == {",".join(t) for t in lit}
    assert any("suggested" in g.get("class") for g in links.values())


@pytest.mark.parametrize("kind", ["html", "svg"])
@pytest.mark.parametrize(
    ("name", "said"),
    [("grown", "What COMET writes about “otter”"), ("rules", "Answers and their scores: 1. n2")],
)
def test_an_export_invents_no_verdict_and_no_choices(name, said, kind):
    stored = Path(__file__).parents[1] / f"stored/format-1/explanation-{name}.json"
    explanation = Explanation.from_json(stored.read_bytes())
    shown = words(export_explanation(explanation, kind).decode())
    assert said in shown and f"{explanation.model} answers" not in shown
    assert explanation.choices[-1].text not in shown


def test_a_pdf_names_the_emoji_that_it_cannot_hold(sample):
    explanation = sample.explain("sample-01")
    question = replace(explanation.question, text="Where does an 🦦 eat ❤️?")
    scene = Scene(replace(explanation, question=question), View())
    assert "Where does an □ eat □?" in words(svg_for_pdf(scene))
    assert "□ stands for an emoji: otter, heavy black heart." in words(svg_for_pdf(scene))
    assert export_scene(scene, "pdf", {}).startswith(b"%PDF")


@pytest.mark.parametrize("kind", ["html", "svg", "json"])
def test_offensive_concepts_are_masked_unless_revealed_but_still_read(sample, hub_models, kind):
    explanation = sample.explain("sample-01", "mhgrn", "none", Edits(add=["bullshit_talk,AtLocation,river"]))
    assert any(edge.head == "bullshit_talk" and edge.attention for edge in explanation.choice("E").edges)
    assert b"ullshit" not in export_explanation(explanation, kind)
    token = revealed.set(True)
    assert b"bullshit" in export_explanation(explanation, kind)
    revealed.reset(token)


def test_the_guided_tours_cases_are_what_its_captions_say(sample):
    steps = {step.title: step for step in guided_tour(sample, sample.dev, "flan-t5-base")}

    def answer(title, **options):
        step = steps[title]
        return sample.explain(step.question, step.model, step.text_model, **options).prediction

    helped, fooled, tested = (
        steps[title] for title in ("Where the graph helps", "Where it is fooled", "Put it to the test")
    )
    assert answer(helped.title) == helped.question.answer != answer(helped.title, weight=0)
    alone = sample.explain(fooled.question, fooled.model, "none").prediction
    assert fooled.question.answer != answer(fooled.title) == alone == fooled.view.only[1]
    assert fooled.text_model == "none" or answer(fooled.title, weight=0) == fooled.question.answer
    weighed = steps["Weigh the facts"]
    top = step_scene(sample, weighed).choice.edges[0]
    assert f"heaviest link is that {fact_sentence(top.triple)} ({top.attention:.0%})" in weighed.caption
    assert answer(tested.title) != answer(tested.title, edits=Edits(remove=[tested.live_cut]))


def test_a_tour_file_loads_again_and_replaces_nothing(sample, tmp_path):
    steps = guided_tour(sample, sample.dev, "flan-t5-base")
    (tmp_path / "tour.json").write_bytes(tours.tour_json("mine", steps))
    tours.add_steps("mine", tours.read_tour(tmp_path / "tour.json").steps, must_be_new=True)
    with pytest.raises(InputError, match="exists"):
        tours.add_steps("mine", steps[1:], must_be_new=True)
    assert list(tours.tour_steps("mine").values()) == steps


@pytest.mark.parametrize(
    ("flags", "read_only"),
    [("", False), ("--host ::1", False), ("--host 0.0.0.0", True), ("--host 0.0.0.0 --allow-writes", False)],
)
def test_beyond_loopback_the_dashboard_is_read_only(flags, read_only):
    assert is_read_only(build_parser().parse_args(flags.split())) == read_only


def test_a_full_queue_refuses_at_once(monkeypatch):
    monkeypatch.setenv("HOPSCOPE_READ_ONLY", "1")
    monkeypatch.setattr(hosting, "_admitted", threading.Semaphore(1))
    with hosting.taking_turns(), pytest.raises(HopscopeError, match="busy"), hosting.taking_turns():
        pass
    assert hosting._admitted.acquire(blocking=False)
