"""The commands and their options."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import NoReturn

from hopscope.core.contract.errors import InputError

WORKSPACE_OPTIONS = ("device", "parser", "graph", "corpus", "roles", "dataset", "fields")
"""Those that go to `Workspace` as they are, beside `--data`."""
DATA_TO_FETCH = {
    "hotpotqa": "systems.srlgrn.data:DEV_DOWNLOADS",
    "hotpotqa-train": "systems.srlgrn.data:ALL_DOWNLOADS",
    "kgc": "systems.rnnlogic.data:DOWNLOADS",
    "ruletaker": "systems.prover.download:DOWNLOADS",
    "srl": "roles.download:download_roles",
    "ckbc": "systems.comet.data:CKBC_DOWNLOADS",
    "atomic": "systems.comet.data:ATOMIC_DOWNLOADS",
}
"""Each names its downloads, or a function that builds the data from others."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def _add_shared(parser: ArgumentParser, default: object = None) -> None:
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


def _add_system(parser: ArgumentParser, text_model: str | None = None) -> None:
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
    _add_questions(parser)


def _add_questions(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--questions", type=Path, metavar="FILE", help="a file of questions, in place of the dev set"
    )


def _add_checkpoint(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoint",
        type=Path,
        metavar="FILE",
        help="weights from `train`, for a model with a task of its own",
    )


def _add_case(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a question's id")
    parser.add_argument("--question", metavar="TEXT", help="a new question, in place of an id")
    parser.add_argument(
        "--choice", action="append", default=[], metavar="TEXT", help="one of its 2 to 8 choices"
    )
    _add_system(parser)
    for name, metavar, text in (
        ("--remove", "HEAD,RELATION,TAIL", "cut an edge"),
        ("--add", "HEAD,RELATION,TAIL", "add a triple"),
        ("--remove-node", "NODE", "cut all edges of a node"),
        ("--remove-relation", "RELATION", "switch a relation off"),
    ):
        parser.add_argument(name, action="append", default=[], metavar=metavar, help=f"{text}; may repeat")
    parser.add_argument("--amr", type=Path, metavar="FILE", help="PENMAN to use in place of the parser's")


def build_parser() -> ArgumentParser:
    top = _Parser(
        prog="hopscope",
        description=(
            "See why a graph-reasoning model answered as it did. With no command, start the dashboard."
        ),
    )
    top.set_defaults(command="cli.serve:serve")
    top.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    top.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1; beyond loopback, visitors only read"
    )
    top.add_argument(
        "--allow-writes", action="store_true", help="let visitors beyond loopback store and download"
    )
    top.add_argument("--read-only", action="store_true", help="read-only on loopback too, as behind a proxy")
    top.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name under which a proxy serves the writable dashboard",
    )
    top.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_shared(top)
    commands = top.add_subparsers(metavar="COMMAND")

    def command(name: str, target: str, summary: str) -> ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=summary)
        parser.set_defaults(command=target)
        parser.add_argument("--json", action="store_true", help="print JSON")
        _add_shared(parser, SUPPRESS)
        return parser

    prepare = command(
        "prepare", "cli.prepare:prepare", "build the ConceptNet store and run the models on the dev set"
    )
    prepare.add_argument("--download", action="store_true", help="fetch the official data first")

    explain = command("explain", "cli.explain:explain", "explain one answer, with or without edits")
    _add_case(explain)
    explain.add_argument("--against", metavar="LABEL", help="find the fewest cuts that put this choice ahead")

    export = command(
        "export", "cli.explain:export", "write an explanation as .html, .svg, .png, .pdf or .json"
    )
    _add_case(export)
    export.add_argument("--output", type=Path, metavar="FILE", required=True)
    export.add_argument(
        "--stage", default="attention", help="amr, expansion, pruned, subgraph, attention or paths"
    )
    export.add_argument(
        "--width", choices=["attention", "effect"], default="attention", help="what sets edge width"
    )
    export.add_argument("--reveal", action="store_true", help="do not mask offensive words")

    evaluate = command("evaluate", "cli.analyse:evaluate", "measure accuracy")
    _add_system(evaluate)
    _add_checkpoint(evaluate)
    evaluate.add_argument("--control", choices=["no-edges", "shuffled", "relations-shuffled", "no-direct"])
    evaluate.add_argument("--save", metavar="NAME", help="keep the run under this name")
    evaluate.add_argument("--overwrite", action="store_true", help="replace a run of that name")

    errors = command("errors", "cli.analyse:errors", "list the wrong answers and their causes")
    _add_system(errors)
    errors.add_argument("--csv", type=Path, metavar="FILE", help="write them to a CSV file too")

    faithfulness = command("faithfulness", "cli.analyse:faithfulness", "test attention by cutting edges")
    _add_system(faithfulness, "none")
    _add_checkpoint(faithfulness)

    importing = command("import", "cli.analyse:import_predictions", "read another model's predictions")
    importing.add_argument(
        "file", type=Path, metavar="FILE", help="answers or scores by question id, or an evaluation log"
    )
    importing.add_argument("--name", required=True, help="use it later as --model NAME or --text-model NAME")
    importing.add_argument("--overwrite", action="store_true", help="replace a run of that name")
    _add_questions(importing)

    read = command("read", "systems.srlgrn.command:read", "answer a question from paragraphs, with SRLGRN")
    read.add_argument("file", type=Path, metavar="PARAGRAPHS_FILE", help="a blank line between paragraphs")
    read.add_argument("--question", metavar="TEXT", required=True)
    read.add_argument("--model", default="srlgrn", type=str.lower, choices=["srlgrn", "srlgrn-no-graph"])
    _add_checkpoint(read)
    read.add_argument(
        "--remove", action="append", default=[], metavar="TITLE,Sentence,N", help="cut a sentence; may repeat"
    )
    read.add_argument("--effects", action="store_true", help="read again without each sentence")
    read.add_argument("--output", type=Path, metavar="FILE", help="write .html, .svg, .png, .pdf or .json")

    rules = command(
        "rules", "systems.rnnlogic.command:rules", "rank a query's answers by learned rules, with RNNLogic"
    )
    rules.epilog = (
        "Here --dataset is family (the default, a sample), conceptnet, kinship, umls, wn18rr, fb15k-237, "
        "or a file or folder of your own triples."
    )
    rules.add_argument("head", metavar="HEAD")
    rules.add_argument("relation", metavar="RELATION")
    rules.add_argument("--inverse", action="store_true", help="ask for the heads of triples that end in HEAD")
    rules.add_argument("--tail", metavar="NAME", help="weigh this answer alone, without its own edge")
    rules.add_argument("--top", type=int, default=10, metavar="N", help="how many answers (default: 10)")
    for name, metavar, text in (
        ("--remove", "HEAD,RELATION,TAIL", "cut an edge"),
        ("--add", "HEAD,RELATION,TAIL", "add an edge"),
        ("--remove-rule", "RELATION,...", "switch off the rule with this body"),
    ):
        rules.add_argument(name, action="append", default=[], metavar=metavar, help=f"{text}; may repeat")
    _add_checkpoint(rules)
    rules.add_argument("--output", type=Path, metavar="FILE", help="write .html, .svg, .png, .pdf or .json")

    complete = command(
        "complete",
        "systems.comet.command:complete",
        "write the objects of a subject and a relation, with COMET",
    )
    complete.add_argument("subject", metavar="SUBJECT", help="a phrase, or an event of PersonX")
    complete.add_argument(
        "relation", metavar="RELATION", help="of ConceptNet, as AtLocation, or of ATOMIC, as xWant"
    )
    complete.add_argument("--decoding", default="beam", type=str.lower, choices=["greedy", "beam", "top-k"])
    complete.add_argument("--count", type=int, default=5, help="the number of beams, or k (default: 5)")
    complete.add_argument("--seed", type=int, default=0, help="for top-k")
    complete.add_argument(
        "--object", action="append", default=[], metavar="TEXT", help="score this object instead; may repeat"
    )
    _add_checkpoint(complete)
    complete.add_argument(
        "--output", type=Path, metavar="FILE", help="write .html, .svg, .png, .pdf or .json"
    )

    prove = command(
        "prove", "systems.prover.command:prove", "prove a statement from facts and rules, with PRover"
    )
    prove.add_argument(
        "file", type=Path, metavar="THEORY_FILE", help="a sentence a line, a list or a paragraph"
    )
    prove.add_argument("statement", metavar="STATEMENT")
    _add_checkpoint(prove)
    prove.add_argument(
        "--remove",
        action="append",
        default=[],
        type=int,
        metavar="N",
        help="leave out sentence N; may repeat",
    )
    prove.add_argument("--output", type=Path, metavar="FILE", help="write .html, .svg, .png, .pdf or .json")

    fetch = command("fetch-data", "cli.fetch:fetch_data", "download the data of one of the other models")
    fetch.add_argument("name", type=str.lower, choices=list(DATA_TO_FETCH))

    parse = command("parse", "cli.parse:parse", "parse a question a line into AMR")
    parse.add_argument("file", type=Path, metavar="FILE")

    command("fetch-parser", "cli.parse:fetch_parser", "download amrlib's released AMR parser")

    train = command("train", "cli.train:train", "train a model")
    train.add_argument(
        "model",
        metavar="MODEL",
        help="acp, mhgrn, evidence, relation-count, srlgrn, comet, rnnlogic, prover, parser, roles, "
        "a plug-in, or text (with --recipe joint)",
    )
    train.add_argument(
        "--recipe",
        choices=["frozen", "joint"],
        default="frozen",
        help="frozen (default) trains the graph model alone; joint fine-tunes --encoder with it",
    )
    train.add_argument("--encoder", metavar="NAME", help="any Hugging Face encoder, or its folder")
    train.add_argument(
        "--start",
        action="append",
        default=[],
        metavar="FILE_OR_NAME",
        help="a checkpoint to start from; may repeat",
    )
    train.add_argument("--name", help="use it later as --model NAME (default: MODEL-local)")
    train.add_argument("--output", type=Path, metavar="FILE", help="write the weights here instead")
    train.add_argument("--overwrite", action="store_true", help="replace existing weights")
    train.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting; may repeat"
    )

    seed = command("seed", "cli.prepare:seed", "compute the cache seed that ships in assets/seed")
    seed.add_argument("--output", type=Path, metavar="DIR", required=True)
    return top
