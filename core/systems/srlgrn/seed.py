"""What the sample asks, as it is and with any one sentence cut, so that it opens with no model."""

from collections.abc import Sequence

from hopscope.core.contract import Edits, Question
from hopscope.core.models.tools import Tools
from hopscope.core.systems.srlgrn.data import SAMPLE_FILE
from hopscope.core.systems.srlgrn.problems import read_problems
from hopscope.core.systems.srlgrn.system import open_system


def browse(tools: Tools, questions: Sequence[Question]) -> None:
    system = open_system(tools)
    for problem in read_problems(SAMPLE_FILE):
        for edge in system.explain(problem).graph.edges:
            system.explain(problem, Edits([edge.triple]))
