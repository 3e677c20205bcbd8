"""The URL holds the whole view, edits included: each can be linked to, and no viewer sees another's."""

from collections.abc import Collection, Mapping

import streamlit as st

from hopscope.core.runtime.files import ROOT

# These follow the viewer from page to page.
_STICKY = ("set", "model", "text", "weight", "reveal")


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name) or default


def one_of(name: str, options: Collection[str], default: str = "") -> str:
    return get(name) if get(name) in options else default


def update(**changes: str) -> None:
    """An empty value removes its parameter."""
    wanted = _filled(st.query_params.to_dict() | changes)
    st.session_state.setdefault("sticky", {}).update({k: v for k, v in changes.items() if k in _STICKY})
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def go(page: str, **parameters: str) -> None:
    """Open another page. Callbacks may not switch pages, so `settle` does it when the script next runs."""
    st.session_state.destination = page, parameters


def script(page: str) -> str:
    """A page is one file, or a folder that holds `page.py`."""
    return f"views/{page}/page.py" if (ROOT / "dashboard/views" / page).is_dir() else f"views/{page}.py"


def settle() -> None:
    sticky = st.session_state.setdefault("sticky", {})
    if destination := st.session_state.pop("destination", None):
        page, parameters = destination
        st.switch_page(script(page), query_params=_filled(sticky | parameters))
    if not st.query_params:
        update(**sticky)
    sticky.update({name: get(name) for name in _STICKY})


def _filled(parameters: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in parameters.items() if value}
