"""The Evidence Graph's accuracy and the paper's ablations: `python benchmarks/evidence.py DATA`.

Each ablation is trained afresh. A source that is left out is cut from every graph, which gives the same
input as gathering none of it, so that the evidence is read only once.
"""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from hopscope.core import Question, Workspace
from hopscope.core.arrays import Array
from hopscope.core.contract import Variant
from hopscope.core.data.splits import training_split
from hopscope.core.knowledge.conceptnet import CONCEPTNET
from hopscope.core.measures.statistics import mcnemar, p_text, rate_estimate, rate_text
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.reasoner import Reasoner
from hopscope.core.models.scores import best
from hopscope.core.models.train import Example, read_examples, train_model
from hopscope.core.systems.evidence.network import EvidenceGraph

BOTH = (True, True)
ABLATIONS = {
    "No evidence": ({}, (False, False)),
    "Evidence text only": ({"sorting": False, "graph_inference": False}, BOTH),
    "with sorting": ({"graph_inference": False}, BOTH),
    "with graph inference": ({"sorting": False}, BOTH),
    "ConceptNet as the only source": ({}, (True, False)),
    "The corpus as the only source": ({}, (False, True)),
}


def with_sources(examples: Sequence[Example], triples: bool, sentences: bool) -> list[Example]:
    cut = []
    for (reading, keep), answer in examples:
        retrieved = reading.item_edges[reading.item_kinds >= 2 * len(CONCEPTNET.groups)]
        is_sentence = np.isin(np.arange(len(keep)), retrieved)
        cut.append((Variant(reading, keep & np.where(is_sentence, sentences, triples)), answer))
    return cut


def marks(reasoner: Reasoner, examples: Sequence[Example], questions: Sequence[Question]) -> Array:
    scores = reasoner.logits([variant for variant, _ in examples])
    return np.array([q.labels[best(row)] == q.answer for q, row in zip(questions, scores, strict=True)])


def ablate(lab: Workspace) -> None:
    shipped = lab.system("evidence", "none").reasoner
    training, dev = read_examples(shipped, training_split(lab.data)[0]), read_examples(shipped, lab.dev)
    whole = marks(shipped, dev, lab.dev)
    print(f"| The shipped model | {rate_text(rate_estimate(int(whole.sum()), len(whole)))} | |", flush=True)
    for name, (changes, sources) in ABLATIONS.items():
        torch.manual_seed(shipped.model.settings.seed)
        model = EvidenceGraph(replace(shipped.model.settings, **changes))
        with tempfile.TemporaryDirectory() as folder:
            train_model(model, with_sources(training, *sources), Path(folder, "state.pt"))
        right = marks(NetworkReasoner(model, name, lab.tools), with_sources(dev, *sources), lab.dev)
        p_value = mcnemar(int((whole & ~right).sum()), int((right & ~whole).sum()))
        print(f"| {name} | {right.mean():.1%} | {p_text(p_value)} |", flush=True)


if __name__ == "__main__":
    ablate(Workspace(sys.argv[1]))
