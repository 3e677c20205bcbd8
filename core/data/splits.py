"""The questions to train on and to tune on. Both come from the training file, as dev is what is reported."""

from hopscope.core.contract import Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.datasets import COMMONSENSEQA
from hopscope.core.data.questions import read_questions
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.text_files import read_text

TUNING_STEP = 10
Split = tuple[list[Question], list[Question]]


def training_split(data: DataFolder) -> Split:
    """The questions to train on, and those to tune on."""
    questions = read_questions(data.split("train"))
    if unanswered := [question.id for question in questions if question.answer is None]:
        raise InputError(f"the training question {unanswered[0]} has no answer")
    return (_in_house if data.dataset == COMMONSENSEQA else _every_tenth)(questions, data)


def dev_questions(data: DataFolder) -> list[Question]:
    """Those of every data set in the folder, since one model is measured on them all."""
    folders = [DataFolder(data.path, dataset) for dataset in data.datasets]
    return [question for folder in folders for question in read_questions(folder.split("dev"))]


def _in_house(questions: list[Question], data: DataFolder) -> Split:
    """KagNet's split, which MHGRN and later papers share."""
    listed = set(read_text(data.require("commonsenseqa/inhouse_split_qids.txt")).split())
    training = [question for question in questions if question.id in listed]
    if not training:
        raise InputError("inhouse_split_qids.txt names none of the training questions")
    return training, [question for question in questions if question.id not in listed]


def _every_tenth(questions: list[Question], data: DataFolder) -> Split:
    """OpenBookQA's training file repeats a few dev and test questions under other ids; they are left out."""
    files = [path for name in ("dev", "test") for path in data.find_split(name)]
    reported = {_wording(question) for path in files for question in read_questions(path)}
    fresh = [question for question in questions if _wording(question) not in reported]
    if not fresh:
        raise InputError("every training question is also a dev or test question")
    training = [question for place, question in enumerate(fresh, 1) if place % TUNING_STEP]
    return training, fresh[TUNING_STEP - 1 :: TUNING_STEP]


def _wording(question: Question) -> tuple[str, frozenset[str]]:
    return question.text.lower(), frozenset(choice.text.lower() for choice in question.choices)
