"""Explain and draw question after question in Python, which also shows whether memory stays level."""

from itertools import cycle

import psutil
from timing import row, spread, timed

from hopscope.core import Question, Workspace
from hopscope.core.data.sources import choose_data
from hopscope.core.export.files import export_steps
from hopscope.core.models.registry import model_names
from hopscope.core.picture.figure import figure
from hopscope.core.picture.header import header
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.prepare.first_run import MAIN_MODELS
from hopscope.core.tours.steps import first_view
from hopscope.core.tours.story import guided_tour


def draw(lab: Workspace, question: Question, model: str, number: int) -> None:
    explanation = lab.explain(question, model, "none")
    view = first_view(lab, question, View(explanation.stages[number % len(explanation.stages)]))
    scene = Scene(explanation, view)
    assert header(scene) and figure(scene, {}, editable=True)


def browse(lab: Workspace, work: str, cases: list[tuple[Question, str]]) -> None:
    times, memory, early = [], [], len(cases) // 5
    for number, case in enumerate(cases):
        times.append(1000 * timed(lambda: draw(lab, *case, number // 2)))  # noqa: B023
        memory.append(psutil.Process().memory_info().rss / 1e9)
    row(
        f"Explaining and drawing {len(cases):,} {work}",
        f"{spread(times)}, worst {max(times[2:]):,.0f} ms once loaded; "
        f"{memory[early]:.2f} GB after {early}, {memory[-1]:.2f} GB after all",
    )


def time_questions() -> None:
    lab = Workspace()
    browse(lab, "dev questions, ACP and MHGRN in turn", list(zip(lab.dev[:1000], cycle(MAIN_MODELS))))
    steps = []
    picking = timed(lambda: steps.extend(guided_tour(lab, lab.dev, "flan-t5-base")))
    once, tenfold = (timed(lambda n=n: export_steps(lab, "Tour", steps * n)) for n in (1, 10))
    row(
        f"The guided tour: picking its {len(steps)} steps from dev; as an HTML file; ten times the steps",
        f"{picking:.1f} s; {once:.2f} s; {tenfold:.1f} s",
    )


def time_every_question() -> None:
    """Shows that no dev question fails under any model."""
    for dataset in choose_data().datasets:
        lab = Workspace(dataset=dataset.name)
        for model in model_names():
            lab.evaluate(model, "none")
            browse(lab, f"questions of {dataset.title}, {model}", [(q, model) for q in lab.dev])
