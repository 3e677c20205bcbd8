"""The URL holds the whole view, edits included: each can be linked to, and no viewer sees another's."""

import base64
import json
import zlib
from collections.abc import Collection, Mapping

import streamlit as st

from hopscope.core.contract import InputError
from hopscope.core.models.public import DEFAULT_MODEL
from hopscope.core.runtime.public import ROOT

SETUP = ("set", "model", "text", "weight")
"""The questions and the system. With `reveal`, they follow the viewer from page to page."""
_STICKY = (*SETUP, "reveal")
_MAX_DIGITS = 18
_MAX_UNPACKED_BYTES = 2_000_000


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name) or default


def one_of(name: str, options: Collection[str], default: str = "") -> str:
    return get(name) if get(name) in options else default


def number(name: str, default: int, low: int, high: int) -> int:
    """A whole number, brought within its bounds."""
    return max(low, min(int(get(name)[:_MAX_DIGITS]) if get(name).isdecimal() else default, high))


def packed(value: object) -> str:
    """JSON, compressed, for what would make the address too long."""
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(value).encode(), 9)).decode()


def unpacked(text: str, noun: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), _MAX_UNPACKED_BYTES)
    except (ValueError, zlib.error):
        raise InputError(f"{noun} is cut off or damaged") from None


def update(**changes: str) -> None:
    """An empty value removes its parameter."""
    wanted = _filled(st.query_params.to_dict() | changes)
    _remember(changes)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def go(page: str, **parameters: str) -> None:
    """Open another page. Callbacks may not switch pages, so `settle` does it when the script next runs."""
    st.session_state.destination = page, parameters


def forget_setup() -> None:
    """Let the menu lead to the default questions and system."""
    _remember(dict.fromkeys(SETUP, ""))


def script(page: str) -> str:
    """A page is one file, or a folder that holds `page.py`."""
    return f"views/{page}/page.py" if (ROOT / "dashboard/views" / page).is_dir() else f"views/{page}.py"


def settle() -> None:
    """An empty address comes from the menu, and takes the last page's setup.

    No address is left empty, or Back to it would take the setup of a later page.
    """
    if st.query_params:
        _remember({name: get(name) for name in _STICKY})
    if destination := st.session_state.pop("destination", None):
        page, parameters = destination
        _remember(parameters)
        st.switch_page(script(page), query_params=_filled(_sticky() | parameters))
    if not st.query_params:
        update(**_filled(_sticky()) or {"model": DEFAULT_MODEL})


def _sticky() -> dict[str, str]:
    kept: dict[str, str] = st.session_state.setdefault("sticky", {})
    return kept


def _remember(parameters: Mapping[str, str]) -> None:
    _sticky().update({name: value for name, value in parameters.items() if name in _STICKY})


def _filled(parameters: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in parameters.items() if value}
