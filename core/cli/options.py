"""What a command is, and the options that several share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from hopscope.core.contract.errors import InputError

WORKSPACE_OPTIONS = ("device", "parser", "graph", "corpus", "roles", "dataset", "fields")
"""Those that go to `Workspace` as they are, beside `--data`."""
StateFor = Callable[[object], Path]
"""Gives a run's resumable state file. `train` removes it, and all of the same stem, once the run is over."""


class Result(NamedTuple):
    text: str
    data: Any


class Command(NamedTuple):
    name: str
    run: Callable[[Namespace], Result]
    add_options: Callable[[ArgumentParser], object] = lambda parser: None


def add_shared(parser: ArgumentParser, default: object = None) -> None:
    parser.add_argument(
        "--data", metavar="DIR", default=default, help="a data folder, or `sample`; it is remembered"
    )
    parser.add_argument(
        "--dataset", metavar="NAME", default=default, help="commonsenseqa (default) or openbookqa"
    )
    parser.add_argument(
        "--device", default=default, help="cuda, mps or cpu (default: the first that is there)"
    )
    parser.add_argument(
        "--graph", metavar="FILE", default=default, help="a file of triples, in place of ConceptNet"
    )
    parser.add_argument(
        "--field",
        action="append",
        metavar="ROLE=NAME",
        default=default,
        help="the field to read for a role, in --questions, --graph or an imported file; may repeat",
    )
    parser.add_argument(
        "--corpus",
        metavar="PATH",
        default=default,
        help="text for the evidence model: WikiExtractor's output, or a file or folder of text "
        "(default: corpus/ in the data folder)",
    )
    parser.add_argument("--roles", metavar="FILE", default=default, help="a role tagger from `train roles`")
    parser.add_argument(
        "--parser",
        metavar="PARSER",
        default=default,
        help="`amrlib` (see fetch-parser), an amrlib model's folder, or a file from `train parser`",
    )


def add_system(parser: ArgumentParser, text_model: str | None = None) -> None:
    add_models(parser, text_model)
    add_questions(parser)


def add_models(parser: ArgumentParser, text_model: str | None = None) -> None:
    parser.add_argument(
        "--model",
        default="acp",
        help="acp (default), mhgrn, evidence, relation-count, or a name of yours; "
        "evaluate takes every model that train does, but parser",
    )
    parser.add_argument(
        "--text-model",
        default=text_model,
        help="flan-t5-large, flan-t5-base, none, an encoder or an imported run (default: "
        + (text_model or "flan-t5-large, or a joint model's own")
        + ")",
    )
    parser.add_argument(
        "--weight",
        type=float,
        help="of the graph term (default: 0.5, or 1 beside its own text model or none)",
    )


def add_questions(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--questions", type=Path, metavar="FILE", help="a file of questions, in place of the dev set"
    )


def add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="FILE",
        help="weights from `train`, for a model with a task of its own",
    )


def add_repeated(parser: ArgumentParser, name: str, metavar: str, text: str, kind: type = str) -> None:
    parser.add_argument(
        name, action="append", default=[], type=kind, metavar=metavar, help=f"{text}; may repeat"
    )


def add_case(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a question's id")
    parser.add_argument("--question", metavar="TEXT", help="a new question, in place of an id")
    parser.add_argument(
        "--choice", action="append", default=[], metavar="TEXT", help="one of its 2 to 8 choices"
    )
    add_system(parser)
    add_repeated(parser, "--remove", "HEAD,RELATION,TAIL", "cut an edge")
    add_repeated(parser, "--add", "HEAD,RELATION,TAIL", "add a triple")
    add_repeated(parser, "--remove-node", "NODE", "cut all edges of a node")
    add_repeated(parser, "--remove-relation", "RELATION", "switch a relation off")
    parser.add_argument("--amr", type=Path, metavar="FILE", help="PENMAN to use in place of the parser's")


def add_output(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--output",
        type=_export_file,
        metavar="FILE",
        required=required,
        help="write .html, .svg, .png, .pdf or .json",
    )


def _export_file(text: str) -> Path:
    from hopscope.core.export.files import export_format

    export_format(path := Path(text))
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist")
    return path
