"""Record the README's animation and screenshot from the sample: `python benchmarks/record_demo.py`."""

import io
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from hopscope.core import Workspace
from hopscope.core.tours.story import guided_tour

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from driving import chromium, click, dashboard, open_page, select_edge, settle  # noqa: E402

MILLISECONDS_A_FRAME = 1900


def main() -> None:
    sample, frames = Workspace("sample"), []
    step = next(step for step in guided_tour(sample, sample.dev, "flan-t5-base") if step.live_cut)
    with dashboard("--data", "sample") as url, chromium() as browser, open_page(browser) as (page, _):

        def frame() -> Image.Image:
            settle(page)
            return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

        page.goto(f"{url}/question?q=sample-01&model=mhgrn")
        frame().quantize(256, dither=Image.Dither.NONE).save(ROOT / "docs/images/question.png", optimize=True)
        page.goto(f"{url}/question?q={step.question.id}&text={step.text_model}")
        for stage in ("AMR", "ConceptNet expansion", "Pruned", "Attention"):
            click(page, stage)
            frames.append(frame())
        select_edge(page, ",".join(step.live_cut))
        frames.append(frame())
        click(page, "Cut this edge")
        frames += [frame()] * 2
    # The first frame is all that some viewers show, so the loop starts on the full picture.
    first, *rest = (image.quantize(256, dither=Image.Dither.NONE) for image in frames[3:] + frames[:3])
    first.save(
        ROOT / "docs/images/demo.gif",
        save_all=True,
        append_images=rest,
        duration=MILLISECONDS_A_FRAME,
        loop=0,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOPSCOPE_HOME"] = home
        main()
