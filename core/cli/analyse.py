"""`evaluate`, `errors`, `faithfulness`, `probe` and `import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopscope.core.analysis.probes import DEFAULT_COUNT, TESTS
from hopscope.core.analysis.runs import Run, save_run
from hopscope.core.cli.options import Command, Result, add_checkpoint, add_models, add_questions, add_system
from hopscope.core.cli.terminal import notify, open_workspace
from hopscope.core.contract.errors import InputError
from hopscope.core.data.tables import to_csv
from hopscope.core.explain.faithfulness import ORDERS, Faithfulness, correlation_sentence, headline
from hopscope.core.measures.statistics import rate_text
from hopscope.core.runtime.files import checked_name, replacing

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace


def _summary(run: Run, workspace: "Workspace", options: Namespace) -> Result:
    accuracy, is_sample = run.accuracy, workspace.data.is_sample and not options.questions
    text = f"{run.name}: {len(run.outcomes):,} questions, with no answers to score them against."
    if accuracy:
        text = f"{run.name}: {sum(run.marks.values()):,} of {len(run.marks):,} right, {rate_text(accuracy)}."
    if run.unanswered:
        text += f" {len(run.unanswered):,} unanswered."
    if workspace.data.is_sample:
        notify("This uses the model-written sample, so it is not a benchmark figure.")
    data = {
        "n": len(run.outcomes),
        "scored": len(run.marks),
        "correct": sum(run.marks.values()),
        "accuracy": accuracy and accuracy.value,
        "interval": accuracy and [accuracy.low, accuracy.high],
        "unanswered": run.unanswered,
        "sample": is_sample,
        "manifest": run.manifest,
    }
    return Result(text, data)


def _evaluate_options(parser: ArgumentParser) -> None:
    add_system(parser)
    add_checkpoint(parser)
    parser.add_argument("--control", choices=["no-edges", "shuffled", "relations-shuffled", "no-direct"])
    parser.add_argument("--save", metavar="NAME", help="keep the run under this name")
    parser.add_argument("--overwrite", action="store_true", help="replace a run of that name")


def evaluate(options: Namespace) -> Result:
    workspace = open_workspace(options)
    name = options.save and checked_name(options.save)
    questions = workspace.questions(options.questions)
    run = workspace.evaluate(options.model, options.text_model, questions, options.control, options.weight)
    if len(run.outcomes) < len(questions):
        notify(f"The saved run covers {len(run.outcomes):,} of the {len(questions):,} questions.")
    text, data = _summary(save_run(run, name, options.overwrite) if name else run, workspace, options)
    return Result(text, data | {"predictions": run.predictions})


def _errors_options(parser: ArgumentParser) -> None:
    add_system(parser)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write them to a CSV file too")


def errors(options: Namespace) -> Result:
    workspace = open_workspace(options)
    report = workspace.analyse(options.model, options.text_model, options.questions, options.weight)
    if not report.answered:
        raise InputError("these questions have no answers, so there are no errors to find")
    trials = report.trials(report.errors)
    found: list[dict[str, Any]] = [
        {
            "id": row.question.id,
            "prediction": row.outcome.prediction or None,
            "answer": row.question.answer,
            "causes": [cause.name for cause in row.causes],
            "fixable_by": [
                c.name for c in row.causes if (trial := trials.get((row.question.id, c.name))) and trial.fixed
            ],
            "evidence": [cause.evidence for cause in row.causes],
        }
        for row in report.errors
    ]
    if options.csv:
        with replacing(options.csv) as draft:
            draft.write_bytes(
                to_csv([{k: " ".join(v) if isinstance(v, list) else v for k, v in e.items()} for e in found])
            )
    text, data = _summary(report.run, workspace, options)
    lines = [
        f"{e['id']}  said {e['prediction'] or 'nothing'}, gold {e['answer']}  {', '.join(e['causes'])}"
        for e in found
    ]
    counts = {summary.name: len(summary.errors) for summary in report.cause_summaries if summary.errors}
    lines += ["", text, *(f"  {count:5,}  {name}" for name, count in counts.items())]
    return Result("\n".join(lines), data | {"errors": found, "cause_counts": counts})


def _faithfulness_options(parser: ArgumentParser) -> None:
    add_system(parser, "none")
    add_checkpoint(parser)


def faithfulness(options: Namespace) -> Result:
    measured = open_workspace(options).faithfulness(
        options.model, options.text_model, options.questions, options.weight
    )
    return faithfulness_result(measured)


def faithfulness_result(measured: Faithfulness) -> Result:
    ratio, correlation = measured.ratio, measured.correlation
    data = {
        "n": len(measured.ids),
        "falls": {order: float(measured.falls(order).mean()) for order in ORDERS} if measured.ids else {},
        "ratio": ratio and ratio.value,
        "interval": ratio and [ratio.low, ratio.high],
        "correlation": correlation and correlation.value,
    }
    return Result(" ".join([*headline(measured), correlation_sentence(measured)]), data)


def _probe_options(parser: ArgumentParser) -> None:
    add_models(parser, "none")
    parser.add_argument(
        "--count", type=int, default=DEFAULT_COUNT, help=f"questions a probe (default: {DEFAULT_COUNT})"
    )
    parser.add_argument("--seed", type=int, default=0, help="another number draws other questions")
    parser.add_argument(
        "--only", action="append", default=[], choices=TESTS, help="run just this probe; may repeat"
    )


def probe(options: Namespace) -> Result:
    probes = open_workspace(options).probe(
        options.model, options.text_model, options.count, options.seed, options.only, options.weight
    )
    if unasked := [name for name in options.only or TESTS if name not in [found.name for found in probes]]:
        notify(f"Left out, as this graph or model gives them no question: {', '.join(unasked)}.")
    lines = [
        f"{found.name:12}{found.title}: {rate_text(found.rate)} of {found.n:,}; chance {found.chance:.0%}"
        + (", and lower is better" if found.lower_is_better else "")
        for found in probes
    ]
    rows = [
        {
            "name": found.name,
            "n": found.n,
            "rate": found.rate.value,
            "interval": [found.rate.low, found.rate.high],
            "chance": found.chance,
            "lower_is_better": found.lower_is_better,
            "failures": [
                {
                    "question": failure.question.text,
                    "choices": failure.question.model_input[1:],
                    "add": [",".join(triple) for triple in failure.edits.add],
                    "note": failure.note,
                }
                for failure in found.failures
            ],
        }
        for found in probes
    ]
    return Result("\n".join(lines), {"probes": rows})


def _import_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="answers or scores by question id, or an evaluation log"
    )
    parser.add_argument("--name", required=True, help="use it later as --model NAME or --text-model NAME")
    parser.add_argument("--overwrite", action="store_true", help="replace a run of that name")
    add_questions(parser)


def import_predictions(options: Namespace) -> Result:
    checked_name(options.name)
    workspace = open_workspace(options)
    imported = workspace.import_predictions(
        options.file, options.name, options.questions, options.overwrite, options.prediction_fields
    )
    text, data = _summary(imported.run, workspace, options)
    left_out = {"unknown": imported.unknown, "repeated": imported.repeated}
    data |= {"name": options.name, "split_size": imported.split_size, "notices": imported.notices} | left_out
    lines = [imported.reading.sentence, *imported.notices]
    if options.json:
        notify(*lines)
    return Result("\n".join([text, *lines]), data | {"fields": imported.fields})


COMMANDS = (
    Command("evaluate", evaluate, _evaluate_options),
    Command("errors", errors, _errors_options),
    Command("faithfulness", faithfulness, _faithfulness_options),
    Command("probe", probe, _probe_options),
    Command("import", import_predictions, _import_options),
)
