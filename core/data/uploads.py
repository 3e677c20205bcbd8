"""Question files that the user has uploaded, kept in CommonsenseQA's official form."""

import json
from collections.abc import Sequence
from pathlib import Path

from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.datasets import DATASETS
from hopscope.core.runtime.files import checked_name, replacing, work_folder


def upload_file(name: str) -> Path:
    return work_folder() / "questions" / f"{checked_name(name)}.jsonl"


def upload_names() -> list[str]:
    return sorted(path.stem for path in upload_file("any").parent.glob("*.jsonl"))


def save_upload(name: str, questions: Sequence[Question]) -> None:
    if name.lower() in DATASETS:
        raise InputError(f"{name!r} is a dataset's name; choose another for your questions")
    content = "".join(json.dumps(_official(question)) + "\n" for question in questions).encode()
    if upload_file(name).exists() and upload_file(name).read_bytes() != content:
        raise InputError(f"other questions are saved as {name!r}; choose another name")
    with replacing(upload_file(name)) as draft:
        draft.write_bytes(content)


def _official(question: Question) -> dict[str, object]:
    body = {
        "question_concept": question.concept,
        "choices": list(map(vars, question.choices)),
        "stem": question.text,
    }
    return {"answerKey": question.answer, "id": question.id, "question": body}
