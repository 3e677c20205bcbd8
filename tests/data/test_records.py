import csv
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope.core import InputError
from hopscope.core.analysis.predictions import read_predictions
from hopscope.core.data import json_stream
from hopscope.core.data.delimited import delimited_rows
from hopscope.core.data.records import Shape, open_table

ANY = Shape(lambda keys: "id" in keys)
CELL = st.text('ab "é,;', min_size=1, max_size=6).map(lambda text: f"x{text}y")


@given(st.lists(st.lists(CELL, min_size=3, max_size=3), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("rows") / "t.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert [cells for _, cells in delimited_rows(path, separator)] == rows


@pytest.mark.parametrize("form", ["lines", "list", "wrapper"])
def test_json_longer_than_the_window_is_read_whole(tmp_path, monkeypatch, form):
    monkeypatch.setattr(json_stream, "MAX_ROW_LENGTH", 150)
    rows = [{"id": n, "text": "é" * (n % 17)} for n in range(300)]
    forms = {
        "lines": "\n".join(map(json.dumps, rows)),
        "list": json.dumps(rows, indent=1),
        "wrapper": json.dumps({"model": "m", "samples": rows, "totals": [{"right": 1}]}),
    }
    (tmp_path / "t").write_text(forms[form])
    assert [record for _, record in open_table(tmp_path / "t", ANY)] == rows


@pytest.mark.parametrize("text", ["," * 3_000_000, '{"id": "' + "x" * 5_000_000 + '"}'], ids=["csv", "json"])
def test_a_row_past_the_limit_is_refused(tmp_path, text):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match="line 1: a row has at most"):
        open_table(tmp_path / "t", ANY)


def test_unknown_rows_are_not_held(tmp_path, sample):
    def peak(count):
        (tmp_path / "p.csv").write_text("".join(f"n{n:06},A\n" for n in range(count)))
        tracemalloc.start()
        with pytest.raises(InputError, match="no id of these questions"):
            read_predictions(tmp_path / "p.csv", questions)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    questions = sample.dev
    assert peak(40_000) - peak(1000) < 10 * len("n000000,A\n") * 39_000


def test_each_field_option_reaches_its_file(hopscope, tmp_path):
    (tmp_path / "q.csv").write_text("key,prompt,A,B,truth\nq1,Why?,x,y,B\n")
    (tmp_path / "p.csv").write_text("row,said\nq1,y\n")
    (tmp_path / "g.csv").write_text("who,how,what\nx,IsA,y\n")
    fields = {
        "question": "prompt",
        "answer": "truth",
        "question-id": "key",
        "id": "row",
        "prediction": "said",
    }
    fields |= {"head": "who", "relation": "how", "tail": "what"}
    files = tmp_path / "p.csv", "--questions", tmp_path / "q.csv", "--graph", tmp_path / "g.csv"
    options = [part for role, name in fields.items() for part in ("--field", f"{role}={name}")]
    found = hopscope("import", *files, *options, "--name", "t", "--json")
    del fields["question-id"]
    assert (found["correct"], found["fields"]) == (1, fields | {"choices": "A, B"})
    assert "'colour' is not a role" in hopscope("import", *files, "--name=u", "--field=colour=x", fails=True)
