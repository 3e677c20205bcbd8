"""Read what the user typed or named before any model code loads, so that bad input is refused at once."""

from argparse import Namespace
from pathlib import Path

from hopscope.core.amr.notation import read_penman
from hopscope.core.amr.released import find_parser
from hopscope.core.cli.tasks import hand_over
from hopscope.core.contract import Edits, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.datasets import find_dataset
from hopscope.core.data.questions import read_questions
from hopscope.core.data.text_files import check_size, read_text
from hopscope.core.knowledge.relations import as_fact


def read_inputs(options: Namespace) -> None:
    """Replaces `questions` with the file's, and adds `asked` and `edits` for commands on one question."""
    find_parser(options.parser)
    options.fields = None
    for path in filter(None, (options.graph, getattr(options, "file", None))):
        check_size(Path(path))
    if hand_over(options):
        return
    if options.dataset:
        find_dataset(options.dataset)
    if getattr(options, "questions", None):
        options.questions = read_questions(options.questions)
    if "choice" not in options:
        return
    if (options.id is None) == (options.question is None) or (options.id and options.choice):
        raise InputError("give a question's id, or --question with its --choice options")
    options.asked = None if options.question is None else Question.ask(options.question, options.choice)
    amr = read_text(options.amr) if options.amr else None
    options.edits = Edits(options.remove, options.add, options.remove_node, options.remove_relation, amr)
    for triple in options.edits.add:
        as_fact(triple)
    if amr is not None:
        read_penman(amr)
