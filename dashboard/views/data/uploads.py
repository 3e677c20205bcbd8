"""Uploads of questions, and of another model's predictions."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from hopscope.core.analysis.public import Import, prediction_table, read_predictions, save_run, saved_runs
from hopscope.core.contract import InputError, Question
from hopscope.core.data.public import (
    PREDICTION_ROLES,
    QUESTION_ROLES,
    Fields,
    NameTaken,
    Reading,
    question_table,
    read_question_file,
    save_upload,
)
from hopscope.core.language.masking import mask
from hopscope.core.measures.statistics import rate_text
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import name_from
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, heading, notice, show
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import Setup, question_sets, workspace
from hopscope.dashboard.views.data.preview import Upload


def upload_forms() -> None:
    heading(
        "Your questions",
        "JSON Lines, JSON, CSV, TSV, Parquet or Excel, as a benchmark publishes them or with your own "
        "columns. Answers are optional.",
    )
    _questions()
    heading(
        "Your model’s predictions",
        "Answers, replies or scores by question id, or a log of lm-evaluation-harness or Inspect.",
    )
    _predictions()


def replacement_form(kind: str, name: str) -> None:
    if kind == "question set":
        _questions(name)
    elif kind == "run":
        _predictions(name)
    else:
        from hopscope.dashboard.views.rules import inputs

        inputs.replacement_form(name)


def _questions(replaces: str = "") -> None:
    kind = "new questions" if replaces else "questions"
    upload, questions = _uploader(kind, list(QUESTION_ROLES)), None
    if upload:
        attempt = upload.attempt(question_table, read_question_file)
        upload.draw()
        if questions := attempt.content:
            show(tag("p", _as_read(questions)))

    def keep(name: str, overwrite: bool) -> None:
        save_upload(name, questions or [], overwrite)
        # A saved run has no answers to new questions.
        stale = {key: "" for key in ("model", "text") if address.get(key) in saved_runs()}
        address.go("browse", set=name, **stale)
        address.settle()

    _save_controls(kind, "Upload and browse", upload, bool(questions), keep, replaces)


def _as_read(questions: list[Question]) -> str:
    first, answered = questions[0], sum(question.answer is not None for question in questions)
    choices = "; ".join(f"{c.text} (gold)" if c.label == first.answer else c.text for c in first.choices)
    return f"Questions: {len(questions):,}. With answers: {answered:,}. The first: “{first.text}” {choices}."


def _predictions(replaces: str = "") -> None:
    kind = "new predictions" if replaces else "predictions"
    sets = question_sets()
    shown = address.one_of("set", sets, workspace().data.dataset.name)
    question_set = st.selectbox(
        "For the questions",
        list(sets),
        list(sets).index(shown),
        lambda key: mask(sets[key]),
        key=f"set-{kind}",
    )
    upload, imported = _uploader(kind, list(PREDICTION_ROLES)), None
    if upload:
        questions = list(Setup("", "", None, question_set).questions.values())

        def read(path: Path, fields: Fields) -> tuple[Import, Reading]:
            found = read_predictions(path, questions, fields)
            return found, found.reading

        attempt = upload.attempt(
            lambda path, fields: prediction_table(path, questions, fields), read, questions
        )
        upload.draw()
        if imported := attempt.content:
            show(
                tag("p", _score(imported)), (tag("p", line, class_="hs-notice") for line in imported.notices)
            )

    def keep(name: str, overwrite: bool) -> None:
        if imported:
            imported.run = save_run(imported.run, name, overwrite)
            st.rerun()  # The list of what is stored has been drawn already.

    _save_controls(kind, "Import", upload, bool(imported), keep, replaces)
    # Drawn on every run, or its own click would remove it before the click was heard.
    if imported and "format" in imported.run.manifest and (name := imported.run.name) in saved_runs():
        opening = {"set": question_set, "model": name, "text": "", "weight": ""}
        done = tag("span", f"Imported as “{name}”."), button("Open this run", "go", "overview", opening)
        board(f"imported-{kind}", tag("div", done, class_="hs-item", role="status"))


def _score(imported: Import) -> str:
    run = imported.run
    scored = f" Right: {sum(run.marks.values()):,}, {rate_text(run.accuracy)}." if run.accuracy else ""
    return f"Predictions: {len(run.outcomes):,}.{scored}"


def _uploader(kind: str, roles: list[str]) -> Upload[Any] | None:
    file, key = st.file_uploader(f"File of {kind}", label_visibility="collapsed"), f"upload-{kind}"
    upload: Upload[Any] | None = st.session_state.get(key)
    if file is None:
        upload = None
    elif upload is None or upload.file_id != file.file_id:
        upload = Upload(file, roles)
    st.session_state[key] = upload
    return upload


def _save_controls(
    kind: str,
    verb: str,
    upload: Upload[Any] | None,
    is_read: bool,
    keep: Callable[[str, bool], None],
    replaces: str,
) -> None:
    if replaces:
        if st.button("Replace with this file", type="primary", disabled=not is_read) and is_read:
            with widgets.errors_in_place():
                keep(replaces, True)
        return
    default = name_from(upload.file_name).replace(" ", "-") if upload else "By default, from the file"
    with st.form(kind, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(f"Name for the {kind}", placeholder=default).strip() or default
        is_sent = st.form_submit_button(verb, disabled=bool(upload) and not is_read)
    with widgets.errors_in_place():
        if upload is None:
            if is_sent:
                raise InputError("choose a file first")
            return
        if is_sent and is_read:
            try:
                upload.taken = ""
                keep(name, False)
            except NameTaken:
                upload.taken = name
        if upload.taken:
            _offer_to_replace(kind, upload, keep)


def _offer_to_replace(kind: str, upload: Upload[Any], keep: Callable[[str, bool], None]) -> None:
    name, place = upload.taken, st.empty()
    with place.container():
        notice(
            f"The name “{name}” is taken. Choose another, or replace what has it; that can be restored here."
        )
        is_wanted = st.button("Replace it", key=f"replace-{kind}")
    if is_wanted:
        place.empty()
        upload.taken = ""
        keep(name, True)
