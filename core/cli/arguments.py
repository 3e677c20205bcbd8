"""The table of commands. Each module holds its commands' options, and loads models only when one runs."""

from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from hopscope.core.cli import analyse, explain, fetch, parse, prepare, serve, train
from hopscope.core.cli.options import add_shared
from hopscope.core.contract.errors import InputError
from hopscope.core.systems import catalog


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def build_parser(arguments: Sequence[str] = ()) -> ArgumentParser:
    """A system's own command gets its options only if `arguments` name it, so that no other is imported."""
    top = _Parser(
        prog="hopscope",
        description="See why a graph-reasoning model answered as it did. "
        "With no command, start the dashboard.",
    )
    top.set_defaults(run=serve.serve, command="")
    serve.add_options(top)
    add_shared(top)
    commands = top.add_subparsers(metavar="COMMAND")

    def add(name: str, summary: str) -> ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.set_defaults(command=name)
        parser.add_argument("--json", action="store_true", help="print JSON")
        add_shared(parser, SUPPRESS)
        return parser

    for module in (prepare, explain, analyse, parse, train, fetch):
        for command in module.COMMANDS:
            parser = add(command.name, command.summary)
            parser.set_defaults(run=command.run)
            command.add_options(parser)
    for system, spec in catalog.SPECS.items():
        if spec.command:
            parser = add(spec.command, spec.summary)
            if spec.command in arguments:
                module = catalog.part(system, "command")
                parser.set_defaults(run=module.run)
                module.add_options(parser)
    return top
