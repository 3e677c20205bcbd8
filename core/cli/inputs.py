"""Read what the user typed or named before any model code loads, so that bad input is refused at once."""

from argparse import Namespace
from pathlib import Path

from hopscope.core.amr.notation import read_penman
from hopscope.core.amr.released import find_parser
from hopscope.core.cli.tasks import hand_over
from hopscope.core.cli.terminal import notify
from hopscope.core.contract import Edits, Question
from hopscope.core.contract.errors import InputError
from hopscope.core.data.datasets import find_dataset
from hopscope.core.data.fields import PART, VALUES, parse_fields
from hopscope.core.data.layouts import PREDICTION_ROLES, QUESTION_ROLES, TRIPLE_ROLES
from hopscope.core.data.questions import read_question_file
from hopscope.core.data.text_files import check_size, read_text
from hopscope.core.knowledge.relations import as_fact

_PREFIX = "question-"


def read_inputs(options: Namespace) -> None:
    """Replaces `questions` with the file's, and adds `asked` and `edits` for commands on one question.

    `readings` says how each file was read.
    """
    find_parser(options.parser)
    for path in filter(None, (options.graph, getattr(options, "file", None))):
        check_size(Path(path))
    is_handed_over = hand_over(options)
    question_fields = _share_fields(options, is_handed_over)
    options.readings = []
    if is_handed_over:
        return
    if options.dataset:
        find_dataset(options.dataset)
    if options.graph:
        from hopscope.core.knowledge.own_graph import OwnGraph

        graph = OwnGraph(Path(options.graph).expanduser(), options.fields)
        if not graph.path.is_file():
            raise InputError(f"{graph.path} does not exist, or is not a file")
        graph.store()
        options.readings.append(graph.reading)
        if not options.command:  # The dashboard runs until it is stopped.
            notify(graph.reading.sentence, *graph.reading.notices)
    if getattr(options, "questions", None):
        options.questions, reading = read_question_file(options.questions, question_fields)
        options.readings.append(reading)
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


def _share_fields(options: Namespace, is_handed_over: bool) -> dict[str, str]:
    """Give each `--field` to the file that has its role: `prediction_fields`, the questions', or `fields`.

    On `import` a role that both have is the predictions', and the questions' is as in `question-id`.
    """
    # For a system with a task of its own, `--dataset` may name a file of triples.
    has_graph = options.graph or (is_handed_over and options.dataset)
    has_questions = getattr(options, "questions", None) and not is_handed_over
    for_predictions = [*PREDICTION_ROLES, VALUES, PART] if options.command == "import" else []
    for_questions = [*QUESTION_ROLES, VALUES, PART] if has_questions else []
    for_questions = [_PREFIX + role if role in for_predictions else role for role in for_questions]
    for_graph = [*TRIPLE_ROLES, PART] if has_graph else []
    for_graph = [role for role in for_graph if role not in (*for_predictions, *for_questions)]
    roles = [*for_predictions, *for_questions, *for_graph]
    if options.field and not roles:
        raise InputError("--field goes with --questions, --graph or a file to import")
    given = parse_fields("\n".join(options.field or ()), roles)
    options.prediction_fields = {role: given[role] for role in for_predictions if role in given}
    # As text, since the dashboard gets its options through the environment.
    options.fields = "\n".join(f"{role}={given[role]}" for role in for_graph if role in given)
    return {role.removeprefix(_PREFIX): given[role] for role in for_questions if role in given}
