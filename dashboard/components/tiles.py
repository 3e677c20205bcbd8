"""Headline numbers, each of which opens the questions that it counts."""

from collections.abc import Sequence
from typing import NamedTuple

from hopscope.core.picture.markup import action, tag
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state.picks import Pick


class Tile(NamedTuple):
    number: str
    label: str
    detail: str
    pick: Pick


def tiles(key: str, shown: Sequence[Tile]) -> None:
    buttons = (
        tag(
            "button",
            tag("b", tile.number),
            tag("span", tile.label),
            tag("span", tile.detail, class_="hs-muted"),
            type="button",
            class_="hs-tile",
            data_act=action("pick", place),
        )
        for place, tile in enumerate(shown)
    )
    board(
        key,
        tag("div", buttons, class_="hs-tiles"),
        handlers={"pick": lambda place: shown[place].pick.browse()},
    )
