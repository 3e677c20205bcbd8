"""Browse: search and filter the questions; a click opens one."""

import streamlit as st

from hopscope.core.analysis.public import CAUSES, TRAITS, accuracy_of, save_slice, select, tags_by_question
from hopscope.core.contract import NO_EDITS, plain
from hopscope.core.export.files import MAX_EXPORTED_QUESTIONS, export_steps
from hopscope.core.measures.statistics import rate_text
from hopscope.core.models.public import CONTROLS
from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import View
from hopscope.dashboard.components import question_list, widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.toolbar import title, toolbar
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only, visible_notes
from hopscope.dashboard.state.picks import Pick, current_pick
from hopscope.dashboard.state.session import TEXT_ALONE, Setup, workspace

setup = Setup.from_address()
toolbar(setup, title("Browse"))
controls = [*CONTROLS, TEXT_ALONE] if setup.text_model != "none" else list(CONTROLS)
control = address.one_of("control", controls) if setup.system else ""
report = setup.report_under(control or None)
notes = visible_notes(setup.questions)
tags = tags_by_question(notes)


def trait_select(name: str) -> None:
    values = sorted(
        {value for row in report.rows if (value := TRAITS[name](row))}
        | {address.get(question_list.parameter(name))} - {""}
    )
    widgets.select(
        name[0].upper() + name[1:],
        question_list.parameter(name),
        {"": "Any"} | {value: value for value in values},
    )


search, result, relation, concept, cause, more = st.columns(
    [2.6, 1.1, 1.5, 1.5, 1.8, 1.1], vertical_alignment="bottom"
)
with search:
    widgets.text_input("Search", "search", "Words of a question or choice, or an id")
with result:
    widgets.select("Answer", "result", {"": "Any", "right": "Right", "wrong": "Wrong"})
with relation:
    trait_select("relation")
with concept:
    concepts = sorted(
        {plain(row.facts.concept) for row in report.rows if row.facts.concept}
        | {address.get("concept")} - {""}
    )
    widgets.select("Concept", "concept", {"": "Any"} | {name: name for name in concepts})
with cause:
    widgets.select("Error cause", "cause", {"": "Any"} | {name: titles[0] for name, titles in CAUSES.items()})
with more, st.popover("More", width="stretch"):
    for trait in list(TRAITS)[1:]:
        trait_select(trait)
    widgets.select(
        "By the graph", "graph", {"": "Any", "fixed": "Fixed", "broken": "Broken", "changed": "Either"}
    )
    widgets.select("Note", "note", {"": "Any", "yes": "Has a note", "no": "Has none"})
    widgets.select("Tag", "tag", {"": "Any"} | {name: name for name in sorted(set().union(*tags.values()))})

filters = question_list.current_filters()
rows = select(report, filters, tags)
pick = current_pick()
if pick:
    picked = set(pick.ids)
    rows = [row for row in rows if row.question.id in picked]
if control:
    notice(f"These are the answers of {report.run.name}. A question opens under {setup.title}.")
if len(report.rows) < len(setup.questions):
    notice(f"This run covers {len(report.rows):,} of the {len(setup.questions):,} questions.")


def open_question(question_id: str) -> None:
    """Its Next and Previous walk the rows that are listed here."""
    about = (
        ", ".join(filter(None, [pick.title if pick else "", question_list.describe(filters)])) or "answered"
    )
    listed = Pick(about, [row.question.id for row in rows])
    address.go("question", q=question_id, pick=listed.keep() if len(rows) < len(setup.questions) else "")


shown, pager = widgets.page_of(len(rows))
accuracy = accuracy_of(rows)
share = accuracy and {0.0: "none", 1.0: "all"}.get(accuracy.value, rate_text(accuracy))
cleared = dict.fromkeys([*question_list.as_parameters(filters), "pick", "control", "page"], "")
summary = tag(
    "div",
    tag("b", f"{len(rows):,} question{'' if len(rows) == 1 else 's'}"),
    pick and tag("span", pick.title, class_="hs-chip"),
    bool(filters) and tag("span", question_list.describe(filters), class_="hs-chip"),
    share and tag("span", f"{report.run.name} gets {share} of them right", class_="hs-muted"),
    bool(filters or pick or control) and button("Clear filters", "update", cleared),
    tag("span", class_="hs-gap"),
    pager,
    class_="hs-bar",
)
table = (
    question_list.question_table(rows[shown], tags)
    if rows
    else tag("p", "No question passes these filters.", class_="hs-empty")
)
board("questions", summary, table, handlers={"question": open_question})

with st.container(horizontal=True, vertical_alignment="center"):
    widgets.csv_button("questions", lambda: question_list.csv_rows(rows, tags))
    if 0 < len(rows) <= MAX_EXPORTED_QUESTIONS and not control:
        steps = [setup.step(row.question, NO_EDITS, View()) for row in rows]
        opened = workspace()
        widgets.file_button(
            "Download as one HTML file",
            "questions.html",
            lambda: export_steps(opened, "Hopscope", steps, explorable=True),
            type="tertiary",
            icon=":material/download:",
        )
    if notes:
        written = [
            {"id": n.question_id, "note": n.text, "tags": ", ".join(n.tags), "written": n.written}
            for n in notes
        ]
        widgets.csv_button("notes", lambda: written, "Download the notes as CSV")
    if filters and not pick and not is_read_only():
        with st.popover("Save as a slice"), st.form("slice", border=False):
            name = st.text_input("Name of the slice", key="slice-name")
            if st.form_submit_button("Save"):
                with widgets.errors_in_place():
                    save_slice(name, filters)
                    notice("Saved. It is on the Slices page.")
