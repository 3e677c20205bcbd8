import json
import shutil

import pytest
from streamlit.testing.v1 import AppTest

from hopscope.core import InputError, Workspace
from hopscope.core.data.sources import SAMPLE, choose_data
from hopscope.core.data.splits import training_split
from hopscope.core.data.uploads import save_upload
from hopscope.dashboard.components import toolbar


def as_openbookqa(line, prefix):
    """A sample question with no concept and another id."""
    record = json.loads(line)
    del record["question"]["question_concept"]
    return json.dumps(record | {"id": prefix + record["id"][-2:]}) + "\n"


@pytest.fixture
def both(tmp_path):
    folder = shutil.copytree(SAMPLE.path, tmp_path / "data")
    lines = SAMPLE.split("dev").read_text().splitlines()
    (folder / "openbookqa").mkdir()
    for name, prefix, part in (
        ("train", "t", lines[:34]),
        ("dev", "d", lines[:3]),
        ("test", "x", lines[3:4]),
    ):
        (folder / f"openbookqa/{name}.jsonl").write_text(
            "".join(as_openbookqa(line, prefix) for line in part)
        )
    return folder


def test_the_dataset_is_an_option_of_every_command(both, hopscope):
    options = "--data", both, "--text-model", "none", "--json"
    assert hopscope("evaluate", *options)["n"] == 72
    assert list(hopscope("evaluate", "--dataset", "OpenBookQA", *options)["predictions"]) == [
        "d01",
        "d02",
        "d03",
    ]
    assert "OpenBookQA’s dev set" in hopscope("explain", "sample-01", "--dataset", "openbookqa", fails=True)
    assert "no dataset 'arc'" in hopscope("evaluate", "--dataset", "arc", fails=True)


def test_a_folder_with_one_dataset_needs_no_option(both):
    shutil.rmtree(both / "commonsenseqa")
    assert len(Workspace(both).dev) == 3


def test_neither_training_nor_tuning_sees_a_reported_question(both):
    training, tuning = training_split(choose_data(both, "openbookqa"))
    assert [question.id for question in tuning] == ["t14", "t24", "t34"]
    assert sorted(question.id for question in training + tuning) == [f"t{n:02}" for n in range(5, 35)]


def test_an_upload_cannot_take_a_datasets_name(sample):
    with pytest.raises(InputError, match="a built-in name"):
        save_upload("OpenBookQA", sample.dev)


@pytest.mark.parametrize(("dataset", "is_offered"), [("commonsenseqa", True), ("openbookqa", False)])
def test_a_saved_run_is_offered_only_for_its_own_dataset(both, hopscope, monkeypatch, dataset, is_offered):
    hopscope("evaluate", "--data", both, "--model", "mhgrn", "--text-model", "none", "--save", "my-run")
    drawn = []
    monkeypatch.setattr(toolbar, "board", lambda key, *markup, **options: drawn.append(markup[-1]))
    script = f"""
from hopscope.dashboard.state import address
from hopscope.dashboard.state import session
from hopscope.dashboard.components import toolbar
address.update(set={dataset!r})
toolbar.toolbar(session.Setup.from_address())
"""
    assert not AppTest.from_string(script, default_timeout=60).run().exception
    assert ("my-run" in drawn[0], "OpenBookQA" in drawn[0]) == (is_offered, True)
