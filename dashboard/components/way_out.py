"""The buttons under an error, which lead to a page that works."""

from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state import address


def offer_way_out(own_page: str = "") -> None:
    """`own_page` names a page that has nothing to do with the questions. An error there leads back to it."""
    fresh = {} if own_page else dict.fromkeys(address.SETUP, "")
    if fresh:
        address.forget_setup()  # It may be the cause, and the menu would take it to every page.
    board(
        "recover",
        tag(
            "div",
            bool(address.get("edits")) and button("Drop the edits", "update", {"edits": "", "undo": ""}),
            button("Start again" if own_page else "Back to the questions", "go", own_page or "browse", fresh),
            button("Choose the data", "go", "data", fresh),
            class_="hs-actions",
        ),
    )
