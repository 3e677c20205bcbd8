"""Notes and tags on a question."""

import streamlit as st

from hopscope.core.analysis.public import add_note, delete_note
from hopscope.core.contract import Question
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.public import digest
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.deleted import offer_undo
from hopscope.dashboard.state.hosting import is_read_only, visible_notes


def notes_section(question: Question) -> None:
    if notes := visible_notes({question.id: question}):
        items = (
            tag(
                "div",
                tag(
                    "span",
                    note.text,
                    (tag("span", f"#{name}", class_="hs-chip") for name in note.tags),
                    class_="hs-note",
                ),
                not is_read_only() and button("Delete", "delete", note.number),
                class_="hs-item",
            )
            for note in notes
        )
        board("notes", tag("h3", "Notes"), items, handlers={} if is_read_only() else {"delete": delete_note})
    offer_undo("note", owner=question.id)
    if not is_read_only() and (container := widgets.section("Add a note or tag", "note", stays_open=True)):
        suffix = digest(question.id, question.model_input)
        # A new key empties the form, but only once its note is safe.
        saved = st.session_state.get("notes_saved", 0)
        with container, st.form(f"note-{suffix}-{saved}", border=False):
            text = st.text_area("Note", key=f"note-text-{suffix}--{saved}", height=80)
            tags = st.text_input("Tags, with commas between", key=f"note-tags-{suffix}--{saved}")
            if st.form_submit_button("Save the note"):
                with widgets.errors_in_place():
                    add_note(question, text, [name.strip().lstrip("#") for name in tags.split(",")])
                    st.session_state.notes_saved = saved + 1
                    st.rerun()
