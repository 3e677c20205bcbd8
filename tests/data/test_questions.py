import gzip
import json

import pytest

from hopscope.core import Choice, InputError, Question
from hopscope.core.data.questions import read_questions
from hopscope.core.data.uploads import save_upload, upload_file

OTTER = Question("q1", "Where, then, is an otter?", (Choice("A", "river"), Choice("B", "café")), "A")
CHOICES = [{"label": "A", "text": "river"}, {"label": "B", "text": "café"}]
OFFICIAL = json.dumps({"answerKey": "A", "id": "q1", "question": {"stem": OTTER.text, "choices": CHOICES}})
HUGGING_FACE = {"id": "q1", "question": OTTER.text, "answerKey": "A"} | {
    "choices": {"label": ["A", "B"], "text": ["river", "café"]}
}


@pytest.mark.parametrize(
    "text",
    [
        OFFICIAL,
        f"\ufeff\r\n{OFFICIAL}\r\n\r\n",
        json.dumps(HUGGING_FACE),
        json.dumps([HUGGING_FACE], indent=2),
        'id,question,A,B,C,answer\nq1,"Where, then, is an otter?",river,café,,A\n',
        "My questions\n\nID;Question;a;b;Answer\n;;;;\nq1;Where, then, is an otter?; river ;café;a\n",
        "answer\tid\tquestion\tChoice A\tChoice B\nRiver\tq1\tWhere, then, is an otter?\triver\tcafé\n",
    ],
)
def test_every_form_reads_the_same(tmp_path, text):
    (tmp_path / "q.txt").write_bytes(text.encode())
    assert read_questions(tmp_path / "q.txt") == [OTTER]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (f"{OFFICIAL}\n{OFFICIAL[:40]}".encode(), "line 2: cut off"),
        (f"{OFFICIAL}\n{OFFICIAL}".encode(), "line 2: the id 'q1' is used twice"),
        (b"id,question,A,B,answer\n1,Why?,x,y,C\n", "line 2: 'C' is neither a label"),
        (b"id,question,A,B\n1,Why, oh why?,x,y\n", "more cells than columns"),
        (b"id,question,A,B\n1,Why?,x,\n", "2 to 8 choices, not 1"),
        (b'{"question": "Why?", "choices": [1, 2]}', "label and a text"),
        (b"id,question,A,B\n1," + b"x" * 1001 + b",a,b", "limit is 1,000"),
        ("id,question,A,B\n1,Café?,x,y".encode("cp1252"), "not UTF-8"),
        (b"just some words", "neither JSON Lines nor a table"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / "q.csv")


def test_compressed_files_are_read_and_cut_ones_refused(tmp_path):
    path = tmp_path / "q.jsonl.gz"
    path.write_bytes(gzip.compress(OFFICIAL.encode()))
    assert read_questions(path) == [OTTER]
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="cut off"):
        read_questions(path)


def test_an_upload_is_kept_and_never_replaced_by_another():
    save_upload("mine", [OTTER])
    with pytest.raises(InputError, match="choose another name"):
        save_upload("mine", [Question.ask("Why?", ["x", "y"])])
    assert read_questions(upload_file("mine")) == [OTTER]


def test_text_past_the_limit_is_refused_however_small_it_is_packed(tmp_path, monkeypatch):
    monkeypatch.setattr("hopscope.core.data.text_files.MAX_TEXT_BYTES", 100_000)
    (tmp_path / "q.jsonl.gz").write_bytes(gzip.compress(b" " * 3_000_000))
    with pytest.raises(InputError, match="which is the limit"):
        read_questions(tmp_path / "q.jsonl.gz")
