"""Accuracy, controls, faithfulness and Smatch: `python benchmarks/accuracy.py DATA [SECTION ...]`."""

import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

from smatch_score import smatch_f1
from soundness import soundness

from hopscope.core import Workspace
from hopscope.core.amr.corpora import TRAINING_WEIGHTS, read_corpus
from hopscope.core.analysis.comparison import compare
from hopscope.core.analysis.runs import Run, evaluate, text_alone
from hopscope.core.data.json_stream import json_records
from hopscope.core.explain.faithfulness import correlation_sentence, headline
from hopscope.core.measures.statistics import p_text, rate_text
from hopscope.core.models.checkpoints import load_model
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.reasoner import CONTROLS
from hopscope.core.models.registry import resolve

TEST_SETS = {
    "qald9-test": ["qald9-test"],
    "little-prince-test": ["little-prince-test"],
    "questions-test": ["questions-events-test", "questions-places-test"],
}


def accuracy(run: Run) -> str:
    return rate_text(run.accuracy) if run.accuracy else "no answers"


def against(run: Run, other: Run) -> str:
    paired = compare(run, other)
    gain, low, high = (f"{share * 100:+.1f}" for share in paired.gain)
    return f"{gain} points ({low} to {high}), {p_text(paired.p_value)}"


def graph_models(lab: Workspace) -> None:
    print("Relation count:", accuracy(lab.evaluate("relation-count", "none")))
    for model in ("acp", "mhgrn"):
        alone = lab.evaluate(model, "none")
        print(f"{alone.name}: {accuracy(alone)}")
        for control, title in CONTROLS.items():
            damaged = lab.evaluate(model, "none", control=control)
            print(f"  {title}: {accuracy(damaged)}; {against(damaged, alone)}")
        for text_model in ("flan-t5-base", "flan-t5-large"):
            run = lab.evaluate(model, text_model)
            print(
                f"  {run.name}: {accuracy(run)}; over {accuracy(text_alone(run))}: "
                f"{against(run, text_alone(run))}"
            )
        start = time.perf_counter()
        measured = lab.faithfulness(model)
        print(
            " ", *headline(measured), correlation_sentence(measured), f"({time.perf_counter() - start:.0f} s)"
        )


def flan_exposure(lab: Workspace) -> None:
    """Flan's training mixture holds ECQA, which reuses part of the dev set."""
    for path in lab.data.find_all("commonsenseqa/ecqa/flan_rationales.jsonl"):
        seen = {row["id"] for _, row in json_records(path)}
        for title, wanted in (("in", True), ("not in", False)):
            questions = [question for question in lab.dev if (question.id in seen) == wanted]
            print(f"The {len(questions)} questions {title} Flan's ECQA file:")
            for model, text_model in product(("acp", "mhgrn"), ("none", "flan-t5-base", "flan-t5-large")):
                run = lab.evaluate(model, text_model, questions)
                alone = text_alone(run)
                print(
                    f"  {run.name}: {accuracy(run)}",
                    f"over {accuracy(alone)}: {against(run, alone)}" if alone.marks else "",
                )


def joint(lab: Workspace) -> None:
    for kind in ("acp", "mhgrn"):
        run = lab.evaluate(kind, "roberta-large")
        print(
            f"{run.name}: {accuracy(run)}; over {accuracy(text_alone(run))}: {against(run, text_alone(run))}"
        )
    alone = text_alone(lab.evaluate("mhgrn", "roberta-base"))
    print("RoBERTa alone:", accuracy(alone))
    for kind in ("acp", "mhgrn"):
        for title, run in {
            "frozen, added": lab.evaluate(kind, "roberta-base"),
            "joint": lab.evaluate(f"{kind}-roberta"),
            "joint, its text term alone": text_alone(lab.evaluate(f"{kind}-roberta")),
            "joint, shuffled": lab.evaluate(f"{kind}-roberta", control="shuffled"),
        }.items():
            print(f"  {kind}, {title}: {accuracy(run)}; {against(run, alone)}")


def all_relations(lab: Workspace) -> None:
    """The shipped weights, not trained again, on a ConceptNet with its dictionary relations."""
    for kind in ("acp", "mhgrn"):
        model, version = load_model(resolve(kind))
        model.settings = replace(model.settings, all_relations=True)
        reasoner = NetworkReasoner(model, version, lab.tools)
        for text_model in ("none", "flan-t5-base"):
            system = replace(lab.system(kind, text_model), reasoner=reasoner)
            run = evaluate(system, lab.dev)
            without = evaluate(system, lab.dev, "no-edges") if text_model == "none" else text_alone(run)
            print(
                f"{run.name}, all relations: {accuracy(run)};",
                f"over {accuracy(without)}: {against(run, without)}",
            )


def funnel(lab: Workspace) -> None:
    for model in ("acp", "mhgrn"):
        lost = lab.analyse(model, "none").funnel
        print(f"{model}, questions lost at each stage:", {stage: len(ids) for stage, ids in lost.items()})


def openbookqa(lab: Workspace) -> None:
    science = Workspace(lab.data.path, dataset="openbookqa")
    for model, text_model in product(("acp", "mhgrn"), ("none", "flan-t5-base", "flan-t5-large")):
        run = science.evaluate(model, text_model)
        without = (
            science.evaluate(model, "none", control="no-edges") if text_model == "none" else text_alone(run)
        )
        print(f"OpenBookQA, {run.name}: {accuracy(run)}; over {accuracy(without)}: {against(run, without)}")


def parser(lab: Workspace) -> None:
    def letters(sentence: str) -> str:
        return "".join(filter(str.isalnum, sentence.lower()))

    trained = {
        letters(tree.metadata["snt"])
        for name in TRAINING_WEIGHTS
        for tree in read_corpus(name, lab.data.path)
    }
    for name, corpora in TEST_SETS.items():
        whole = [tree for corpus in corpora for tree in read_corpus(corpus, lab.data.path)]
        unseen = [tree for tree in whole if letters(tree.metadata["snt"]) not in trained]
        scores = [
            smatch_f1(lab.parse([tree.metadata["snt"] for tree in gold]), gold) for gold in (whole, unseen)
        ]
        print(
            f"{name}: Smatch {scores[0]:.1%} on all {len(whole)}, {scores[1]:.1%} on the {len(unseen)} "
            "in no training corpus"
        )
    graphs = lab.parse([question.text for question in lab.dev])
    for check, (passed, count) in soundness(lab.dev, graphs).items():
        print(f"Dev, {check}: {passed} of {count}, {passed / count:.1%}")


if __name__ == "__main__":
    workspace = Workspace(Path(sys.argv[1]))
    sections = graph_models, flan_exposure, joint, all_relations, funnel, openbookqa, parser
    for section in sections:
        if section.__name__ in sys.argv[2:] or not sys.argv[2:]:
            section(workspace)
