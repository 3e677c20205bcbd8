"""`explain` and `export`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from hopscope.core.amr.propbank import find_senses
from hopscope.core.cli.options import Command, Result, add_case, add_output
from hopscope.core.cli.terminal import notify, open_workspace
from hopscope.core.contract import Explanation, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.explain.contrast import contrast_sentence
from hopscope.core.explain.edits import unmatched_cuts
from hopscope.core.explain.verdict import percent, points, verdict
from hopscope.core.knowledge.relations import as_fact
from hopscope.core.language.masking import revealed
from hopscope.core.runtime.files import replacing

if TYPE_CHECKING:
    from hopscope.core.workspace import Workspace

LISTED = 5


def _question(workspace: "Workspace", options: Namespace) -> Question:
    asked: Question | None = options.asked
    return asked or workspace.question(options.id, options.questions)


def explanation_for(options: Namespace) -> tuple["Workspace", Explanation]:
    workspace, edits = open_workspace(options), options.edits
    question = _question(workspace, options)
    explanation = workspace.explain(question, options.model, options.text_model, edits, options.weight)
    # A true fact that this graph lacks is worth a notice. Anything else is a typing error.
    for triple in map(as_fact, unmatched_cuts(explanation.graph, edits)):
        known = [
            edge.triple
            for edge in workspace.tools.store(all_relations=True).between(triple.head, triple.tail)
        ]
        if triple not in known:
            hint = f"; did you mean {','.join(known[0])}?" if known else ""
            raise InputError(
                f"cannot remove {','.join(triple)}: neither the graph nor ConceptNet has that edge{hint}"
            )
    notify(*explanation.notices)
    return workspace, explanation


def _explain_options(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument("--against", metavar="LABEL", help="find the fewest cuts that put this choice ahead")


def explain(options: Namespace) -> Result:
    workspace, explanation = explanation_for(options)
    lines, data = describe(explanation), asdict(explanation) | {"verdict": " ".join(verdict(explanation))}
    if options.against:
        system = options.model, options.text_model, explanation.edits, options.weight
        found = workspace.contrast(
            explanation.question, explanation.prediction, options.against.upper(), *system
        )
        lines += [
            "",
            contrast_sentence(found, explanation.question),
            *(f"  {','.join(cut)}" for cut in found.cuts or ()),
        ]
        data["contrast"] = asdict(found)
    return Result("\n".join(lines), data)


def _export_options(parser: ArgumentParser) -> None:
    add_case(parser)
    add_output(parser, required=True)
    parser.add_argument(
        "--stage", default="attention", help="amr, expansion, pruned, subgraph, attention or paths"
    )
    parser.add_argument(
        "--width", choices=["attention", "effect"], default="attention", help="what sets edge width"
    )
    parser.add_argument("--reveal", action="store_true", help="do not mask offensive words")


def export(options: Namespace) -> Result:
    from hopscope.core.export.files import export_format, export_scene
    from hopscope.core.picture.view import View
    from hopscope.core.tours.steps import Step, step_scene

    kind = export_format(options.output)
    workspace, explanation = explanation_for(options)
    if options.stage not in (*explanation.stages, "attention"):
        raise InputError(
            f"{explanation.model} has no stage {options.stage!r}; it has {', '.join(explanation.stages)}"
        )
    question = _question(workspace, options)
    system = options.model, explanation.text_model, options.weight
    scene = step_scene(
        workspace, Step("", "", question, *system, options.edits, View(options.stage, options.width))
    )
    token = revealed.set(options.reveal)
    content = export_scene(scene, kind, find_senses(workspace.data))
    revealed.reset(token)
    with replacing(options.output) as draft:
        draft.write_bytes(content)
    return Result(
        f"Wrote {options.output}.", {"output": str(options.output), "prediction": explanation.prediction}
    )


def describe(explanation: Explanation) -> list[str]:
    question, answer = explanation.question, explanation.ranked[0]
    width = max(len(choice.text) for choice in question.choices)
    lines = [question.text, ""]
    for choice in explanation.choices:
        mark = ">" if choice.label == explanation.prediction else " "
        line = f"{mark} {choice.label}  {choice.text:<{width}}"
        line += "" if choice.probability is None else f"  {percent(choice.probability):>4}"
        if explanation.has_text_term:
            line += f"  text {choice.text_score:6.2f}  graph {choice.graph_score:6.2f}"
        lines.append(f"{line}  gold" if choice.label == question.answer else line)
    lines += ["", " ".join(verdict(explanation))]
    sections: dict[str, list[tuple[float | None, float | None, str]]] = {
        "Paths": [(path.attention, path.effect, path.sentence) for path in answer.paths],
        "Edges": [
            (e.attention, e.effect, ",".join(e.triple) + (f"  {e.name}" if e.source == "text" else ""))
            for e in answer.edges
        ],
    }
    for title, rows in sections.items():
        if not rows:
            continue
        columns = "effect in points" if rows[0][0] is None else "attention, effect in points"
        if rows[0][0] is None:
            rows.sort(key=lambda row: -abs(row[1] or 0))
        lines += ["", f"{title} of {answer.label} ({columns}):"]
        lines += [
            f"  {'' if a is None else percent(a):>4} {points(e):>6}  {text}" for a, e, text in rows[:LISTED]
        ]
    return lines


COMMANDS = (
    Command("explain", explain, _explain_options),
    Command("export", export, _export_options),
)
