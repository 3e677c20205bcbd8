"""A model's inner weights as a table of shades, linked to the graph."""

import numpy as np
from markupsafe import Markup

from hopscope.core.contract import HeatMap
from hopscope.core.picture.markup import action, join, lights, shorten, tag

MAX_SIDE, ROW_NAME_WIDTH = 18, 180
_NUMBERED_COLUMNS = 6


def heat_table(heat_map: HeatMap, main: set[str], drawn: set[str]) -> Markup:
    """Where there are too many rows or columns to read, the main, then the drawn, then the heaviest stay."""

    def kept(names: list[str], axis: int) -> list[int]:
        heaviest = heat_map.values.max(axis)
        ranks = [
            (name not in main, name not in drawn, -top) for name, top in zip(names, heaviest, strict=True)
        ]
        return sorted(sorted(range(len(names)), key=ranks.__getitem__)[:MAX_SIDE])

    columns = kept(heat_map.columns, 0)
    rows = columns if heat_map.rows == heat_map.columns else kept(heat_map.rows, 1)
    top = float(heat_map.values[np.ix_(rows, columns)].max()) or 1.0
    has_numbers = len(columns) <= _NUMBERED_COLUMNS

    def cell(row: int, column: int) -> Markup:
        value, edges = float(heat_map.values[row, column]), heat_map.edges_behind(row, column)[:8]
        path = "".join(f"\n{str(edge).replace('_', ' ')}" for edge in edges)
        is_tied = has_numbers and np.isclose(heat_map.values[:, column], value, rtol=1e-6, atol=0).sum() > 1
        return tag(
            "td",
            has_numbers and value != 0 and f"{'=' if is_tied else ''}{value:.2f}",
            style=f"background:rgb(86 160 233/{0.85 * value / top:.2f})",
            title=f"{heat_map.rows[row]} → {heat_map.columns[column]}: {value:.3f}{path}",
            data_lights=lights(edges),
            data_act=action("light", edges),
        )

    head = tag("tr", tag("td"), (tag("th", tag("span", heat_map.columns[c]), scope="col") for c in columns))
    body = (
        tag(
            "tr",
            tag("th", shorten(heat_map.rows[r], ROW_NAME_WIDTH), scope="row", title=heat_map.rows[r]),
            (cell(r, c) for c in columns),
        )
        for r in rows
    )
    cut = (
        len(rows) < len(heat_map.rows)
        and f" {len(rows)} of {len(heat_map.rows)} rows are shown; the CSV has all."
    )
    scale = f" The strongest cell is {top:.2f}." if not has_numbers else " = marks a tie."
    is_wide = not has_numbers or max(map(len, heat_map.columns)) > 8
    return join(
        tag(
            "div",
            tag("table", head, body, class_="hs-heat turned" if is_wide else "hs-heat"),
            class_="hs-canvas",
        ),
        tag(
            "p",
            heat_map.note,
            scale,
            " Point at a cell to light its edges; click to keep them lit.",
            cut,
            class_="hs-muted",
        ),
    )
