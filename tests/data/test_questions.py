import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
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
        json.dumps({"version": 1, "data": [HUGGING_FACE]}),
        json.dumps({"q1": {"question": OTTER.text, "options": ["(A) river", "(B) café"], "answer": 0}}),
        json.dumps({name: {"0": value} for name, value in HUGGING_FACE.items()}),
        "id,question,choices,answer,label\nq1,\"Where, then, is an otter?\",\"['river', 'café']\",A,easy\n",
        'id,question,A,B,C,answer\nq1,"Where, then, is an otter?",river,café,,A\n',
        'id,question,A,B,N,answer\nq1,"Where, then, is an otter?",river,café,12,A\n',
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
        ("id,question,A,B\n1,Café?,x,y".encode("cp1252"), "CSV UTF-8"),
        (b"just some words", "no field for the question"),
        (b'id,question,A,B\n1,"Why?,x,y\n2,How?,x,y\n3,Who said hi",x,y\n', "line 2: a quote"),
        (b"question,A,B,answer,gold\nWhy?,x,y,A,B\n", "'answer', 'gold' could be the answer"),
        (b"question,A,B,C,answer\nWhy?,x,y,z,1\n", "from 0 or 1"),
        (b"question,option 1,option 2,answer\nHow many?,2,1,1\n", "texts or their numbers"),
        (f"```json\n{OFFICIAL}\n```".encode(), "other text above its JSON"),
        (b"PAR1 and no more", "does not open as Parquet"),
        (b"PK\x03\x04 and no more", "does not open as a workbook"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "q.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / "q.csv")


def golds(tmp_path, *rows, name="q.jsonl", fields=None):
    text = "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)
    (tmp_path / name).write_text(text, "utf-8")
    return [(q.text, q.answer and q.choice(q.answer).text) for q in read_questions(tmp_path / name, fields)]


ASKED = {"question": "How many legs?"}
ENDINGS = {"ending0": "1", "ending1": "4", "ending2": "2", "ending3": "3"}


@pytest.mark.parametrize(
    "rows",
    [
        [ASKED | {"subject": "zoology", "choices": ["1", "4", "2", "3"], "answer": 1}],
        ["How many legs?,1,4,2,3,B,"],
        ["question,A,B,C,answer", "How many legs?,4,1,2,4"],
        [",q_no,q_concept,q_text,q_op1,q_op2,q_op3,q_op4,q_op5,q_ans", "0,e,leg,How many legs?,1,4,2,3,5,4"],
        [ASKED | {"options": {"A": "4", "B": "6"}, "answer": "4", "answer_idx": "A", "meta_info": "step1"}],
        [{"id": "m", "sent1": "How many legs?", "sent2": "", "label": 1} | ENDINGS],
        [
            {
                "context": "How",
                "question": "many legs?",
                "answerA": "six",
                "answerB": "4",
                "answerC": "9",
                "label": "2",
            }
        ],
        [{"goal": "How many legs?", "sol1": "6", "sol2": "4", "label": 1}],
        [
            {
                "question_stem": "How many legs?",
                "choices": {"text": ["2", "4"], "label": ["1", "2"]},
                "answerKey": "2",
            }
        ],
        ["Question;Option 1;Option 2;Option 3;Option 4;Correct option", "How many legs?;six;;4;9;3"],
    ],
)
def test_published_layouts_give_their_gold(tmp_path, rows):
    assert golds(tmp_path, *rows) == [("How many legs?", "4")]


def test_the_whole_column_decides_how_answers_are_written(tmp_path):
    vitamins = golds(tmp_path, "question,A,B,answer", "Which?,C,A,A", "Where?,sea,zoo,zoo")
    counted = golds(tmp_path, *(ASKED | {"choices": ["x", "y", "z"], "answer": n} for n in (1, 3)))
    assert [gold for _, gold in vitamins + counted] == ["A", "zoo", "x", "z"]


def test_answers_may_lie_beside_the_file_or_be_withheld(tmp_path):
    row = {"goal": "Cut paper.", "sol1": "spoon", "sol2": "scissors"}
    assert golds(tmp_path, row | {"label": -1}) == [("Cut paper.", None)]
    (tmp_path / "valid-labels.lst").write_text("1\n")
    assert golds(tmp_path, row, name="valid.jsonl") == [("Cut paper.", "scissors")]


def test_chosen_fields_settle_any_layout(tmp_path):
    fields = {"question": "Prompt", "choices": "left,middle,right", "answer": "key", "values": "from-1"}
    assert golds(tmp_path, "Prompt,left,middle,right,key", "Why?,x,y,z,2", fields=fields) == [("Why?", "y")]


def test_quotes_and_half_an_emoji_lose_no_question(tmp_path):
    rows = ["question\tA\tB", '"Break a leg?\tx\ty', '"Two\nlines"\tx\ty']
    assert [text for text, _ in golds(tmp_path, *rows)] == ['"Break a leg?', "Two lines"]
    assert golds(tmp_path, {"question": "Why \ud83d", "choices": ["x", "y"]}) == [("Why \ufffd", None)]


def test_parquet_and_workbooks_read_the_same(tmp_path):
    pq.write_table(pa.Table.from_pylist([HUGGING_FACE]), tmp_path / "q.parquet")
    book = openpyxl.Workbook()
    book.active.append(["Notes", "on this file"])
    sheet = book.create_sheet("Dev")
    for row in (["Quiz"], [], ["id", "question", "A", "B", "answer"], ["q1", OTTER.text, "river", "café", 0]):
        sheet.append(row)
    book.save(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.parquet") == read_questions(tmp_path / "q.xlsx") == [OTTER]
    book.copy_worksheet(sheet).title = "Test"
    book.save(tmp_path / "q.xlsx")
    with pytest.raises(InputError, match="'Dev', 'Test'"):
        read_questions(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.xlsx", {"part": "Test"}) == [OTTER]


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
