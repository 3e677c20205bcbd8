"""One wrong answer at a time: its paths against the gold's, its causes, and the edit that tests each."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st
from markupsafe import Markup

from hopscope.core.analysis.public import CAUSES, Cause, Row, Trial, select, tags_by_question, telling_words
from hopscope.core.contract import Explanation
from hopscope.core.data.public import read_rationales
from hopscope.core.explain.public import verdict
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.picture.markup import action, button, classes, join, tag
from hopscope.core.picture.public import Scene, figure, marked_text, path_list
from hopscope.dashboard.components import question_list, widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import visible_notes
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import Setup, senses, workspace
from hopscope.dashboard.state.view import PER_QUESTION, VIEW_HANDLERS, current_view

_rationales = lru_cache(maxsize=2)(read_rationales)


def answers_tab(setup: Setup) -> None:
    report = setup.report
    with st.container(key="split-errors"):
        side, main = st.columns([2, 5])
    with side:
        counts = {name: len(select(report, {"cause": name})) for name in CAUSES}
        options = {name: f"{CAUSES[name][0]} ({count:,})" for name, count in counts.items() if count}
        cause = widgets.select("Suspected cause", "cause", {"": f"Any ({len(report.errors):,})"} | options)
        rows = select(report, {"cause": cause}) if cause else report.errors
        wanted, ids = report.by_id.get(address.get("q")), [row.question.id for row in rows]
        row = wanted if wanted and wanted.question.id in ids else None
        if row:  # The list turns to the error that is open.
            page = ids.index(row.question.id) // widgets.PAGE_SIZE + 1
            address.update(page=str(page) if page > 1 else "")
        shown, pager = widgets.page_of(len(rows))
        row = row or rows[shown][0]
        items = tag("div", (_item(other, other is row) for other in rows[shown]), class_="hs-paths hs-scroll")
        board("errors", items, tag("div", pager, class_="hs-bar spaced"), handlers={"set": _turn_page})
        tags = tags_by_question(visible_notes(setup.questions))
        widgets.csv_button("errors", lambda: question_list.csv_rows(rows, tags))
    with main:
        if wanted and wanted.outcome.is_right:
            notice(f"This system answers {wanted.question.id} right, so another error is shown.")
        _error(setup, row, Pick(f"wrong answers: {CAUSES[cause][0]}" if cause else "wrong answers", ids))


def _turn_page(name: str, value: str) -> None:
    address.update(**dict.fromkeys((*PER_QUESTION, "q"), "") | {name: value})


def _item(row: Row, is_current: bool) -> Markup:
    return tag(
        "button",
        tag("span", row.question.text),
        tag("span", question_list.cause_chips(row)),
        type="button",
        class_=classes("hs-path", current=is_current),
        data_act=action("update", dict.fromkeys(PER_QUESTION, "") | {"q": row.question.id}),
    )


def _error(setup: Setup, row: Row, errors: Pick) -> None:
    def open_question(parameters: dict[str, str]) -> None:
        address.go("question", **parameters, q=row.question.id, pick=errors.keep())

    question, wrong = row.question, row.outcome.prediction
    explanation = setup.explain(question)
    cues = telling_words(question, row.facts.concept, wrong, workspace().tools) if wrong else []
    words = [
        f"“{question.text[cue.start : cue.end]}” "
        f"({fact_sentence(cue.link) if cue.link else 'nearer to the gold in meaning'})"
        for cue in cues
    ]
    telling = (
        f"Words that could have told them apart: {'; '.join(words)}."
        if words
        else "No other word of the question is linked to the gold alone, or is nearer to it in meaning."
    )
    trials = setup.report.trials([row])
    view = replace(
        current_view(question),
        only=tuple(filter(None, (question.answer, wrong))),
        stage="pruned" if row.fate and row.fate.gold == "pruned" else "attention",
    )
    board(
        "error",
        tag(
            "div",
            tag("h2", marked_text(question.text, ((cue.start, cue.end) for cue in cues), "cue")),
            button("Open the question", "question", {}),
            class_="hs-title",
        ),
        tag("p", verdict(explanation)[0], " ", telling if wrong else None),
        (_cause(row, cause, trials.get((question.id, cause.name))) for cause in row.causes),
        (tag("p", text, class_="hs-notice spaced") for text in explanation.notices),
        tag("div", figure(Scene(explanation, view), senses()), class_="spaced"),
        _side_by_side(explanation, row),
        _people(question.id),
        handlers={
            **VIEW_HANDLERS,
            "explore": lambda concept: open_question(
                {"tab": "inside", "map": "neighbours", "concept": concept}
            ),
            "question": open_question,
        },
        selected=address.get("select"),
    )


def _cause(row: Row, cause: Cause, trial: Trial | None) -> Markup:
    status, attempt = "Suspected", None
    if trial:
        edit = "cutting the distractor’s edge" if cause.intervention.remove else "restoring the path"
        status = f"Fixable by {edit}" if trial.fixed else f"Suspected; {edit} does not fix it"
        status += "" if trial.by_chance is None else f" (matched random edits: {trial.by_chance:.0%} do)"
        attempt = button(
            "Try it",
            "question",
            {"edits": cause.intervention.to_json(), "tab": "what-if"},
        )
    shown_status = cause.name not in ("unexplained", "unanswered") and tag(
        "span", f" {status}.", class_="hs-muted"
    )
    return tag(
        "div",
        tag("span", tag("b", f"{cause.title}. "), cause.evidence, shown_status),
        attempt,
        class_="hs-item",
    )


def _side_by_side(explanation: Explanation, row: Row) -> Markup | None:
    if explanation.stages == ("subgraph",) or not explanation.prediction:
        return None
    wrong = "Hard distractor" if explanation.prediction in row.facts.distractors else "Predicted"
    sides = {
        "Gold": explanation.choice(str(row.question.answer)),
        wrong: explanation.choice(explanation.prediction),
    }
    columns = (
        tag("div", tag("h3", f"{name}: “{choice.text}”"), path_list(explanation, choice, 3))
        for name, choice in sides.items()
    )
    return tag("div", columns, class_="hs-pair")


def _people(question_id: str) -> Markup | None:
    reasons = _rationales(workspace().data).get(question_id, [])
    quotes = (
        tag("p", f"“{reason.text}” ", tag("span", reason.credit, class_="hs-muted")) for reason in reasons
    )
    return join(tag("h3", "What people said"), quotes) if reasons else None
