"""The role tagger and SRLGRN on real data and real hub models. Slices keep it quick."""

import os
import re
from pathlib import Path

import pytest

from hopscope.core import Workspace
from hopscope.core.roles.corpus import read_split
from hopscope.core.roles.evaluate import evaluate_tagger
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.files import ROOT
from hopscope.core.systems.srlgrn.answers import answer_all
from hopscope.core.systems.srlgrn.data import SAMPLE_FILE, id_hash, split_dev
from hopscope.core.systems.srlgrn.problems import read_problems

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def real(shared_home):
    return Workspace(Path(os.environ["HOPSCOPE_TEST_DATA"]), "cpu")


def test_the_tagger(real):
    scores = evaluate_tagger(real.tools.tagger, read_split(real.data, "test")[::8])
    assert scores["gold_predicates"].f1 > 0.76


def test_srlgrn_on_questions_that_it_never_saw(real):
    problems = split_dev(real.data)[0]
    assert not any(id_hash(problem) in real.reader().reader.trained_on for problem in problems)
    means = real.reader().evaluate(problems[:25]).means
    assert means["answer_f1"].value > 0.45 and means["support_f1"].value > 0.65


def test_the_seed_is_what_the_model_gives(real, monkeypatch):
    reader, problems = real.reader().reader, read_problems(SAMPLE_FILE)[:2]
    seeded = answer_all(reader, problems)
    monkeypatch.setattr(reader, "shelf", Shelf("srlgrn", "unseeded"))
    for old, new in zip(seeded, answer_all(reader, problems), strict=True):
        assert (old.answer, old.facts) == (new.answer, new.facts)
        assert old.steps == pytest.approx(new.steps, abs=1e-3)


@pytest.mark.parametrize("page", ["roles.md", "srlgrn.md", "comet.md", "rnnlogic.md", "prover.md"])
def test_the_python_example_prints_what_it_says(page, real, tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", example, re.MULTILINE)
