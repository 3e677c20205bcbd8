"""Notes and tags on a question."""

import streamlit as st

from hopscope.core.analysis.notebook import add_note, delete_note
from hopscope.core.contract import Question
from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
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
    if not is_read_only() and (container := widgets.section("Add a note or tag", "note")):
        # A new key empties the form, but only once its note is safe.
        suffix = f"{question.id}-{st.session_state.get('notes_saved', 0)}"
        with container, st.form(f"note-{suffix}", border=False):
            text = st.text_area("Note", key=f"note-text-{suffix}", height=80)
            tags = st.text_input("Tags, with commas between", key=f"note-tags-{suffix}")
            if st.form_submit_button("Save the note"):
                with widgets.errors_in_place():
                    add_note(question, text, [name.strip().lstrip("#") for name in tags.split(",")])
                    st.session_state.notes_saved = st.session_state.get("notes_saved", 0) + 1
                    st.rerun()
