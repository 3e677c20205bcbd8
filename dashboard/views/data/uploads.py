"""Uploads of questions, and of another model's predictions."""

from pathlib import Path

from hopscope.core.data.datasets import DATASETS
from hopscope.core.data.questions import read_questions
from hopscope.core.data.uploads import save_upload
from hopscope.core.measures.statistics import rate_text
from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, heading, notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, workspace


def _name_of(path: Path) -> str:
    return path.stem.removesuffix(".jsonl").removesuffix(".csv")[:60]


def shown_set() -> str:
    name = address.get("set")
    return DATASETS[name].title if name in DATASETS else name or "the questions now shown"


def receive_questions(path: Path, name: str) -> None:
    name = name or _name_of(path)
    save_upload(name, read_questions(path))
    address.go("browse", set=name)
    address.settle()


def receive_predictions(path: Path, name: str) -> None:
    name = name or _name_of(path)
    imported = workspace().import_predictions(path, name, list(Setup.from_address().questions.values()))
    run = imported.run
    scored = f": {sum(run.marks.values()):,} right, {rate_text(run.accuracy)}" if run.accuracy else ""
    for line in (f"Imported {len(run.outcomes):,} predictions{scored}.", *imported.notices):
        notice(line)
    board(
        "imported",
        tag("div", button("Open this run", "go", "overview", {"model": name}), class_="hs-actions"),
    )


def upload_forms() -> None:
    heading(
        "Your questions",
        "CommonsenseQA’s JSON Lines, or CSV with the columns id, question, A to H and answer. "
        "Answers are optional.",
    )
    widgets.upload_form("questions", "Upload and browse", receive_questions)
    heading(
        "Your model’s predictions",
        f"For {shown_set()}: a leaderboard CSV (id, label), or JSON Lines with a label or per-choice scores.",
    )
    widgets.upload_form("predictions", "Import", receive_predictions)
