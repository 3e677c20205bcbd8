"""COMET's figures in docs/results.md: `python benchmarks/completion.py DATA [suggestions|tuning|speed]`."""

import os
import sys
import tempfile
from functools import partial
from itertools import combinations, product

import numpy as np
from recovery import measure_recovery, without_direct_edges
from scipy.optimize import minimize
from timing import row, spread, timed

from hopscope.core import Workspace
from hopscope.core.data.splits import training_split
from hopscope.core.measures.statistics import p_text, rate_text
from hopscope.core.systems.comet.data import BASES
from hopscope.core.systems.comet.facts import read_split
from hopscope.core.systems.comet.holdout import gist
from hopscope.core.systems.comet.suggestions import Suggestion

TIMED = 20
SYSTEMS = (("acp", "none"), ("mhgrn", "none"), ("acp", "flan-t5-base"), ("acp", "flan-t5-large"))


def suggestions(workspace: Workspace) -> None:
    """Accuracy whole, with the edges removed, with suggestions and with random ones; the share won back."""
    store, rank = (
        without_direct_edges(workspace.tools.store(), workspace.dev),
        workspace.completer().suggester.rank,
    )
    row("Edges removed", f"{workspace.tools.store().triple_count - store.triple_count:,}")
    for names in SYSTEMS:
        found = measure_recovery(workspace.system(*names), store, rank, workspace.dev)
        figures = [
            f"{run.mean():.1%}" for run in (found.whole, found.removed, found.suggested, found.by_chance)
        ]
        figures.append(rate_text(found.won_back) if found.won_back else "no clear loss")
        figures += [p_text(found.p_value(other)) for other in (found.removed, found.by_chance)]
        given = found.added[found.added > 0]
        row(
            " + ".join(names),
            " | ".join([*figures, f"{len(given)} questions, {given.mean():.1f} edges each"]),
        )
    _against_removed(workspace, [rank(question, store) for question in workspace.dev])


def _against_removed(workspace: Workspace, rankings: list[list[Suggestion]]) -> None:
    """Do suggestions lead from the right concept, and tell the choices that had an edge from the rest?"""
    heads, wins = [], []
    for question, ranked in zip(workspace.dev, rankings, strict=True):
        own = [one for one in ranked if gist(one.triple.head) == gist(question.concept or "")]
        heads += [one in own for one in ranked[:1] if one.is_main]
        had = [bool(workspace.tools.store().between(one.triple.head, one.triple.tail)) for one in own]
        wins += [first for first, second in combinations(had, 2) if first != second]
    row("Main suggestions lead from the question concept", f"{np.mean(heads):.1%}")
    row("A choice that had an edge outranks one that had none", f"{np.mean(wins):.1%}")


def tuning(workspace: Workspace) -> None:
    """On the held-out training questions: the weights of the cues, and how sure of a subject to be."""
    questions, suggester = training_split(workspace.data)[1], workspace.completer().suggester
    store, examples = without_direct_edges(workspace.tools.store(), questions), []
    for question in questions:
        subjects = suggester.subjects(question, store)
        is_right = [*(gist(subject.name) == gist(question.concept or "") for subject in subjects), True]
        examples.append(
            (np.array([*([*s.cues, 0] for s in subjects), [0, 0, 0, 0, 1]]), is_right.index(True))
        )

    def loss(weights: np.ndarray) -> float:
        return np.mean(
            [np.logaddexp.reduce(cues @ weights) - cues[right] @ weights for cues, right in examples]
        )

    row("Weights of the cues, and of no subject", str(minimize(loss, np.zeros(5)).x.round(2)))
    for names, share in product(SYSTEMS[:2], (0.0, 0.6, 0.8)):
        found = measure_recovery(
            workspace.system(*names), store, partial(suggester.rank, least_share=share), questions
        )
        row(f"{names[0]}, share over {share}", f"{found.removed.mean():.1%} to {found.suggested.mean():.1%}")


def speed(workspace: Workspace) -> None:
    """With an empty cache."""
    system, (warm, *questions) = workspace.completer(), workspace.dev[: TIMED + 1]
    system.suggester.rank(warm)
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOPSCOPE_HOME"] = home
        for base in BASES.values():
            prompts = list(dict.fromkeys(fact[:2] for fact in read_split(workspace.data, base, "test")))
            first, *prompts = prompts[:: len(prompts) // (TIMED + 1)][: TIMED + 1]
            system.complete(*first)
            row(
                f"Five beams, {base.title}",
                spread([1000 * timed(partial(system.complete, *p)) for p in prompts]),
            )
        row("Suggest edges", spread([1000 * timed(partial(system.suggester.rank, q)) for q in questions]))


if __name__ == "__main__":
    for part in sys.argv[2:] or ("suggestions", "speed"):
        {"suggestions": suggestions, "tuning": tuning, "speed": speed}[part](Workspace(sys.argv[1]))
