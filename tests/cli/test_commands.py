import os
import shutil
import subprocess
import sys

import penman
import pytest

from hopscope.core.cli.arguments import build_parser
from hopscope.core.cli.serve import streamlit_options
from hopscope.core.data.sources import SAMPLE, choose_data


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_an_effect_is_the_difference_that_remove_gives(hopscope, model):
    options = "explain", "sample-01", "--model", model, "--json"
    whole = hopscope(*options)
    choice = next(choice for choice in whole["choices"] if choice["label"] == whole["prediction"])
    assert {"label", "text", "probability", "text_score", "graph_score", "edges"} <= choice.keys()
    for edge in {edge["source"]: edge for edge in reversed(choice["edges"])}.values():
        cut = hopscope(*options, "--remove", f"{edge['head']},{edge['relation']},{edge['tail']}")
        after = next(other for other in cut["choices"] if other["label"] == choice["label"])
        assert edge["effect"] == pytest.approx(choice["probability"] - after["probability"], abs=1e-4)


def test_evaluate_and_errors_agree(hopscope):
    run, errors = hopscope("evaluate", "--json"), hopscope("errors", "--json")["errors"]
    assert run["n"] == len(run["predictions"]) == 72 and run["sample"]
    assert run["interval"][0] < run["accuracy"] == 1 - len(errors) / 72 < run["interval"][1]
    assert any("hard-distractor" in error["causes"] for error in errors)
    assert all(run["predictions"][error["id"]] == error["prediction"] != error["answer"] for error in errors)


def test_a_file_without_answers_is_predicted_but_not_scored(hopscope, tmp_path, hub_models):
    (tmp_path / "q.csv").write_text("id,question,A,B\nx,Where does an otter swim?,volcano,river\n")
    run = hopscope("evaluate", "--questions", tmp_path / "q.csv", "--text-model", "none", "--json")
    assert (run["predictions"], run["accuracy"]) == ({"x": "B"}, None)


def test_parse_prints_one_graph_a_line(hopscope, tmp_path, sample):
    (tmp_path / "q.txt").write_text(f"{sample.dev[0].text}\n\n{sample.dev[1].text}\n")
    graphs = hopscope("parse", tmp_path / "q.txt").strip().split("\n\n")
    assert [len(penman.decode(graph).instances()) > 3 for graph in graphs] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("explain nope", "no question with the id 'nope'"),
        ("explain", "give a question's id"),
        ("explain --question Why? --choice one", "2 to 8 choices"),
        ("explain sample-01 --model gpt", "no model 'gpt'"),
        ("explain sample-01 --text-model gpt", "no text model 'gpt'"),
        ("explain sample-01 --remove otter", "not a triple"),
        ("explain sample-01 --remove river,AtLocation,otter", "did you mean otter,AtLocation,river"),
        ("explain sample-01 --add otter,Likes,fish", "not a ConceptNet relation"),
        ("evaluate --control none", "invalid choice"),
        ("evaluate --questions missing.jsonl", "missing.jsonl does not exist"),
        ("parse missing.txt", "missing.txt does not exist"),
        ("import missing.csv --name ../up", "cannot be a name"),
        ("train acp --set depth=2", "no setting 'depth'"),
        ("train acp", "the sample has no commonsenseqa/train"),
        ("prepare --data missing", "does not exist"),
        ("--data missing", "does not exist"),
    ],
)
def test_bad_input_gets_one_line(hopscope, arguments, cause):
    assert cause in hopscope(*arguments.split(), fails=True)


def test_a_folder_is_only_read_and_is_remembered_only_if_sound(hopscope, tmp_path):
    folder = shutil.copytree(SAMPLE.path, tmp_path / "data")
    dump, files = folder / "conceptnet/assertions.csv", sorted(folder.rglob("*"))
    whole = dump.read_bytes()
    dump.write_bytes(whole[:-30])
    assert "cut off" in hopscope("prepare", "--data", folder, fails=True)
    assert choose_data() == SAMPLE
    dump.write_bytes(whole)
    hopscope("prepare", "--data", folder)
    assert (choose_data().path, sorted(folder.rglob("*"))) == (folder, files)


def test_the_sample_needs_no_hub_model(tmp_path):
    environment = os.environ | {
        "HF_HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
        "HOPSCOPE_HOME": str(tmp_path),
    }
    script = """
from hopscope.core import Workspace
lab = Workspace()
for model in ("acp", "mhgrn"):
    lab.analyse(model, "flan-t5-base").cause_summaries
    print(lab.evaluate(model, control="shuffled").name)
"""
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.count("Flan-T5 large") == 2, done.stderr


def test_the_dashboard_keeps_to_itself_by_default():
    options = streamlit_options(build_parser().parse_args([]))
    assert (options["server.address"], options["browser.gatherUsageStats"]) == ("127.0.0.1", False)
