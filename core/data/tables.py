r"""Write tables as CSV in which text stays text.

>>> to_csv([{"note": "=1+1", "effect": -0.5}]).decode("utf-8-sig")
"note,effect\r\n'=1+1,-0.5\r\n"
"""

import csv
import io
from collections.abc import Mapping, Sequence

from hopscope.core.language.masking import mask_all


def to_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows(
        map(_inert, mask_all(list(cells))) for cells in [*rows[:1], *(row.values() for row in rows)]
    )
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and (
        cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    )
    return f"'{cell}" if is_formula else cell
