"""A scene as one sheet of SVG, with the words that stand around it on screen; also as PNG and PDF."""

import re
import unicodedata
from collections.abc import Iterable

from markupsafe import Markup

from hopscope.core.contract import ChoiceResult
from hopscope.core.explain.verdict import percent, points
from hopscope.core.language.masking import mask
from hopscope.core.picture.evidence import edits_sentence
from hopscope.core.picture.figure import drawing
from hopscope.core.picture.markup import tag, text_width
from hopscope.core.picture.rows import wrap
from hopscope.core.picture.scene import Scene

MARGIN, TYPE_SIZE, TITLE_SIZE, PNG_SCALE = 12, 12, 17, 3
# The converter brings one font, and sets a whole label in another if one sign is missing from it.
_SIGNS_IN_THE_FONT = str.maketrans("✓◆", "●♦")
# A colour font cannot go into a PDF, and the converter fails if it has picked one.
_EMOJI = re.compile(
    "[\u2049\u2139\u2196-\u21aa\u2300-\u23ff\u24c2\u25b6\u25c0\u25fb-\u2665\u2667-\u2bff\u3030\u303d\u3297\u3299"
    "\U0001f000-\U0001faff]"
)
_EMOJI_JOINERS = re.compile("[\u200d\u20e3\ufe0f\U000e0020-\U000e007f]")


class _Sheet:
    """Parts, stacked from the top."""

    def __init__(self, width: float) -> None:
        self.width, self.height, self.parts = width, 0.0, list[Markup]()

    def add(self, content: object, height: float) -> None:
        self.parts.append(tag("g", content, transform=f"translate(0 {self.height:.0f})"))
        self.height += height

    def write(self, text: str, size: int = TYPE_SIZE, **style: object) -> None:
        text = mask(text)
        for start, end in wrap(text, self.width * TYPE_SIZE / size) if text else ():
            self.add(tag("text", text[start:end], x=2, y=size, font_size=size, **style), size * 1.5)

    def add_legend(self, items: Iterable[tuple[Markup, str]]) -> None:
        x, y, entries = 2.0, 4.0, []
        for swatch, title in items:
            if x + 32 + text_width(title) > self.width:
                x, y = 2.0, y + 20
            name = tag("text", title, x=31, y=11)
            entries.append(tag("g", swatch, name, transform=f"translate({x:.0f} {y:.0f})"))
            x += 46 + text_width(title)
        self.add(entries, y + 22)


def _choice(scene: Scene, choice: ChoiceResult) -> str:
    share = "" if choice.probability is None else f" {percent(choice.probability)}"
    moved = scene.change(choice)
    return f"{choice.label} {choice.text}{share}" + (f" ({points(moved)})" if moved else "")


def sheet_svg(scene: Scene, footnote: str = "") -> str:
    pen, explanation, sheet = drawing(scene), scene.explanation, _Sheet(scene.layout.width)
    sheet.write(pen.title(), TITLE_SIZE, font_weight=700)
    if pen.shows_choices:
        sheet.write(" · ".join(_choice(scene, choice) for choice in explanation.choices), font_weight=700)
    for line in (edits_sentence(explanation), pen.verdict(), *explanation.notices):
        sheet.write(line)
    sheet.height += 10
    sheet.add(pen.body(), scene.layout.height)
    sheet.add_legend(pen.legend_items())
    for line in (pen.caption(), f"Model: {scene.attribution}.", footnote):
        sheet.write(line, opacity=0.72)
    size = {"width": round(sheet.width + 2 * MARGIN), "height": round(sheet.height + 2 * MARGIN)}
    return str(
        tag(
            "svg",
            tag("title", pen.title()),
            tag("rect", fill="#fff", **size),
            tag("g", sheet.parts, transform=f"translate({MARGIN} {MARGIN})", fill="#1c2430", color="#1c2430"),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {size['width']} {size['height']}",
            font_family="Arial, 'Liberation Sans', Helvetica, sans-serif",
            font_size=TYPE_SIZE,
            **size,
        )
    )


def sheet_png(scene: Scene) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(sheet_svg(scene).translate(_SIGNS_IN_THE_FONT), scale=PNG_SCALE)


def sheet_pdf(scene: Scene) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(svg_for_pdf(scene))


def svg_for_pdf(scene: Scene) -> str:
    """Each emoji becomes a box, and a footnote names it."""
    svg = sheet_svg(scene).translate(_SIGNS_IN_THE_FONT)
    if found := dict.fromkeys(_EMOJI.findall(svg)):
        names = ", ".join(unicodedata.name(sign, "unnamed").lower() for sign in found)
        svg = sheet_svg(scene, f"□ stands for an emoji: {names}.").translate(_SIGNS_IN_THE_FONT)
    return _EMOJI.sub("□", _EMOJI_JOINERS.sub("", svg))
