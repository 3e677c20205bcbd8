import json
from pathlib import Path

import pytest

from hopscope.core import Choice, InputError, Question
from hopscope.core.analysis.free_text import FREE_TEXT_READERS
from hopscope.core.analysis.predictions import read_predictions
from hopscope.core.data.answers import read_column

LOGS = Path(__file__).parent / "logs"
"""As lm-evaluation-harness 0.4.13 and Inspect 0.3.299 wrote them, for SmolLM2-135M on sample questions."""


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.fixture
def read(tmp_path, sample):
    def run(text, **fields):
        (tmp_path / "predictions").write_bytes(text.encode())
        return read_predictions(tmp_path / "predictions", sample.dev, fields)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "sample-01,E\nsample-02,A\n",
        "E,sample-01\nA,sample-02\n",
        "\ufeffMy results\r\n\r\nSAMPLE-01; e\r\n;\r\nsample-02;(a)\r\n",
        "Question ID\tGold\tPrediction\nsample-01\tE\triver\nsample-02\tC\tvolcano\n",
        "id,A,B,C,D,E\nsample-01,0,0,0,0.1,0.9\nsample-02,0.6,0.1,0.1,0.1,0.1\n",
        lines({"id": "sample-01", "label": "B", "pred": 4}, {"id": "sample-02", "label": "B", "pred": 0}),
        '{"sample-01": "E", "sample-02": "volcano"}',
        '{"sample-01": [-Infinity, 0, 0, 0, 3], "sample-02": [3, 0, 0, 0, 0]}',
        '{"id": {"0": "sample-01", "1": "sample-02"}, "pred": {"0": "E", "1": "A"}}',
        '{"model": "m", "results": [{"id": "sample-01", "pred": "E"}, {"id": "sample-02", "pred": "A"}]}',
        "id,label,predictions\nsample-01,E,E\nsample-02,C,A\n",
        "id,answer,response,correct\nsample-01,E,The answer is (E).,1\nsample-02,C,A) volcano,0\n",
        "id,label,gpt\nsample-01,4,E\nsample-02,2,A\n",
        "id,answer,gpt_prediction\nsample-01,B,E\nsample-02,C,A\n",
        "item,letter\nsample-01,E\nsample-02,A\n",
        'id,output\nsample-01,"Hm, so,\nAnswer: E"\nsample-02,A\n',
        "".join(
            f"{'*' * 60}\nid: {key}\nquestion: Where?\nanswer: {gold}\nprediction: {said}\n[A. sea]   otter\n"
            for key, gold, said in [("sample-01", "river", "river"), ("sample-02", "hallway", "volcano")]
        ),
        lines({"qid": "sample-01", "answer": 5}, {"qid": "sample-02", "answer": 1}),
        lines(
            {"id": "sample-01", "label": 1, "logits": [0, 0, 0, 0, 3]},
            {"id": "sample-02", "scores": {"E": 0, "D": 0, "C": 0, "B": 0, "A": 2}},
        ),
    ],
)
def test_common_forms_give_the_same_predictions(read, text):
    imported = read(text)
    assert imported.run.predictions == {"sample-01": "E", "sample-02": "A"}
    assert imported.notices == ["The file covers 2 of the 72 questions."]


def test_unknown_repeated_and_empty_rows_are_named(read):
    imported = read("nope,B\nsample-01,E\nsample-01,E\nsample-02,\n")
    assert (imported.unknown, imported.repeated, imported.unanswered) == (
        ["nope"],
        ["sample-01"],
        ["sample-02"],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nope,A\n", "no id of these questions"),
        ("", "is empty"),
        ("sample-01,A\nsample-01,B\n", "line 2: the id sample-01 is repeated"),
        ("id,question_concept,answer\nsample-01,otter,E\nsample-02,umbrella,C\n", "'answer' is the gold"),
        ("id,label,pred_correct\nsample-01,E,1\nsample-02,C,0\n", "'label' is the gold"),
        (lines({"id": "sample-01", "preds": [0.1, 0, 0, 0, 0.9]}), "holds lists"),
        ("id,first,second\nsample-01,A,B\n", "'first', 'second' could be the prediction"),
        ("id,pred,prediction\nsample-01,A,B\n", "'pred', 'prediction' could be the prediction"),
        ("sample-01,2\n", "from 0 or 1"),
        (lines({"id": "sample-01", "answerKey": "E"}), "no prediction"),
        (lines({"id": "sample-01", "scores": [1, 2]}), "5 finite numbers"),
    ],
)
def test_a_bad_file_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_user_or_its_name_can_say_that_a_perfect_field_is_the_prediction(read):
    assert read("id,answer\nsample-01,E\n", prediction="Answer").fields == {
        "id": "id",
        "prediction": "answer",
    }
    assert read("id,pred\nsample-01,E\n").run.accuracy.value == read("sample-01,E\n").run.accuracy.value == 1
    assert read("sample-01,2\n", values="from-1").run.predictions == {"sample-01": "B"}


def test_a_file_with_another_gold_says_so(read):
    assert "'gold' is not these questions’ gold" in read("id,gold,pred\nsample-01,B,B\n").notices[0]


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("The answer is (B).", "B"),
        ("B, I think.", "B"),
        ("**Answer:** b", "B"),
        ("The\xa0answer\xa0is \uff22", "B"),
        ("A zoo has walls. So the correct answer is E because trout live there.", "E"),
        ("<think>The answer is A? No.</think>\nE. river", "E"),
        (r"Thus $\boxed{\text{D}}$", "D"),
        ("The answer is a river.", "E"),
        ("Answer: A river", "E"),
        ("The answer is A because it is wet.", "A"),
        ("First I thought the answer is A. Final answer: C", "C"),
        ("A is wrong. E is correct.", "E"),
        ("I would go for (C), on balance.", "C"),
        ("A wild otter lives outdoors.", None),
        ("The answer is A or B.", None),
        ("The answer is not (A).", None),
        ("A. sea\nB. zoo\nC. post office", None),
        ("E.g. near water", None),
        ("The answer is G.", None),
        ("<think>Perhaps the answer is B", None),
        ("[invalid]", None),
    ],
)
def test_a_reply_counts_only_where_it_states_one_choice(sample, reply, label):
    (named,) = read_column([(reply, sample.dev[0].choices)], readers=FREE_TEXT_READERS)
    assert named == ([label] if label else [])


@pytest.mark.parametrize(
    ("log", "fields", "said"),
    [
        ("lm-eval-letters.jsonl", {}, "AAAA"),
        ("lm-eval-texts.jsonl", {}, "EDAA"),
        ("lm-eval-generated.jsonl", {"part": "strict-match"}, [None] * 4),
        ("lm-eval-generated.jsonl", {"part": "flexible-extract"}, "AAAA"),
        ("inspect.json.gz", {}, "CCCC"),
        ("inspect-shuffled.eval", {}, "EBEC"),
    ],
)
def test_the_logs_of_evaluation_tools(sample, log, fields, said):
    imported = read_predictions(LOGS / log, sample.dev, fields)
    assert list(imported.run.predictions.values()) == list(said) and not imported.reading.notices


def test_a_log_with_no_ids_is_matched_by_wording_and_its_filters_are_not_mixed(read):
    records = [json.loads(line) for line in (LOGS / "lm-eval-texts.jsonl").read_text().splitlines()]
    for record in records:
        del record["doc"]["id"]
    outcomes = read(lines(*records[::-1])).run.outcomes
    assert [float(o.is_right) for o in outcomes] == [record["acc"] for record in records]
    assert all(sum(o.probabilities) == pytest.approx(1) for o in outcomes)
    with pytest.raises(InputError, match="'strict-match', 'flexible-extract'"):
        read((LOGS / "lm-eval-generated.jsonl").read_text())


def test_digit_labels_and_twin_choices(tmp_path):
    digits = tuple(map(Choice, "123", ["x", "y", "x"]))
    questions = [Question("a", "Why?", digits, "3"), Question("b", "How?", digits, "1")]
    for text in ("a,2\nb,0", "a,C\nb,A", "a,3\nb,1", "a,x\nb,x"):
        (tmp_path / "p.csv").write_text(text)
        assert read_predictions(tmp_path / "p.csv", questions).run.predictions == {"a": "3", "b": "1"}


def test_unanswered_counts_as_wrong_in_every_command(hopscope, tmp_path):
    (tmp_path / "p.csv").write_text("id,said\nsample-01,E\nsample-02,\nsample-03,[invalid]\n")
    found = hopscope("import", tmp_path / "p.csv", "--name", "t", "--field", "prediction=said", "--json")
    assert (found["correct"], found["scored"], found["unanswered"]) == (1, 3, ["sample-02", "sample-03"])
    assert found["fields"] == {"id": "id", "prediction": "said"}
    errors = hopscope("errors", "--model", "t", "--json")["errors"]
    assert [(error["prediction"], error["causes"]) for error in errors] == [(None, ["unanswered"])] * 2


def test_imported_scores_serve_as_the_text_term(sample, tmp_path):
    flan = sample.evaluate("mhgrn", "flan-t5-base")
    (tmp_path / "p.jsonl").write_text(
        lines(*({"id": o.question.id, "logprobs": o.text_scores} for o in flan.outcomes))
    )
    sample.import_predictions(tmp_path / "p.jsonl", "mine")
    assert sample.evaluate("mhgrn", "mine").predictions == flan.predictions
    assert sample.analyse("mine").landing.chance > 0


def test_an_import_never_replaces_another_unasked(sample, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("sample-01,E")
    sample.import_predictions(path, "mine")
    path.write_text("sample-01,A")
    with pytest.raises(InputError, match="exists"):
        sample.import_predictions(path, "mine")
    assert sample.evaluate("mine").predictions == {"sample-01": "E"}


def test_path_scores_become_original_triples_in_the_graph(sample, tmp_path):
    steps = ["/c/en/otter/n", "/r/PartOf*", "/c/en/fur/n"]
    paths = [{"pair_score": "0.5", "paths": [{"concept_relation_path": steps, "path_score": "0.4"}]}]
    record = {
        "id": "sample-01",
        "chosenAnswer": "D",
        "question": {"choices": [{"label": "D", "explanation": paths}]},
    }
    (tmp_path / "p.jsonl").write_text(lines(record))
    sample.import_predictions(tmp_path / "p.jsonl", "paths")
    (edge,) = sample.explain("sample-01", "paths").choice("D").edges
    assert (edge.triple, edge.attention, edge.effect) == (("otter", "HasA", "fur"), 0.2, None)
