"""Time each pipeline stage in Python, beside a plain baseline where there is one."""

import time

import amrlib
import baselines
import numpy as np
import torch
from smatch_score import smatch_f1
from timing import row, timed

from hopscope.core import Workspace
from hopscope.core.amr.corpora import read_corpus
from hopscope.core.amr.notation import EMPTY
from hopscope.core.amr.parser import BATCH_SIZE
from hopscope.core.amr.weights import amrlib_folder
from hopscope.core.knowledge.grounding import ground
from hopscope.core.knowledge.subgraph import DEFAULT_NODE_CAP, find_subgraphs
from hopscope.core.language.sentences import split_sentences
from hopscope.core.models.reasoner import whole_variants
from hopscope.core.runtime.cache import Shelf
from hopscope.core.systems.acp.graph import anchored_amr, link_concepts
from hopscope.core.systems.acp.inputs import Batch

BASELINE_QUESTIONS, PARSED_QUESTIONS = 200, 200


def mhgrn(lab: Workspace, network) -> None:
    reasoner, store = lab.system("mhgrn", "none").reasoner, lab.tools.store()
    variants = whole_variants(reasoner, lab.dev, reasoner.graphs(lab.dev))
    reasoner.score(variants)
    once, tenfold = (timed(lambda n=n: [reasoner.score(variants) for _ in range(n)]) for n in (1, 10))
    row(
        "MHGRN forward pass over dev; ten times dev",
        f"{once:.2f} s ({once / len(lab.dev) * 1000:.2f} ms a question); {tenfold:.1f} s",
    )
    seeds, inputs = [], []
    for question in lab.dev:
        found = ground(question, store)
        asked = {mention.concept for mention in found.mentions}
        names = sorted(asked.union(*found.choices.values()))
        is_answer = np.array([[name in named for name in names] for named in found.choices.values()])
        inputs.append((store.ids(names), np.array([name in asked for name in names]), is_answer))
        seeds += [asked | set(named) for named in found.choices.values()]
    ours = timed(lambda: [find_subgraphs(store, *parts, DEFAULT_NODE_CAP) for parts in inputs])
    plain = timed(lambda: [baselines.subgraph(network, names) for names in seeds[: 5 * BASELINE_QUESTIONS]])
    whole = timed(lambda: [len(reasoner.graphs([question])) for question in lab.dev])
    ratio = plain / BASELINE_QUESTIONS * len(lab.dev) / ours
    row(
        "MHGRN subgraphs for dev, from grounded concepts",
        f"{ours:.2f} s, {ratio:.0f} times networkx; {whole:.1f} s with grounding and labels",
    )


def acp(lab: Workspace, network) -> None:
    """Both sides start from the read AMR and the grounded concepts, and find the same links and paths."""
    reasoner, store = lab.system("acp", "none").reasoner, lab.tools.store()
    questions, settings = lab.dev[:BASELINE_QUESTIONS], reasoner.model.settings
    graphs = reasoner.graphs(questions)
    variants = whole_variants(reasoner, questions, graphs)
    starts = [
        anchored_amr(q, store, g.penman, settings.anchors) for q, g in zip(questions, graphs, strict=True)
    ]

    def plainly() -> None:
        for (graph, holders), (reading, _) in zip(starts, variants, strict=True):
            baselines.expansion(network, holders, graph.concepts.values(), settings.concept_cap)
            features = reading.features
            baselines.label_paths(
                zip(features.starts.tolist(), features.ends.tolist(), reading.labels.tolist(), strict=True)
            )

    theirs = timed(plainly)
    linking = timed(
        lambda: [link_concepts(graph, store, holders, settings.concept_cap) for graph, holders in starts]
    )
    paths = timed(lambda: [Batch(variants[start : start + 32]) for start in range(0, len(variants), 32)])
    whole = timed(lambda: reasoner.graphs(questions)) + paths
    row(
        "ACP graphs and shortest paths",
        f"{(linking + paths) / len(questions) * 1000:.1f} ms a question, "
        f"{theirs / (linking + paths):.1f} times networkx; "
        f"{whole / len(questions) * 1000:.1f} ms with the AMR, grounding and context links",
    )


def parsing(lab: Workspace) -> None:
    parser = lab.tools.parser
    sentences = [s for question in lab.dev[:PARSED_QUESTIONS] for s in split_sentences(question.text)]
    gold = read_corpus("qald9-test", lab.data.path)
    tests = [tree.metadata["snt"] for tree in gold]
    own = smatch_f1([graph.decode() for graph in parser._parse_sentences(tests)], gold)
    unseeded = Shelf("benchmark", str(time.time()))
    ours = timed(lambda: unseeded.get(sentences, str, parser._parse_sentences, "", BATCH_SIZE))
    theirs = amrlib.load_stog_model(str(amrlib_folder(parser.checkpoint)), device="cpu", num_beams=1)
    score = smatch_f1([graph or EMPTY for graph in theirs.parse_sents(tests, add_metadata=False)], gold)
    ratio = timed(lambda: theirs.parse_sents(sentences)) / ours
    row(
        "Parsing dev",
        f"{ours / PARSED_QUESTIONS * 1000:.0f} ms a question, {ratio:.1f} times amrlib's loop with one "
        f"beam; Smatch {own:.1%} against {score:.1%}",
    )


@torch.no_grad()
def time_stages() -> None:
    lab = Workspace()
    network = baselines.conceptnet_network(lab.tools.store())
    mhgrn(lab, network)
    acp(lab, network)
    del network
    parsing(lab)
