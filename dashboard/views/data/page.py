"""Data: the official downloads, a folder, uploads, and what the user has stored or deleted."""

import streamlit as st

from hopscope.dashboard.components.board import heading, notice
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.views.data.source import choose_source
from hopscope.dashboard.views.data.stored import notebook_repair, stored_things, trash_list
from hopscope.dashboard.views.data.uploads import upload_forms

heading("Data", level=1)
if is_read_only():
    notice("This server is read-only: visitors cannot change its data or upload files.")
else:
    notebook_repair()
    source, uploads = st.columns(2, gap="large")
    with source:
        choose_source()
    with uploads:
        upload_forms()
    stored, deleted = st.columns(2, gap="large")
    with stored:
        stored_things()
    with deleted:
        trash_list()
