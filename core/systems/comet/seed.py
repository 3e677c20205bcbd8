"""What the page's examples and the sample's suggestions ask, so that they open with no GPT-2."""

from collections.abc import Sequence

from hopscope.core.contract import Question
from hopscope.core.models.tools import Tools
from hopscope.core.systems.comet.completions import METHODS, Decoding
from hopscope.core.systems.comet.growth import EXAMPLES, Growth, usual_width
from hopscope.core.systems.comet.system import open_system


def browse(tools: Tools, questions: Sequence[Question]) -> None:
    system = open_system(tools)
    for subject, kind in EXAMPLES.items():
        for method in METHODS:
            system.explain(Growth.of(subject, kind, Decoding(method, usual_width(kind))))
    for question in questions:
        system.suggester.rank(question)
