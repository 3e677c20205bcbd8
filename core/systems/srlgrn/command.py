"""`read`, and `train`, `evaluate` and `faithfulness` for SRLGRN. Input is checked before models load."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopscope.core.cli.options import Result, StateFor, add_checkpoint, add_output, add_repeated
from hopscope.core.cli.terminal import notify
from hopscope.core.contract import Edits
from hopscope.core.contract.errors import InputError
from hopscope.core.data.sources import choose_data
from hopscope.core.data.text_files import read_text
from hopscope.core.measures.statistics import rate_text
from hopscope.core.runtime.settings import read_settings
from hopscope.core.systems.srlgrn import data as hotpot
from hopscope.core.systems.srlgrn.problems import Problem, read_problems
from hopscope.core.systems.srlgrn.settings import ReaderSettings

if TYPE_CHECKING:
    from hopscope.core.systems.srlgrn.evaluate import Evaluation
    from hopscope.core.systems.srlgrn.system import ReadingSystem
    from hopscope.core.workspace import Workspace

FAITHFULNESS_QUESTIONS = 50
"""Each takes some fifty runs of the encoder."""


def _workspace(options: Namespace) -> "Workspace":
    from hopscope.core.workspace import Workspace

    return Workspace(options.data, options.device, roles=options.roles)


def _system(options: Namespace, trained: Path | None = None) -> "ReadingSystem":
    from hopscope.core.systems.srlgrn.system import open_system

    return open_system(_workspace(options).tools, trained or options.checkpoint or options.model)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="PARAGRAPHS_FILE", help="a blank line between paragraphs")
    parser.add_argument("--question", metavar="TEXT", required=True)
    parser.add_argument("--model", default="srlgrn", type=str.lower, choices=["srlgrn", "srlgrn-no-graph"])
    add_checkpoint(parser)
    add_repeated(parser, "--remove", "TITLE,Sentence,N", "cut a sentence")
    parser.add_argument("--effects", action="store_true", help="read again without each sentence")
    add_output(parser)


def run(options: Namespace) -> Result:
    problem, edits = Problem.ask(options.question, read_text(options.file)), Edits(options.remove)
    system = _system(options)
    if edits and (notices := system.case(problem, edits).notices):
        raise InputError(
            f"{notices[0]} Name a sentence of the two chosen paragraphs as TITLE,Sentence,NUMBER"
        )
    from hopscope.core.explain.verdict import percent, points

    found, notices = system.answer(problem, edits), system.notices(problem, edits)
    notify(*notices)
    lines = [f"{found.answer}  ({percent(found.probability)})", "", f"Read: {'; '.join(found.paragraphs)}"]
    lines += [
        f"  {percent(step):>4}  {title}, sentence {place + 1}: {text}"
        for (title, place), text, step in zip(found.facts, found.support, found.steps, strict=False)
    ]
    data = asdict(found) | {"notices": notices}
    if options.effects:
        explanation = system.explain(problem, edits)
        choice = explanation.choice(explanation.prediction)
        lines += ["", f"Each sentence's effect on “{choice.text}”, in points:"]
        lines += [f"  {points(edge.effect):>6}  {','.join(edge.triple)}" for edge in choice.edges]
        data["explanation"] = asdict(explanation)
    if options.output:
        system.explain(problem, edits).save(options.output)
        notify(f"Wrote {options.output}.")
    return Result("\n".join(lines), data)


def _test_problems(options: Namespace) -> list[Problem]:
    if options.questions:
        return read_problems(options.questions)
    return hotpot.split_dev(choose_data(options.data))[0]


def evaluate(options: Namespace) -> Result:
    problems = _test_problems(options)
    result = _system(options).evaluate(problems)
    if result.skipped:
        notify(f"Left out {result.skipped:,} questions that this checkpoint was trained on.")
    means = result.means
    data = {name: mean.value for name, mean in means.items()} | {
        "n": len(result.scores),
        "intervals": {name: [mean.low, mean.high] for name, mean in means.items()},
        "scores": result.scores,
        # As HotpotQA's own scoring script reads them.
        "answer": {name: found.answer for name, found in result.answers.items()},
        "sp": {name: found.facts for name, found in result.answers.items()},
    }
    return Result(f"{options.model} on {len(result.scores):,} questions.\n{_table(result)}", data)


def _table(result: "Evaluation") -> str:
    means = result.means
    rows = [
        f"{part.capitalize():<8} EM {means[f'{part}_em'].value:6.1%}  F1 {rate_text(means[f'{part}_f1'])}"
        for part in ("answer", "support", "joint")
    ]
    return "\n".join([*rows, f"Both gold paragraphs chosen: {means['paragraphs_em'].value:.1%}"])


def faithfulness(options: Namespace) -> Result:
    problems = _test_problems(options)[: None if options.questions else FAITHFULNESS_QUESTIONS]
    from hopscope.core.cli.analyse import faithfulness_result

    return faithfulness_result(_system(options).faithfulness(problems))


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    from hopscope.core.systems.srlgrn.features import Preparer
    from hopscope.core.systems.srlgrn.relevance import Relevance
    from hopscope.core.systems.srlgrn.train import train_srlgrn

    settings = read_settings(ReaderSettings, {"graph": options.model == "srlgrn"} | changes, "srlgrn")
    workspace = _workspace(options)
    problems, tuning = hotpot.training_split(workspace.data)
    preparer = Preparer(Relevance(workspace.tools.device), workspace.tools.tagger)
    content = [(p.id, p.question, p.answer, sorted(p.support)) for p in problems]
    state = state_for(["srlgrn", asdict(settings), preparer.provenance, content])
    train_srlgrn(problems, settings, preparer, output, state)
    lines, data = [f"Trained on {len(problems):,} questions. Use it with --checkpoint {output}"], {}
    if tuning:
        result = _system(options, output).evaluate(tuning)
        lines += [f"On {len(result.scores):,} tuning questions:", _table(result)]
        data = {name: mean.value for name, mean in result.means.items()}
    return Result(
        "\n".join(lines),
        {"output": str(output), "n": len(problems), "tuning": data, "settings": asdict(settings)},
    )
