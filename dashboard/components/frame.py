"""What surrounds every page: styles, progress, consent for downloads, and errors as plain messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from hopscope.core.contract import HopscopeError
from hopscope.core.language.masking import revealed
from hopscope.core.runtime.public import ASSETS, DownloadNeeded, may_download, source_text
from hopscope.dashboard.components.board import notice
from hopscope.dashboard.components.consent import ask_for_download
from hopscope.dashboard.components.progress import job_panel, page_progress
from hopscope.dashboard.components.way_out import offer_way_out
from hopscope.dashboard.state import address
from hopscope.dashboard.state.background import catch_up_with_jobs
from hopscope.dashboard.state.hosting import is_read_only, taking_turns

_STYLES = source_text("core/picture/picture.css", "dashboard/dashboard.css")


def start_page() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    st.html(f"<style>{_STYLES}</style>")


@contextmanager
def framed(page: str, is_apart: bool) -> Iterator[None]:
    """A page that `is_apart` has nothing to do with the questions. An error there leads back to it."""
    may_download.set(lambda model: False)  # Jobs download; pages never do.
    revealed.set(bool(address.get("reveal")))
    catch_up_with_jobs(page)
    with page_progress():
        try:
            with taking_turns():
                yield
        except DownloadNeeded as needed:
            ask_for_download(needed.model)
        except (HopscopeError, OSError) as error:
            # A system error names files, which visitors have no business knowing.
            is_private = is_read_only() and isinstance(error, OSError)
            notice("The server could not do that." if is_private else error, is_error=True)
            offer_way_out(page if is_apart else "")
    job_panel()
