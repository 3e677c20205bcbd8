"""Three seeds and the papers' ablations: `python benchmarks/ablations.py DATA FOLDER [SECTION ...]`.

Each model is trained as the shipped ones were, with no generated questions. It is kept in FOLDER, so a
stopped run goes on.
"""

import json
import sys
import time
from itertools import combinations
from pathlib import Path
from statistics import mean

import torch
import vl_convert

from hopscope.core import Workspace
from hopscope.core.analysis.comparison import compare
from hopscope.core.analysis.runs import text_alone
from hopscope.core.contract import NO_EDITS
from hopscope.core.data.splits import training_split
from hopscope.core.explain.case import Case
from hopscope.core.measures.statistics import p_text, rate_text
from hopscope.core.models.checkpoints import new_model, save_model
from hopscope.core.models.network_reasoner import NetworkReasoner
from hopscope.core.models.reasoner import whole_variants
from hopscope.core.models.train import read_examples, train_model

SEEDS = (0, 1, 2)
ABLATIONS = {
    "acp": {
        "As shipped": {},
        "Paper's head": {"head": "paper"},
        "No link term": {"link_term": False},
        "Full graph": {"anchors": "all"},
        "ConceptNet only": {"anchors": "grounded"},
        "AMR only": {"anchors": "none", "context_links": 0},
    },
    "mhgrn": {
        "As shipped, K = 2": {},
        "No type transform": {"type_transform": False},
        "No relational attention": {"relational_attention": False},
        "No context links": {"context_links": 0},
        "K = 1": {"hops": 1},
        "K = 3": {"hops": 3},
        "K = 4": {"hops": 4},
    },
}
_GRAPH_SETTINGS = ("anchors", "context_links", "hops")
_examples = {}


def trained(lab: Workspace, folder: Path, kind: str, changes: dict) -> str:
    path = folder / ("-".join([kind, *(f"{key}={value}" for key, value in changes.items())]) + ".safetensors")
    if not path.exists():
        torch.manual_seed(changes.get("seed", 0))
        model = new_model(kind, changes)
        reasoner, graphs = NetworkReasoner(model, "", lab.tools), (kind, *map(changes.get, _GRAPH_SETTINGS))
        if graphs not in _examples:
            _examples.clear()
            _examples[graphs] = read_examples(reasoner, training_split(lab.data)[0])
        train_model(model, _examples[graphs], path.with_suffix(".pt"))
        save_model(model, kind, path)
        path.with_suffix(".pt").unlink()
    return str(path)


def top_paths(lab: Workspace, model: str) -> list[tuple[str, tuple]]:
    """Each question's answer by the graph alone, and that answer's heaviest path."""
    cases = Case.open_many(lab.system(model, "none"), lab.dev, [NO_EDITS] * len(lab.dev))
    answers, found = lab.evaluate(model, "none").predictions, []
    for case in cases:
        answer = answers[case.question.id]
        walks = case.trace.walks[case.question.labels.index(answer)]
        found.append((answer, tuple(case.graph.edges[i].triple for i in walks[0].edges) if walks else ()))
    return found


def seeds(lab: Workspace, folder: Path, kind: str) -> None:
    models = [trained(lab, folder, kind, {"seed": seed} if seed else {}) for seed in SEEDS]
    for text_model, control in (
        *(("none", control) for control in (None, "no-edges", "shuffled")),
        *((text_model, None) for text_model in ("flan-t5-base", "flan-t5-large")),
    ):
        runs = [lab.evaluate(model, text_model, control=control) for model in models]
        each = [
            f"{run.accuracy.value:.1%}"
            + ("" if text_model == "none" else f" ({p_text(compare(run, text_alone(run)).p_value)})")
            for run in runs
        ]
        average = mean(run.accuracy.value for run in runs)
        print(
            f"{kind}, text {text_model}, {control or 'whole graph'}: {average:.1%}, from", *each, flush=True
        )
    pairs = [
        pair
        for first, second in combinations([top_paths(lab, model) for model in models], 2)
        for pair in zip(first, second, strict=True)
    ]
    paths = [a[1] == b[1] for a, b in pairs if a[0] == b[0] and a[1]]
    print(
        f"{kind}: two seeds give the same answer on {mean(a[0] == b[0] for a, b in pairs):.1%}; "
        f"where it has a path, the same top path on {mean(paths):.1%} of those",
        flush=True,
    )


def forward_milliseconds(lab: Workspace, model: str) -> float:
    reasoner = lab.system(model, "none").reasoner
    variants = whole_variants(reasoner, lab.dev, reasoner.graphs(lab.dev))
    start = time.process_time()
    for first in range(0, len(variants), 32):
        reasoner.score(variants[first : first + 32])
    return (time.process_time() - start) / len(variants) * 1000


def ablations(lab: Workspace, folder: Path, kind: str) -> None:
    rows, shipped = [], lab.evaluate(trained(lab, folder, kind, {}), "none")
    for title, changes in ABLATIONS[kind].items():
        model = trained(lab, folder, kind, changes)
        run, milliseconds = lab.evaluate(model, "none"), forward_milliseconds(lab, model)
        paired = p_text(compare(run, shipped).p_value) if changes else ""
        print(
            f"| {kind.upper()} | {title} | {rate_text(run.accuracy)} | {paired} | {milliseconds:.2f} |",
            flush=True,
        )
        hops = changes.get("hops", 2) if "K =" in title else None
        rows.append(
            {"model": kind.upper(), "title": title, "K": hops, "ms": milliseconds} | run.accuracy._asdict()
        )
    (folder / f"{kind}.json").write_text(json.dumps(rows))


def chart(folder: Path) -> None:
    rows = [row for kind in ABLATIONS for row in json.loads((folder / f"{kind}.json").read_text())]
    accuracy = {
        "type": "quantitative",
        "title": "Dev accuracy, with its 95% interval",
        "axis": {"format": "%", "tickCount": 6},
        "scale": {"zero": False},
    }
    colour = {
        "field": "model",
        "title": None,
        "scale": {"range": ["#b35c00", "#0072b2"]},
        "legend": {"orient": "top"},
    }
    by_variant = {
        "width": 340,
        "transform": [{"calculate": "datum.model + ': ' + datum.title", "as": "name"}],
        "encoding": {"y": {"field": "name", "sort": None, "title": None}, "color": colour},
        "layer": [
            {"mark": "rule", "encoding": {"x": {"field": "low", **accuracy}, "x2": {"field": "high"}}},
            {
                "mark": {"type": "circle", "size": 70, "opacity": 1},
                "encoding": {"x": {"field": "value", **accuracy}},
            },
        ],
    }
    by_hops = {
        "width": 160,
        "height": 260,
        "transform": [{"filter": "isValid(datum.K)"}],
        "mark": {"type": "line", "point": True},
        "encoding": {
            "x": {"field": "K", "type": "ordinal", "title": "MHGRN's K", "axis": {"labelAngle": 0}},
            "y": {"field": "ms", "type": "quantitative", "title": "Forward pass, ms a question"},
            "color": colour,
        },
    }
    config = {"axis": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 260}}
    spec = {
        "data": {"values": rows},
        "hconcat": [by_variant, by_hops],
        "background": "white",
        "config": config,
    }
    (folder / "ablations.png").write_bytes(vl_convert.vegalite_to_png(spec, scale=2))


if __name__ == "__main__":
    workspace, output = Workspace(Path(sys.argv[1])), Path(sys.argv[2])
    output.mkdir(parents=True, exist_ok=True)
    sections = {
        f"{kind}-{section.__name__}": lambda s=section, k=kind: s(workspace, output, k)
        for kind in ABLATIONS
        for section in (seeds, ablations)
    } | {"chart": lambda: chart(output)}
    for name in sys.argv[3:] or sections:
        sections[name]()
