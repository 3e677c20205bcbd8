"""`train roles` and `evaluate --model roles`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from hopscope.core.cli.options import Result, StateFor
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.roles.corpus import read_annotated, read_split

_TITLES = {
    "gold_predicates": "Arguments, given the predicates",
    "found_predicates": "Arguments of the predicates that it finds",
    "predicates": "Predicates",
}


def evaluate(options: Namespace) -> Result:
    from hopscope.core.roles.evaluate import evaluate_tagger
    from hopscope.core.roles.tagger import CHECKPOINT, RoleTagger
    from hopscope.core.runtime.devices import choose_device

    given = options.questions
    sentences = read_annotated(given) if given else read_split(choose_data(options.data), "test")
    tagger = RoleTagger(options.checkpoint or CHECKPOINT, choose_device(options.device))
    scores = evaluate_tagger(tagger, sentences)
    lines = [
        f"{_TITLES[name]}: F1 {found.f1:.1%} (precision {found.precision:.1%}, recall {found.recall:.1%})"
        for name, found in scores.items()
    ]
    figures = {name: found._asdict() | {"f1": found.f1} for name, found in scores.items()}
    return Result(
        "\n".join([f"The role tagger on {len(sentences):,} sentences.", *lines]),
        {"n": len(sentences), "f1": scores["gold_predicates"].f1} | figures,
    )


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    from hopscope.core.roles.evaluate import evaluate_tagger
    from hopscope.core.roles.tagger import RoleTagger
    from hopscope.core.roles.train import EPOCHS, train_tagger
    from hopscope.core.runtime.devices import choose_device

    epochs = changes.pop("epochs", EPOCHS)
    if changes or type(epochs) is not int or epochs < 1:
        raise InputError("the role tagger's one setting is epochs, a positive whole number")
    data, device = choose_data(options.data), choose_device(options.device)
    sentences, tuning = read_split(data, "train"), read_split(data, "dev")
    state = state_for(["roles", epochs, [(s.words, s.frames) for s in sentences]])
    train_tagger(sentences, output, state, device, epochs)
    f1 = evaluate_tagger(RoleTagger(output, device), tuning)["gold_predicates"].f1
    return Result(
        f"Trained on {len(sentences):,} sentences. Span F1 on dev: {f1:.1%}. Use it with --roles {output}",
        {"output": str(output), "n": len(sentences), "tuning_f1": f1},
    )
