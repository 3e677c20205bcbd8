"""Which choice each cell of a column names. Labels, texts and numbers are told apart by the whole column.

>>> choices = (Choice("A", "2"), Choice("B", "1"), Choice("C", "0"))
>>> [read_column([(cell, choices)], first_index=0)[0] for cell in ("(b)", 2)]
[['B'], ['C']]
"""

import re
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import normalize

from hopscope.core.contract import LABELS, Choice
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.data.fields import VALUES, Unclear

Choices = Sequence[Choice]
Cells = Sequence[tuple[Any, Choices]]
Reader = Callable[[Any, Choices], list[str]]
"""Gives the labels that a cell names: none, one, or those of choices with the same text."""
KINDS = {
    "labels": "labels",
    "texts": "choices’ texts",
    "from-0": "numbers from 0",
    "from-1": "numbers from 1",
}
LABELLED = re.compile(r"\(?([A-Za-z1-9])(?:\)\s*|[.:]\s+)(\S.*)")


def plain_text(cell: Any) -> str:
    """Half an emoji, as cutting text by length leaves, can be neither shown nor stored."""
    return "" if cell is None else re.sub("[\ud800-\udfff]", "\ufffd", tidy(str(cell)))


def by_label(cell: Any, choices: Choices) -> list[str]:
    """Where the labels are digits, as some of ARC's are, a letter names a place."""
    said = plain_text(cell)
    if (both := LABELLED.fullmatch(said)) and by_text(both[2], choices):
        said = both[1]
    said, labels = normalize("NFKC", said).strip("()[].:").upper(), [choice.label for choice in choices]
    if said in labels:
        return [said]
    return [
        label for letter, label in zip(LABELS, labels, strict=False) if letter == said and label.isdigit()
    ]


def by_text(cell: Any, choices: Choices) -> list[str]:
    said = plain_text(cell)
    exact = [choice.label for choice in choices if choice.text == said]
    return exact or [
        c.label for c in choices if said and c.text.lower().rstrip(".") == said.lower().rstrip(".")
    ]


def as_number(cell: Any) -> int | None:
    return int(str(cell).strip()[0]) if re.fullmatch(r"\s*[0-9]([.,]0+)?\s*", str(cell)) else None


def _by_number(first: int) -> Reader:
    def read(cell: Any, choices: Choices) -> list[str]:
        labels, number = [choice.label for choice in choices], as_number(cell)
        # An empty column among a table's choices keeps its place.
        places = list(LABELS) if labels == [label for label in LABELS if label in labels] else labels
        if number is None or not 0 <= number - first < len(places):
            return []
        return [label for label in labels if label == places[number - first]]

    return read


READERS: dict[str, Reader] = {
    "labels": by_label,
    "texts": by_text,
    "from-0": _by_number(0),
    "from-1": _by_number(1),
}


def read_column(
    cells: Cells,
    first_index: int | None = None,
    kind: str | None = None,
    readers: dict[str, Reader] = READERS,
) -> list[list[str]]:
    """`first_index` counts where the column does not show whether it starts from 0 or 1."""
    if kind and kind not in KINDS:
        raise InputError(f"{kind!r} is not a kind of {VALUES}; choose from {', '.join(KINDS)}")
    kind = kind or _kind_of(cells, first_index, readers)
    found = []
    for cell, choices in cells:
        # Among numbers a number is nothing else. Any other cell is plain enough by itself.
        is_number = kind.startswith("from") and as_number(cell) is not None
        tried = [kind] if is_number else [kind, "labels", "texts"]
        found.append(next(filter(None, (readers[name](cell, choices) for name in tried)), []))
    return found


def _kind_of(cells: Cells, first_index: int | None, readers: dict[str, Reader]) -> str:
    counts = {kind: sum(bool(read(*cell)) for cell in cells) for kind, read in readers.items()}
    best = [kind for kind, count in counts.items() if count == max(counts.values())]
    numbered = [kind for kind in best if kind.startswith("from")]
    if not numbered or not counts[best[0]]:
        return best[0]
    are_integers = all(isinstance(cell, int | float) for cell, _ in cells if cell not in (None, ""))
    if "labels" in best and (not are_integers or "from-1" in best):
        return "labels"
    if "texts" in best and not are_integers and first_index is None:
        return "texts"
    numbers = [(as_number(cell), len(choices)) for cell, choices in cells]
    from_zero, from_one = any(n == 0 for n, _ in numbers), any(n == count for n, count in numbers)
    if from_zero != from_one:
        kind = "from-0" if from_zero else "from-1"
    elif first_index is not None and not from_zero:
        kind = f"from-{first_index}"
    else:
        raise Unclear(
            "cannot tell whether its numbers count choices from 0 or 1", VALUES, ["from-0", "from-1"]
        )
    if "texts" in best and not are_integers and any(readers[kind](*c)[:1] != by_text(*c)[:1] for c in cells):
        raise Unclear("its answers could be choices’ texts or their numbers", VALUES, ["texts", kind])
    return kind
