import json

import pytest

from hopscope.core import InputError
from hopscope.core.analysis.predictions import read_predictions


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.fixture
def read(tmp_path, sample):
    def run(text):
        (tmp_path / "predictions").write_bytes(text.encode())
        return read_predictions(tmp_path / "predictions", sample.dev)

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
        ("", "no id of these questions"),
        ("sample-01,A\nsample-01,B\n", "line 2: the id sample-01 is repeated"),
        ("sample-01,Z\n", "line 1: 'Z' is neither"),
        ("sample-01,2\n", "from 0 or 1"),
        (lines({"id": "sample-01", "answerKey": "E"}), "no prediction"),
        (lines({"id": "sample-01", "scores": [1, 2]}), "5 finite numbers"),
    ],
)
def test_a_bad_file_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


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
