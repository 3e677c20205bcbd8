"""Time queries on ConceptNet and on a graph of ten times its triples, hubs included."""

import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from timing import row, timed

from hopscope.core import Question, Workspace
from hopscope.core.knowledge.dump import read_dump
from hopscope.core.knowledge.store import Store, open_store
from hopscope.core.prepare.first_run import MAIN_MODELS

QUESTIONS = 100
HUBS = Question.ask(
    "What does a person do with people, water and money?", ["have fun", "city", "house", "animal", "sleep"]
)


def tenfold(table: pa.Table) -> pa.Table:
    """Nine more copies, each with one end renamed, so that every concept also gains links."""

    def copy(number: int) -> pa.Table:
        end = ("head", "tail")[number % 2]
        renamed = pc.binary_join_element_wise(table[end], str(number), "_")
        return table.set_column(table.column_names.index(end), end, renamed)

    return pa.concat_tables([table, *map(copy, range(9))])


def queries(lab: Workspace, store: Store) -> None:
    reasoners = [lab.system(model, "none").reasoner.on(store) for model in MAIN_MODELS]

    def graphs(questions: list[Question]) -> str:
        for reasoner in reasoners:
            reasoner.graphs(questions)  # Parses, lemmas and the store's pages are then at hand.
        seconds = [timed(lambda r=r: r.graphs(questions)) for r in reasoners]
        return " and ".join(f"{1000 * s / len(questions):.1f} ms" for s in seconds)

    links = int(store.degrees(store.ids(["person"]))[0])
    listing = timed(lambda: store.around("person"))
    row(
        f"On {store.triple_count:,} triples: ACP's and MHGRN's graph for a dev question; "
        f"for a question full of hubs; the {links:,} links of “person”",
        f"{graphs(lab.dev[:QUESTIONS])}; {graphs([HUBS])}; {1000 * listing:.0f} ms",
    )


def time_scale() -> None:
    lab = Workspace()
    lab.explain(Question.ask("Where is a goat?", ["farm", "moon"]), text_model="none")
    times = [timed(lambda model=model: lab.explain(HUBS, model, "none")) for model in MAIN_MODELS]
    row("A new question full of hubs, with every effect: ACP; MHGRN", f"{times[0]:.2f} s; {times[1]:.2f} s")
    queries(lab, lab.tools.store())
    with tempfile.TemporaryDirectory() as folder:
        (name := Path(folder, "tenfold")).write_text(lab.tools.store().version)
        queries(lab, open_store(name, read=lambda _: tenfold(read_dump(lab.data.conceptnet))))
        opening = [timed(lambda path=path: open_store(path)) for path in (lab.data.conceptnet, name)]
    row("Opening the ConceptNet store; the tenfold one", "; ".join(f"{1000 * s:.0f} ms" for s in opening))
