"""The buttons under an error, which lead to a page that works."""

from hopscope.core.picture.markup import button, tag
from hopscope.dashboard.components.board import board


def offer_way_out(own_page: str = "") -> None:
    """`own_page` names a page that has nothing to do with the questions. An error there leads back to it."""
    fresh = dict.fromkeys(("set", "model", "text", "weight"), "")
    board(
        "recover",
        tag(
            "div",
            button("Start again", "go", own_page, {})
            if own_page
            else button("Back to the questions", "go", "browse", fresh),
            button("Choose the data", "go", "data", fresh),
            class_="hs-actions",
        ),
    )
