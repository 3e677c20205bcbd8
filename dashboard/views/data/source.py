"""Where the data comes from: the official downloads, a folder or the sample."""

import streamlit as st

from hopscope.core.amr import propbank
from hopscope.core.data.public import OFFICIAL_TITLES, choose_data
from hopscope.core.prepare.first_run import download_size
from hopscope.core.runtime.public import MINILM, megabytes
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading, notice
from hopscope.dashboard.state import address, background
from hopscope.dashboard.state.session import use_data


def choose_source() -> None:
    data, is_busy = choose_data(), background.is_getting_data()
    heading(
        "Source", "Now showing the model-written sample." if data.is_sample else f"Now showing {data.path}."
    )
    if is_busy:
        notice(
            "The data is on its way, and its first question opens here. It goes on if you leave this page."
        )
    _official(is_busy)
    _folder(is_busy)
    with st.container(horizontal=True):
        if not data.is_sample and st.button("Back to the sample", disabled=is_busy):
            use_data("sample")
            address.go("home", set="")
            address.settle()
        if not propbank.find_senses(data):
            st.button(
                f"Download PropBank’s senses alone ({megabytes(propbank.ARCHIVE_SIZE)})",
                on_click=background.start,
                args=("senses", "Getting PropBank’s senses", propbank.download_senses),
                disabled=is_busy or background.is_running("senses"),
            )


def _official(is_busy: bool) -> None:
    about = f"{OFFICIAL_TITLES}, from their publishers. A stopped download resumes."
    if not MINILM.local_folder():
        about += f" The sentence encoder, from huggingface.co, adds {megabytes(MINILM.size)}."
    heading("The official data", about, 3)
    size = download_size()
    label = f"Download {megabytes(size)}" if size else "Open the downloaded data"
    st.button(label, type="primary", on_click=background.get_real_data, disabled=is_busy)


def _folder(is_busy: bool) -> None:
    heading(
        "A folder",
        "It holds conceptnet/*assertions*.csv, and commonsenseqa/dev_rand_split.jsonl or "
        "openbookqa/dev.jsonl or both, compressed or not. It is only read.",
        3,
    )
    with st.form("folder", border=False):
        folder = st.text_input("Path of the folder", placeholder="~/data")
        if st.form_submit_button("Use this folder", disabled=is_busy) and folder.strip():
            with widgets.errors_in_place():
                background.open_folder(folder.strip().strip("\"'"))
                st.rerun()
