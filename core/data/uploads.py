"""Question files that the user has uploaded, kept in CommonsenseQA's official form."""

import json
from collections.abc import Sequence

from hopscope.core.contract import Question
from hopscope.core.data.cabinet import Cabinet
from hopscope.core.data.datasets import DATASETS

QUESTION_FILES = Cabinet("question set", "questions", ".jsonl", DATASETS.keys)
upload_file, upload_names = QUESTION_FILES.path, QUESTION_FILES.names


def save_upload(name: str, questions: Sequence[Question], overwrite: bool = False) -> None:
    with QUESTION_FILES.saving(name, overwrite) as draft:
        draft.write_bytes("".join(json.dumps(_official(question)) + "\n" for question in questions).encode())


def _official(question: Question) -> dict[str, object]:
    body = {
        "question_concept": question.concept,
        "choices": list(map(vars, question.choices)),
        "stem": question.text,
    }
    return {"answerKey": question.answer, "id": question.id, "question": body}
