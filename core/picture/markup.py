"""Build HTML and SVG. Whatever is not already markup is escaped, so users' text stays text.

>>> print(tag("b", "<i>", class_="x", hidden=False))
<b class="x">&lt;i&gt;</b>
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from hopscope.core.contract import Triple
from hopscope.core.language.masking import mask
from hopscope.core.picture.glossary import meaning

# XML cannot hold these, even escaped.
_CONTROLS = dict.fromkeys(set(range(32)) - {9, 10, 13})
_PHONE_COLUMNS = 4
_NARROW, _WIDE = frozenset(" !'(),./:;I[]fijlrt|-·"), frozenset("mwMW@%…")


def join(*children: object) -> Markup:
    return Markup("".join(map(_render, children)))


def _render(child: object) -> str:
    if isinstance(child, Markup):
        return child
    if child is None or child is False:
        return ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_render, child))
    return escape(mask(str(child)).translate(_CONTROLS), quote=False)


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """`class_` is `class` and `aria_label` is `aria-label`. None and False leave an attribute out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(key, value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{written}>{''.join(map(_render, children))}</{name}>")


def _attribute(key: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"
    # An action must name its edge truly, and a whole page in a frame is masked already.
    return escape(str(value) if key in ("data_act", "srcdoc") else mask(str(value)).translate(_CONTROLS))


def classes(*names: str, **flags: object) -> str:
    return " ".join([*names, *(name for name, flag in flags.items() if flag)])


def action(*parts: object) -> str:
    """The value for `data-act`: what the page is asked to do on a click."""
    return json.dumps(parts)


def button(label: object, *act: object, **attributes: object) -> Markup:
    return tag(
        "button", label, type="button", data_act=action(*act), **{"title": meaning(label), **attributes}
    )


def edge_key(triple: Triple) -> str:
    return ",".join(triple)


def lights(triples: Iterable[Triple]) -> str:
    """The value for `data-lights`: the edges that light up under the pointer."""
    return json.dumps([edge_key(triple) for triple in triples])


def table(columns: Iterable[object], rows: Iterable[object], class_: str = "") -> Markup:
    """On a phone, each row of a wide table becomes a block whose cells carry their columns' titles."""
    columns = list(columns)
    is_wide = len(columns) > _PHONE_COLUMNS
    titles = ";".join(f"--column-{n}:{_css_string(column)}" for n, column in enumerate(columns, 1))
    heads = (tag("th", name, scope="col", title=meaning(name)) if name else tag("td") for name in columns)
    return tag(
        "table",
        tag("thead", tag("tr", heads)),
        tag("tbody", rows),
        class_=classes("hs-table", class_, wide=is_wide),
        style=is_wide and titles,
    )


def _css_string(text: object) -> str:
    return "'" + re.sub(r"[^\w %]", lambda sign: f"\\{ord(sign[0]):x} ", str(text)) + "'"


def cells(*values: object) -> Markup:
    return join(tag("td", value) for value in values)


def text_width(text: str) -> float:
    """A generous width in pixels, for 12 px Arial or 13 px Source Sans."""
    return sum(_character_width(character) for character in text)


def _character_width(character: str) -> float:
    if character in _NARROW:
        return 3.9
    if character in _WIDE:
        return 11.0
    if not character.isascii():
        return 16.0 if unicodedata.east_asian_width(character) in "WF" else 9.0
    return 8.4 if character.isupper() else 6.9


def shorten(text: str, width: float) -> str:
    text = mask(text)  # Cut short, an offensive word would no longer be recognised.
    if text_width(text) <= width:
        return text
    text = text[:80]
    while len(text) > 1 and text_width(text + "…") > width:
        text = text[:-1]
    return text.rstrip() + "…"
