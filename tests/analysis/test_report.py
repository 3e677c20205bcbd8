import csv
import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from builders import ask
from scipy.stats import binomtest

from hopscope.core import InputError
from hopscope.core.analysis import notebook
from hopscope.core.analysis.comparison import calibration, calibration_error, compare
from hopscope.core.analysis.report import Report
from hopscope.core.analysis.runs import Outcome, Run
from hopscope.core.analysis.slices import scan_slices, select
from hopscope.core.data.tables import to_csv


def run_of(marks, text=lambda n: "Where is it?"):
    questions = [replace(ask(text(n), "x", "y", answer="A"), id=str(n)) for n in range(len(marks))]
    return Run(
        "r",
        [
            Outcome(q, "A" if m else "B", [0.8, 0.2] if m else [0.2, 0.8])
            for q, m in zip(questions, marks, strict=True)
        ],
    )


def test_comparison_counts_and_tests_the_shared_questions():
    paired = compare(run_of([1] * 12 + [0] * 3 + [1]), run_of([1] * 2 + [0] * 10 + [1, 1, 0]))
    assert [len(ids) for ids in vars(paired).values()] == [2, 10, 2, 1]
    assert paired.p_value == pytest.approx(binomtest(2, 12).pvalue)
    assert paired.gain.value == pytest.approx(8 / 15)


def test_calibration_error_is_the_gap_to_accuracy():
    assert calibration_error(calibration(run_of([1, 0] * 5))) == pytest.approx(0.3)


def test_a_planted_weak_slice_is_found_and_small_ones_are_not_tested(sample):
    def text(n):
        return "Why is it not?" if n < 5 else "Where is it not?" if n < 60 else "Where is it?"

    report = Report(run_of([n >= 60 or n % 3 == 0 for n in range(200)], text), sample.tools.store(), None)
    found = scan_slices(report)
    assert (found[0].filters, found[0].size, found[0].q_value < 0.001) == ({"negation": "yes"}, 60, True)
    assert {"question word": "why"} not in [weak.filters for weak in found]
    assert len(select(report, {"negation": "yes", "result": "wrong", "search": "WHERE"})) == 37


def test_notes_survive_two_viewers_and_a_cleared_cache(sample, empty_home):
    question = sample.dev[0]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda n: notebook.add_note(question, f"note {n}'; DROP TABLE notes", [" Hard "]), range(20)
            )
        )
    shutil.rmtree(empty_home / "cache", ignore_errors=True)
    notes = notebook.notes_on({question.id: question})
    assert len({note.text for note in notes}) == 20
    assert notebook.tags_by_question(notes) == {question.id: {"hard"}}
    assert not notebook.notes_on({question.id: replace(question, text="Another file's question?")})


def test_a_saved_slice_is_not_overwritten():
    notebook.save_slice("mine", {"negation": "yes"})
    with pytest.raises(InputError, match="exists"):
        notebook.save_slice("mine", {"negation": "no"})
    assert notebook.saved_slices() == {"mine": {"negation": "yes"}}


def test_csv_keeps_text_as_text():
    written = to_csv([{"=name": text} for text in ("=1+1", " @cmd", "-x", 'a,"b"\nc', -1.5)]).decode(
        "utf-8-sig"
    )
    assert [row[0] for row in csv.reader(io.StringIO(written))] == [
        "'=name",
        "'=1+1",
        "' @cmd",
        "'-x",
        'a,"b"\nc',
        "-1.5",
    ]


@pytest.mark.parametrize(("typed", "written"), [("otter’s", "otter's"), ("otter's", "otter’s")])
def test_search_takes_either_apostrophe(sample, typed, written):
    run = run_of([True, True], lambda n: f"Where is an {written if n else 'otters'} den?")
    assert select(Report(run, sample.tools.store(), None), {"search": typed})[0].outcome is run.outcomes[1]


@pytest.mark.parametrize("model", ["acp", "mhgrn"])
def test_what_the_graph_fixed_follows_the_model(sample, model):
    report, bare = sample.analyse(model, "none"), sample.evaluate(model, "none", control="no-edges").marks
    fixed = [key for key, is_right in report.run.marks.items() if is_right and not bare[key]]
    assert fixed
    assert [row.question.id for row in select(report, {"graph": "fixed"})] == fixed
