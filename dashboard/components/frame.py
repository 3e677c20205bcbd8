"""What surrounds every page: styles, progress, consent for downloads, and errors as plain messages."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

import streamlit as st

from hopscope.core.contract.errors import HopscopeError
from hopscope.core.data.downloads import megabytes
from hopscope.core.data.sources import choose_data
from hopscope.core.language.masking import revealed
from hopscope.core.picture.markup import button, tag
from hopscope.core.runtime.files import ASSETS, source_text
from hopscope.core.runtime.hub import MINILM, DownloadNeeded, HubModel, may_download
from hopscope.core.runtime.progress import current_listener, listening
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.components.way_out import offer_way_out
from hopscope.dashboard.state import address
from hopscope.dashboard.state.hosting import is_read_only, taking_turns

_STYLES = source_text("core/picture/picture.css", "dashboard/dashboard.css")
_SECONDS_BETWEEN_UPDATES = 0.25


def start_page() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(f"<style>{_STYLES}</style>")


@contextmanager
def framed(own_page: str = "") -> Iterator[None]:
    """`own_page` names a page that has nothing to do with the questions. An error there leads back to it."""
    slot, shown_at = st.container(key="progress").empty(), time.monotonic()

    def show_progress(title: str, done: int, total: int) -> None:
        nonlocal shown_at
        if not title:  # from `quietly`
            slot.empty()
        elif not total or time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
            slot.progress(done / total if total else 0.0, f"{title}…")
            shown_at = time.monotonic()

    may_download.set(_is_allowed)
    revealed.set(bool(address.get("reveal")))
    try:
        with listening(show_progress), taking_turns():
            yield
    except DownloadNeeded as needed:
        _offer_download(needed.model)
    except (HopscopeError, OSError) as error:
        # A system error names files, which visitors have no business knowing.
        notice(
            "The server could not do that." if is_read_only() and isinstance(error, OSError) else error,
            is_error=True,
        )
        offer_way_out(own_page)
    slot.empty()


def quietly() -> AbstractContextManager[None]:
    """For work behind a page that is already drawn: it shows no progress, and a click still stops it."""
    hide_progress = partial(current_listener(), "", 0, 0)
    hide_progress()
    # Streamlit heeds a click only when the script next draws something.
    return listening(lambda title, done, total: hide_progress())


def _is_allowed(model: HubModel) -> bool:
    # Whoever chose real data has chosen the small encoder, without which none of it can be shown.
    is_implied = model == MINILM and not choose_data().is_sample
    return not is_read_only() and (is_implied or model.name in st.session_state.get("downloads", ()))


def allow_download(*names: str) -> None:
    st.session_state.setdefault("downloads", set()).update(names)


def _offer_download(model: HubModel) -> None:
    if is_read_only():
        notice(f"This needs {model.name}, which this read-only server has not downloaded.")
    else:
        notice(f"New text needs {model.name}: one download of {megabytes(model.size)} from huggingface.co.")
    actions = [
        not is_read_only() and button(f"Download {megabytes(model.size)}", "allow"),
        model.name.endswith(("large", "base")) and button("Go on with no text model", "set", "text", "none"),
        bool(address.get("edits")) and button("Drop the edits", "set", "edits", ""),
    ]
    board(
        "download",
        tag("div", actions, class_="hs-actions"),
        handlers={"allow": lambda: allow_download(model.name)},
    )
