"""The one component. It shows markup built in Python, the graph included, and reports clicks."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from hopscope.core.contract import HopscopeError
from hopscope.core.language.masking import MASK
from hopscope.core.picture.markup import button, join, tag
from hopscope.core.runtime.public import source_text
from hopscope.dashboard.state import address

Handlers = Mapping[str, Callable[..., None]]

_SCRIPT = source_text(
    "core/picture/picture.js", *(f"dashboard/components/{name}.js" for name in ("clicks", "drafts", "board"))
)
_component = st.components.v2.component(
    "hopscope_board", html='<div class="hs"></div>', js=_SCRIPT, isolate_styles=False
)

_COMMON: Handlers = {
    "set": lambda name, value: address.update(**{name: value}),
    "update": lambda changes: address.update(**changes),
    "go": lambda page, parameters: address.go(page, **parameters),
}


def board(key: str, *markup: object, handlers: Handlers | None = None, selected: str = "") -> None:
    """Show markup. A click on an element whose `data-act` is [name, ...] calls that handler."""

    def respond() -> None:
        act: list[Any] | None = st.session_state[key].get("act")
        if act and (handler := {**_COMMON, **(handlers or {})}.get(act[0])):
            try:
                handler(*act[1:])
            except (HopscopeError, OSError) as error:  # No page is around a callback to catch it.
                st.session_state[f"refused-{key}"] = error

    if refusal := st.session_state.pop(f"refused-{key}", None):
        notice(refusal, is_error=True)
    drawn = join(markup)
    if MASK in drawn and key != "header":
        drawn += tag("div", button("Reveal masked words", "set", "reveal", "1"), class_="hs-actions")
    _component(key=key, data={"markup": str(drawn), "selected": selected}, on_act_change=respond)


def show(*markup: object) -> None:
    """Markup with nothing to click. Unlike Streamlit's text elements, it never reads text as Markdown."""
    st.html(tag("div", markup, class_="hs"))


def sentence(message: object) -> str:
    """A leading file name keeps its case."""
    text = re.sub(r"^[a-z](?!\S*[./]\w)", lambda letter: letter[0].upper(), str(message))
    return text if text.endswith((".", "?")) else f"{text}."


def notice(message: object, is_error: bool = False) -> None:
    show(
        tag(
            "p",
            sentence(message),
            class_="hs-notice error" if is_error else "hs-notice",
            role="alert" if is_error else None,
        )
    )


def heading(title: str, about: object = "", level: int = 2) -> None:
    show(tag(f"h{level}", title), bool(about) and tag("p", about, class_="hs-muted"))
