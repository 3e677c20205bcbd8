"""The graph work for the largest legal inputs, with models loaded: `python benchmarks/limits.py DATA`."""

import resource
import sys
import time
from itertools import pairwise

import numpy as np

from hopscope.core import Edits, InputError, Question, Triple, Workspace
from hopscope.core.amr.notation import MAX_LENGTH, MAX_NESTING, MAX_NODES
from hopscope.core.contract import LABELS, plain
from hopscope.core.contract.edits import MAX_ADDED_TRIPLES
from hopscope.core.contract.question import MAX_CHOICE_LENGTH, MAX_QUESTION_LENGTH
from hopscope.core.picture.figure import figure
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View


def hubs(lab: Workspace, count: int) -> list[str]:
    """The best-linked concepts of one word."""
    store = lab.tools.store()
    ids = np.arange(len(store.arrays["hashes"]))
    names = store.names(ids[np.argsort(-store.degrees(ids), kind="stable")[: 3 * count]])
    return [name for name in names if name.isalpha()][:count]


def filled(words: list[str], length: int) -> str:
    return " ".join(map(plain, words))[:length].rpartition(" ")[0]


def star(words: list[str]) -> str:
    """As many nodes as an AMR may have, each an anchor."""
    return "(a / and" + "".join(f" :ARG1 (n{n} / {w})" for n, w in enumerate(words[: MAX_NODES - 1])) + ")"


def layered(words: list[str], width: int) -> str:
    """Layers that are joined all to all, which multiplies the shortest paths."""
    count = min(MAX_NODES - 1, (MAX_NESTING - 2) * width, (MAX_LENGTH - 4000) // (9 * width))
    layers = [range(start, min(start + width, count)) for start in range(0, count, width)]
    inner = ""
    for earlier, layer in reversed(list(pairwise([range(0), *layers]))):
        links = "".join(f" :mod n{other}" for other in earlier)
        inner = "".join(f" :op1 (n{n} / {words[n]}{links}{inner if n == layer[0] else ''})" for n in layer)
    return f"(a / and{inner})"


def cases(lab: Workspace) -> dict[str, tuple[Question, Edits]]:
    words = hubs(lab, 600)
    choices = [filled(words[200 + place :: len(LABELS)], MAX_CHOICE_LENGTH) for place in range(len(LABELS))]
    longest = Question.ask(filled(words, MAX_QUESTION_LENGTH), choices)
    added = [Triple(words[n], "Causes", words[200 + n]) for n in range(MAX_ADDED_TRIPLES)]
    return {
        "a dev question, 50 additions": (lab.dev[0], Edits(add=added)),
        "a dev question, the largest AMR": (lab.dev[0], Edits(amr=star(words))),
        "a dev question, an AMR of thin layers": (lab.dev[0], Edits(amr=layered(words, 2))),
        "a dev question, an AMR of wide layers": (lab.dev[0], Edits(amr=layered(words, 9))),
        "the longest question": (longest, Edits(amr=star(words[:60]))),
        "every limit at once": (longest, Edits(add=added, amr=star(words))),
    }


def work(lab: Workspace, model: str, question: Question, edits: Edits) -> str:
    times = [time.process_time()]
    try:
        explanation = lab.explain(question, model, "none", edits)
        figure(Scene(explanation, View()), {})
        times.append(time.process_time())
        lab.contrast(question, "A", "B", model, "none", edits)
    except InputError as error:
        return f"refused in {time.process_time() - times[0]:.1f} s: {error}"
    times.append(time.process_time())
    measured = {edge.triple for c in explanation.choices for edge in c.edges if edge.effect is not None}
    return (
        f"explained and drawn in {times[1] - times[0]:.1f} s, with {len(measured):,} of "
        f"{len(explanation.graph.edges):,} effects; cuts searched in {times[2] - times[1]:.1f} s"
    )


def main(data: str, *models: str) -> None:
    lab = Workspace(data)
    for model in models or ("acp", "mhgrn", "evidence"):
        system = lab.system(model, "none")
        for title, (question, edits) in cases(lab).items():
            if system.offers.amr or question.id == "asked" or not edits.amr:
                graphs = system.graphs([question], [edits.amr])
                lab.tools.encoder.embed([plain(node) for node in graphs[0].nodes])
                outcome = work(lab, model, question, edits)
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
                print(f"{model}, {title}: {outcome}; peak so far {peak:.1f} GB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
