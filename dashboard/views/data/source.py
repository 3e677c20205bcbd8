"""Where the data comes from: the official downloads, a folder or the sample."""

from pathlib import Path

import streamlit as st

from hopscope.core.amr import propbank
from hopscope.core.data.downloads import OFFICIAL_TITLES, megabytes
from hopscope.core.data.sources import choose_data
from hopscope.core.prepare.first_run import download_official, download_size, prepare_runs
from hopscope.core.runtime.hub import MINILM
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading, notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.session import use_data, workspace


def switch_to(folder: Path | str) -> None:
    use_data(folder)
    prepare_runs(workspace())
    address.go("home", set="")
    address.settle()


def choose_source() -> None:
    data = choose_data()
    heading(
        "Source", "Now showing the model-written sample." if data.is_sample else f"Now showing {data.path}."
    )
    size = download_size()
    encoder = (
        ""
        if MINILM.local_folder()
        else f" The sentence encoder, from huggingface.co, adds {megabytes(MINILM.size)}."
    )
    heading(
        "The official data",
        f"{OFFICIAL_TITLES}, from their publishers. A stopped download resumes.{encoder}",
        3,
    )
    is_wanted = st.button(
        f"Download {megabytes(size)}" if size else "Open the downloaded data", type="primary"
    )
    if st.session_state.pop("download_now", False) or is_wanted:
        with widgets.errors_in_place():
            switch_to(download_official(notice).path)
    heading(
        "A folder",
        "It holds conceptnet/*assertions*.csv, and commonsenseqa/dev_rand_split.jsonl or "
        "openbookqa/dev.jsonl or both, compressed or not. It is only read.",
        3,
    )
    with st.form("folder", border=False):
        folder = st.text_input("Path of the folder", placeholder="~/data")
        if st.form_submit_button("Use this folder") and folder.strip():
            with widgets.errors_in_place():
                switch_to(folder.strip().strip("\"'"))
    with st.container(horizontal=True):
        if not data.is_sample and st.button("Back to the sample"):
            switch_to("sample")
        if not propbank.find_senses(data) and st.button(
            f"Download PropBank’s senses alone ({megabytes(propbank.ARCHIVE_SIZE)})"
        ):
            with widgets.errors_in_place():
                propbank.download_senses()
                st.rerun()
