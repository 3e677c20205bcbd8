"""For pages that browse examples or take the viewer's own text, which travels in the URL, compressed."""

from collections.abc import Mapping, Sequence

from hopscope.core.contract import InputError
from hopscope.core.contract.checked_json import load
from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import switch
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.toolbar import title
from hopscope.dashboard.state import address
from hopscope.dashboard.state.view import PER_QUESTION

MAX_PACKED_LENGTH = 40_000
"""The server refuses a much longer address."""


def pack(question: str, text: str) -> str:
    packed = address.packed([question, text])
    if len(packed) > MAX_PACKED_LENGTH:
        raise InputError("the text is too long for the page's address; shorten it, or use the command line")
    return packed


def unpack(packed: str) -> tuple[str, str]:
    noun = "the question in the address"
    return load(tuple[str, str], address.unpacked(packed, noun), noun)


def start(**wanted: str) -> None:
    address.update(**dict.fromkeys((*PER_QUESTION, "q", "ask", "form", "statement"), "") | wanted)


def current_id(ids: Sequence[str], noun: str, set_title: str) -> str:
    if (chosen := address.get("q", ids[0])) not in ids:
        raise InputError(f"there is no {noun} with the id {chosen!r} in {set_title}")
    return chosen


def examples_bar(page: str, noun: str, invitation: str, sets: Mapping[str, str], ids: Sequence[str]) -> None:
    """`from` names the set, `q` the example, `ask` the viewer's own, and `form` opens the form."""
    source, is_own = address.one_of("from", sets, "sample"), bool(address.get("ask"))

    def place() -> int:
        return ids.index(address.get("q", ids[0]))

    browsing = [
        button("‹ Previous", "step", -1, data_hotkey="ArrowLeft"),
        button("Next ›", "step", 1, data_hotkey="ArrowRight"),
        tag("span", f"{place() + 1:,} of {len(ids):,}"),
        source == "sample" and tag("span", "Model-written sample", class_="hs-muted"),
    ]
    own = [tag("b", f"Your {noun}"), button("Back to the examples", "step", 0)]
    gap = tag("span", class_="hs-gap")
    parts = [
        own if is_own else browsing,
        gap,
        len(sets) > 1 and not is_own and switch("Examples", "from", sets, source),
        button("Edit the text" if is_own else invitation, "update", {"form": "1"}),
    ]
    shown = [gap, button("Cancel", "update", {"form": ""})] if address.get("form") else parts
    board(
        "toolbar",
        tag("div", title(page), shown, class_="hs-bar hs-toolbar"),
        handlers={
            "step": lambda by: start(q=ids[(place() + by) % len(ids)]),
            "set": lambda name, value: start(**{name: value}),
        },
    )
