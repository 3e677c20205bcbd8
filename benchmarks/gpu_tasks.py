"""What `make gpu-check` runs. Each task gives numbers that should be the same on every device.

Every input is new to the seed in `assets/seed`, so with an empty cache the networks have to run.
"""

import io
import json
import math
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import torch
from accelerate import Accelerator

from hopscope.core import Explanation, Question, Workspace
from hopscope.core.amr.corpora import TRAINING_WEIGHTS
from hopscope.core.cli import main
from hopscope.core.contract import NO_EDITS
from hopscope.core.roles.tagger import RoleTagger
from hopscope.core.runtime.cards import read_card
from hopscope.core.runtime.files import ASSETS, CHECKPOINTS
from hopscope.core.runtime.hub import HubModel
from hopscope.core.runtime.kernels import sum_by
from hopscope.core.systems.srlgrn.problems import read_problems

SAMPLE = ASSETS / "sample"
SENTENCE = "The otter caught a trout under the old bridge."
CONLL = """\
d 0 0 Otters NNS (TOP(S(NP*) - - (ARG0*)
d 0 1 catch VBP (VP* catch catch.01 (V*)
d 0 2 trout NNS (NP*)))) - - (ARG1*)
"""
TUPLES = "IsA\totter\tmammal\t1\nAtLocation\totter\triver\t1\nUsedFor\tflour\tbake bread\t1\n"


@dataclass(frozen=True)
class Place:
    """Where a task runs."""

    device: str
    folder: Path

    def workspace(self, **options: Any) -> Workspace:
        return Workspace("sample", self.device, **options)

    def command(self, *arguments: object) -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
            if main([*map(str, arguments), "--device", self.device]):
                raise RuntimeError(messages.getvalue().strip())


Numbers = list[float]
Use = Callable[[Path, Place], Numbers]
"""Runs a checkpoint."""


class Task(NamedTuple):
    name: str
    run: Callable[[Place], Numbers]
    is_mixed: bool = False
    """Whether it computes in bfloat16 where it can."""


def _numbers(explanation: Explanation) -> Numbers:
    found = []
    for choice in explanation.choices:
        found += [choice.probability, choice.text_score, choice.graph_score]
        for edge in sorted(choice.edges, key=lambda edge: edge.triple):
            found += [edge.attention, edge.effect]
    return [number for number in found if number is not None]


def _question(workspace: Workspace) -> Question:
    """Its text keeps the seeded parse, as a stand-in's would give ACP nothing to read."""
    asked = workspace.dev[0]
    return Question.ask(asked.text, ["a dry attic", *(choice.text for choice in asked.choices[1:])])


def choose(checkpoint: Path, place: Place) -> Numbers:
    workspace, card = place.workspace(), read_card(checkpoint)
    model = "relation-count" if card["architecture"] == "text" else str(checkpoint)
    text_model = str(checkpoint) if "encoder" in card else "none"
    case = workspace.case(workspace.system(model, text_model), _question(workspace), NO_EDITS)
    return _numbers(case.explanation) + [float(np.nanmax(heat_map.values)) for heat_map in case.heat_maps]


def score_text(name: str, place: Place) -> Numbers:
    workspace = place.workspace()
    return _numbers(workspace.explain(_question(workspace), "relation-count", name))


def parse(checkpoint: Path, place: Place) -> Numbers:
    return [zlib.crc32(graph.encode()) for graph in place.workspace(parser=checkpoint).parse([SENTENCE])]


def tag_roles(checkpoint: Path, place: Place) -> Numbers:
    (tags,) = RoleTagger(checkpoint, torch.device(place.device)).tag_words([SENTENCE.split()], [[2]])
    return [zlib.crc32(json.dumps(tags).encode())]


def read(checkpoint: Path, place: Place) -> Numbers:
    problem = replace(read_problems(SAMPLE / "paragraphs.json")[0], question="Who wrote Frankenstein?")
    answer = place.workspace().reader(checkpoint).answer(problem)
    return [answer.probability, *sorted(answer.steps)]


def complete(checkpoint: Path, place: Place) -> Numbers:
    """Rounding can change which objects the search finds, so the score of a given one is compared."""
    relation = "xWant" if read_card(checkpoint)["settings"]["base"] == "atomic" else "AtLocation"
    completer = place.workspace().completer(checkpoint)
    completer.complete("a sleepy otter", relation)
    return [completer.rate("a sleepy otter", relation, "the river bank").score]


def prove(checkpoint: Path, place: Place) -> Numbers:
    theory = (
        "Pip is a robin.\nAll robins are birds.\nIf something is a bird and is not injured, then it can fly."
    )
    return _numbers(place.workspace().prover(checkpoint).prove(theory, "Pip can fly."))


def repeat_sums(place: Place) -> Numbers:
    """How many different results the same long sum gives."""
    values = torch.linspace(0, 999, 200_000).sin().to(place.device)
    groups = torch.arange(len(values), device=place.device) % 3
    return [len({tuple(sum_by(values, groups, 3).tolist()) for _ in range(10)})]


USES: dict[str, Use] = {"roles": tag_roles, "srlgrn": read, "comet": complete, "prover": prove}


def shipped() -> Iterator[Task]:
    """RNNLogic's rules are not among them: they answer without torch."""
    yield Task("repeated sums", repeat_sums)
    for path in sorted(CHECKPOINTS.glob("*.safetensors")) + sorted(
        CHECKPOINTS.glob("variants/*.safetensors")
    ):
        use = parse if path.stem == "amr-parser" else USES.get(read_card(path)["architecture"], choose)
        yield Task(path.stem, partial(use, path), use is complete)
    for name in ("flan-t5-base", "flan-t5-large"):
        yield Task(name, partial(score_text, name))


def write_data(folder: Path) -> Path:
    """A few training examples for every model."""
    questions = (SAMPLE / "commonsenseqa/dev_rand_split.jsonl").read_text(encoding="utf-8").splitlines()[:4]
    graphs = (ASSETS / "amr/questions-places-test.amr").read_text(encoding="utf-8").split("\n\n")[:8]
    paragraphs = json.loads((SAMPLE / "paragraphs.json").read_bytes())[:1]
    files = {
        "commonsenseqa/train_rand_split.jsonl": "\n".join(questions),
        "commonsenseqa/inhouse_split_qids.txt": "\n".join(json.loads(line)["id"] for line in questions),
        **{f"amr/made-up/{name}.amr": "\n\n".join(graphs) for name in TRAINING_WEIGHTS},
        **{f"srl/{name}.gold_conll": CONLL for name in ("train", "dev")},
        **{f"ckbc/{name}.txt": TUPLES for name in ("train100k", "dev1", "dev2")},
        **{
            f"hotpotqa/hotpot_{name}.json": json.dumps(paragraphs)
            for name in ("train_v1.1", "dev_distractor_v1")
        },
    }
    shutil.copytree(SAMPLE, folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@contextmanager
def recorded_training(is_mixed: bool) -> Iterator[Numbers]:
    """Each step's loss, and the size of the first gradient, unless bfloat16 may blur it.

    Each device has random numbers of its own, so dropout and word masking are left out.
    """
    sizes, backward, clip = [], Accelerator.backward, Accelerator.clip_grad_norm_

    def record_loss(accelerator: Accelerator, loss: torch.Tensor) -> None:
        sizes.append(loss.item())
        backward(accelerator, loss)

    def record_gradient(*arguments: Any) -> None:
        norm = clip(*arguments)
        if len(sizes) == 1 and not is_mixed:
            sizes.append(norm.item())

    with (
        patch.multiple(Accelerator, backward=record_loss, clip_grad_norm_=record_gradient),
        patch.object(torch.nn.functional, "dropout", lambda values, *_, **__: values),
        patch.object(torch, "rand_like", torch.ones_like),
    ):
        yield sizes


def train(arguments: str, settings: str, use: Use | None, is_mixed: bool, place: Place) -> Numbers:
    """Logarithms, so that small losses are compared as closely as large ones."""
    output = place.folder / "trained.safetensors"
    words = [*arguments.split(), *(f"--set={change}" for change in settings.split())]
    if any("ENCODER" in word for word in words):
        encoder = HubModel(**_shipped_encoder()).folder()
        words = [word.replace("ENCODER", str(encoder)) for word in words]
    with recorded_training(is_mixed) as sizes:
        place.command("train", *words, "--data", write_data(place.folder / "data"), "--output", output)
    if use:
        use(output, place)
    return list(map(math.log, sizes))


def _shipped_encoder() -> dict[str, Any]:
    encoder = read_card(CHECKPOINTS / "variants/roberta-base.safetensors")["encoder"]
    return {key: encoder[key] for key in ("name", "revision", "size")}


def trainings() -> Iterator[Task]:
    """A parser and PRover's reader are not run afterwards, as a few steps teach them no language."""
    joint, proving = "--recipe joint --encoder ENCODER", "theories=1 held_in=0 paraphrases=0"
    for name, arguments, settings, use, is_mixed in (
        *(
            (kind, kind, "epochs=3 generated=0", choose, False)
            for kind in ("acp", "mhgrn", "evidence", "relation-count")
        ),
        *(
            (f"{kind}, jointly", f"{kind} {joint}", "epochs=2", choose, True)
            for kind in ("text", "acp", "mhgrn")
        ),
        ("parser", "parser", "steps=2", None, True),
        ("roles", "roles", "epochs=2", tag_roles, True),
        ("srlgrn", "srlgrn", "epochs=2", read, True),
        ("comet", "comet", "passes=[0,0]", complete, True),
        ("prover", "prover", f"{proving} sentences=100 epochs=2", None, False),
        ("prover, the paper's encoder", "prover", f"{proving} encoder=ENCODER epochs=0.5", prove, True),
        ("rnnlogic", "rnnlogic", "rules=10 steps=2 rounds=2 triples=10", None, False),
    ):
        yield Task(f"train {name}", partial(train, arguments, settings, use, is_mixed), is_mixed)
