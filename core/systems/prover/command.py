"""`prove`, and `train` and `evaluate` for PRover. Input is checked before the model loads."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hopscope.core.cli.options import Result, StateFor, add_checkpoint, add_output, add_repeated
from hopscope.core.cli.terminal import notify
from hopscope.core.contract import Edits, Explanation
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.data.text_files import read_text
from hopscope.core.runtime.settings import read_settings
from hopscope.core.systems.prover import data as ruletaker
from hopscope.core.systems.prover.paraphrases import labelled
from hopscope.core.systems.prover.problems import Problem
from hopscope.core.systems.prover.settings import ROUNDS, Settings

Figures = Mapping[str, Mapping[str, float]]
TUNING_THEORIES_FOR_A_TRANSFORMER = 10
"""It reads a theory anew for each statement, so the whole tuning set would take hours on a CPU."""


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="THEORY_FILE", help="a sentence a line, a list or a paragraph"
    )
    parser.add_argument("statement", metavar="STATEMENT")
    add_checkpoint(parser)
    add_repeated(parser, "--remove", "N", "leave out sentence N", int)
    add_output(parser)


def run(options: Namespace) -> Result:
    problem = Problem.ask(read_text(options.file), options.statement)
    if absent := [number for number in options.remove if not 1 <= number <= len(problem.sentences)]:
        raise InputError(f"there is no sentence {absent[0]}; the theory has {len(problem.sentences)}")
    from hopscope.core.systems.prover.scorer import sentence_name
    from hopscope.core.systems.prover.system import open_system
    from hopscope.core.workspace import Workspace

    edits = Edits([sentence_name(number - 1) for number in options.remove])
    system = open_system(Workspace(options.data, options.device).tools, options.checkpoint)
    explanation = system.explain(problem, edits)
    notify(*explanation.notices)
    if options.output:
        explanation.save(options.output)
        notify(f"Wrote {options.output}.")
    return _proved(problem, explanation)


def _proved(problem: Problem, explanation: Explanation) -> Result:
    from hopscope.core.explain.verdict import percent

    proof, choice = explanation.proof, explanation.choice(explanation.prediction)
    assert proof and choice.probability is not None
    evidence = {edge.triple: edge for edge in choice.edges}
    ids = {step.triple: "NAF" if step.kind == "naf" else step.triple.tail for step in proof.steps}
    lines, nodes, edges = [f"{choice.text}  ({percent(choice.probability)})", ""], [], []
    if proof.is_failure:
        lines.append("No proof. The rules tried:" if proof.steps else "No fact or rule could prove it.")
    for step in proof.steps:
        found, name = evidence.get(step.triple), ids[step.triple]
        text = found.text if found else "Negation as failure."
        sources = ", ".join(ids[one.source] for one in step.premises)
        lines.append(f"{name:>4}  {text}" + (f"  ← {sources}" if sources else ""))
        if step.kind != "fact" or step.verdict != "valid":
            lines.append(f"        {step.verdict}: {step.note}")
        nodes.append(
            {"id": name, "text": text, "kind": step.kind, "probability": step.probability}
            | {"effect": found.effect if found else None, "check": step.verdict, "note": step.note}
        )
        edges += [
            {"from": ids[source], "to": name, "probability": share, "joining": is_joining}
            for source, share, is_joining in step.premises
        ]
    data = {
        "answer": choice is explanation.choices[0],
        "probability": choice.probability,
        "proof": {
            "nodes": nodes,
            "edges": edges,
            "failed": proof.is_failure,
            "connected": proof.is_connected,
        },
        "checker_answer": proof.checker_answer,
        "sentences": problem.sentences,
        "notices": explanation.notices,
    }
    return Result("\n".join([*lines, "", proof.summary]), data)


def _table(figures: Figures) -> str:
    lines = [
        f"{'Depth':<6}{'n':>7}"
        + "".join(f"{name:>8}" for name in ("Answer", "Nodes", "Edges", "Proof", "Full"))
    ]
    for name, row in figures.items():
        count, *shares = row.values()
        lines.append(f"{name:<6}{count:>7,}" + "".join(f"{share:>8.1%}" for share in shares))
    return "\n".join(lines)


def evaluate(options: Namespace) -> Result:
    names = {name.lower(): name for name in ruletaker.TESTS}
    if (name := (options.dataset or "depth-5").lower()) not in names:
        raise InputError(f"prover has no dataset {options.dataset!r}; choose from {', '.join(names)}")
    path = options.questions or ruletaker.find_split(choose_data(options.data), f"{names[name]}/test")
    problems = ruletaker.read_problems(path)
    from hopscope.core.runtime.devices import choose_device
    from hopscope.core.systems.prover.evaluate import evaluate_network
    from hopscope.core.systems.prover.network import CHECKPOINT, load_network

    network = load_network(options.checkpoint or CHECKPOINT).to(choose_device(options.device))
    figures = evaluate_network(network, problems)
    title = f"PRover on {path.parent.name}/{path.name}: {len(problems):,} theories."
    depths = {depth: row for depth, row in figures.items() if depth != "all"}
    data = figures["all"] | {"accuracy": figures["all"]["answer"], "depths": depths}
    return Result(f"{title}\n{_table(figures)}", data)


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    settings, data = read_settings(Settings, changes, "prover"), choose_data(options.data)
    names = (ruletaker.TUNING, *ruletaker.HELD_IN) if settings.held_in else ()
    tuning, *held_in = [ruletaker.read_problems(ruletaker.find_split(data, name)) for name in names] or [[]]
    is_ours = settings.encoder == ROUNDS
    paraphrases = labelled(ruletaker.find_paraphrases(data)) if settings.paraphrases and is_ours else []
    from hopscope.core.runtime.devices import choose_device
    from hopscope.core.systems.prover.evaluate import evaluate_network
    from hopscope.core.systems.prover.network import load_network
    from hopscope.core.systems.prover.train import train_prover, training_problems

    device = choose_device(options.device)
    problems = training_problems([problem for split in held_in for problem in split], settings)
    state = state_for(["prover", asdict(settings), [one.sentences for one in problems], paraphrases])
    train_prover(problems, paraphrases, settings, device, output, state)
    lines, figures = [f"Trained on {len(problems):,} theories. Use it with --checkpoint {output}"], {}
    if tuning := tuning[: None if is_ours else TUNING_THEORIES_FOR_A_TRANSFORMER]:
        figures = evaluate_network(load_network(output).to(device), tuning)
        lines += [f"On {len(tuning):,} tuning theories:", _table(figures)]
    return Result(
        "\n".join(lines),
        {"output": str(output), "n": len(problems), "tuning": figures, "settings": asdict(settings)},
    )
