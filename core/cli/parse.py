"""`parse`, `fetch-parser` and `train parser`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from hopscope.core.amr.released import NAME, RELEASE, download_parser
from hopscope.core.cli.options import Command, Result, StateFor
from hopscope.core.cli.terminal import open_workspace
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import check_question_text
from hopscope.core.data.text_files import at_line, read_text


def _parse_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def parse(options: Namespace) -> Result:
    lines = {
        number: line.strip()
        for number, line in enumerate(read_text(options.file).split("\n"), 1)
        if line.strip()
    }
    if not lines:
        raise InputError(f"{options.file.name} is empty")
    for number, line in lines.items():
        with at_line(options.file, number):
            check_question_text(line)
    from hopscope.core.workspace import Workspace

    graphs = Workspace("sample", options.device, options.parser).parse(list(lines.values()))
    pairs = [{"text": line, "penman": graph} for line, graph in zip(lines.values(), graphs, strict=True)]
    return Result("\n\n".join(graphs), {"graphs": pairs})


def fetch_parser(options: Namespace) -> Result:
    folder = download_parser()
    return Result(
        f"amrlib's parser is in {folder}. Use it with --parser {NAME}",
        {"output": str(folder), "url": RELEASE.url},
    )


def train(options: Namespace, changes: dict[str, Any], output: Path, state_for: StateFor) -> Result:
    from hopscope.core.amr.train import STEPS, train_parser

    steps = changes.pop("steps", STEPS)
    if changes or not isinstance(steps, int) or steps < 1:
        raise InputError("the parser's one setting is steps, a positive whole number")
    workspace = open_workspace(options)
    state = state_for(["parser", steps, str(workspace.data.path)])
    train_parser(workspace.data.path, output, state, workspace.tools.device, steps)
    return Result(f"Trained the parser. Use it with --parser {output}", {"output": str(output)})


COMMANDS = (
    Command("parse", parse, _parse_options),
    Command("fetch-parser", fetch_parser),
)
