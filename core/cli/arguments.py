"""The table of commands. Their options lie beside them, in modules that load models only when one runs."""

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from hopscope.core.cli import serve
from hopscope.core.cli.options import Command, add_shared
from hopscope.core.contract.errors import InputError
from hopscope.core.systems import catalog

_SUMMARIES = {
    "prepare": "build the ConceptNet store and run the models on the dev set",
    "explain": "explain one answer, with or without edits",
    "export": "write an explanation as .html, .svg, .png, .pdf or .json",
    "evaluate": "measure accuracy",
    "errors": "list the wrong answers and their causes",
    "faithfulness": "test attention by cutting edges",
    "probe": "test whether a model uses a fact as a person would",
    "import": "read another model's predictions",
    "parse": "parse a question a line into AMR",
    "fetch-parser": "download amrlib's released AMR parser",
    "train": "train a model",
    "fetch-data": "download the data of one of the other models",
    "seed": "compute the cache seed that ships in assets/seed",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def build_parser(arguments: Sequence[str] = ()) -> ArgumentParser:
    """Only a command that `arguments` name gets its options, so that `--help` imports none."""
    top = _Parser(
        prog="hopscope",
        description="See why a graph-reasoning model answered as it did. "
        "With no command, start the dashboard.",
    )
    top.set_defaults(run=serve.serve, command="")
    serve.add_options(top)
    add_shared(top)
    commands = top.add_subparsers(metavar="COMMAND")

    summaries = _SUMMARIES | {spec.command: spec.summary for spec in catalog.SPECS.values() if spec.command}
    for name, summary in summaries.items():
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument("--json", action="store_true", help="print JSON")
        add_shared(parser, SUPPRESS)
        if name in arguments:
            command = _command(name)
            parser.set_defaults(command=name, run=command.run)
            command.add_options(parser)
    return top


def _command(name: str) -> Command:
    for system, spec in catalog.SPECS.items():
        if spec.command == name:
            module = catalog.part(system, "command")
            return Command(name, module.run, module.add_options)
    from hopscope.core.cli import analyse, explain, fetch, parse, prepare, train

    modules = analyse, explain, fetch, parse, prepare, train
    commands: list[Command] = [command for module in modules for command in module.COMMANDS]
    return next(command for command in commands if command.name == name)
