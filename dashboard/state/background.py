"""The jobs that pages start. Each belongs to the server, so no click, reload or closed tab disturbs it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from hopscope.core.data.public import choose_data
from hopscope.core.prepare.first_run import download_extras, download_needed
from hopscope.core.runtime.public import MINILM, HubModel, Job, latest_jobs, start_job
from hopscope.core.workspace import Workspace
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only
from hopscope.dashboard.state.session import use_data

_DATA = "data"


def start(name: str, title: str, work: Callable[[], object]) -> None:
    if not is_read_only():
        watched()[name] = start_job(name, title, work)


def is_running(name: str) -> bool:
    return name in latest_jobs() and latest_jobs()[name].is_running


def watched() -> dict[str, Job]:
    """The jobs that this viewer's page was drawn before the end of."""
    jobs: dict[str, Job] = st.session_state.setdefault("watched", {})
    jobs.update({name: job for name, job in latest_jobs().items() if job.is_running})
    return jobs


def catch_up_with_jobs(page: str) -> None:
    """Open the new data for a viewer who waited for it, or whose question went with the old."""
    before = watched()
    st.session_state.watched = {name: job for name, job in before.items() if job.is_running}
    has_switched = _DATA in before and before[_DATA].is_done and _DATA not in st.session_state.watched
    if has_switched and (page == "data" or (page == "question" and not address.get("ask"))):
        address.go("question", **dict.fromkeys(address.SETUP, ""))
        address.settle()


def download_models(*models: HubModel) -> None:
    for model in models:
        if not model.local_folder():
            start(model.name, f"Downloading {model.name}", model.folder)


def download_if_implied(model: HubModel) -> None:
    """Whoever chose real data has chosen the small encoder, unless they have stopped it or it has failed."""
    if model == MINILM and not choose_data().is_sample and model.name not in latest_jobs():
        download_models(model)


def is_getting_data() -> bool:
    return is_running(_DATA)


def get_real_data() -> None:
    def work() -> None:
        folder = download_needed().path
        MINILM.folder()
        _open(folder)

    start(_DATA, "Getting the real data", work)
    start("extras", "Getting the files that browsing does not need", download_extras)


def open_folder(folder: str) -> None:
    data = choose_data(folder)
    _ = data.split("dev"), data.conceptnet  # Each names what is missing.
    start(_DATA, "Reading the folder", lambda: _open(data.path))


def _open(folder: Path) -> None:
    Workspace(folder, "cpu").check()  # Apart from `use_data`, which every page waits for.
    use_data(folder)
