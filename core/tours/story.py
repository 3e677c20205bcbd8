"""The guided tour. Its cases are picked by rule from a run, and its captions are built from their numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hopscope.core.amr.graph import amr_graph
from hopscope.core.analysis.report import Row
from hopscope.core.contract import Edits, Question, plain
from hopscope.core.explain.case import edge_sentence
from hopscope.core.explain.verdict import percent
from hopscope.core.knowledge.relations import fact_sentence
from hopscope.core.language.masking import is_offensive
from hopscope.core.models.titles import text_title
from hopscope.core.picture.captions import link_counts
from hopscope.core.picture.scene import Scene
from hopscope.core.picture.view import View
from hopscope.core.tours.steps import Step, step_scene
from hopscope.core.workspace import Workspace

MODEL, OTHER_MODEL = "acp", "mhgrn"
_CANDIDATES = 20


def guided_tour(workspace: Workspace, questions: Sequence[Question], text_model: str) -> list[Step]:
    """A step is left out if the run has no case that fits it."""

    def clear_rows(model: str) -> list[Row]:
        return _by_clarity(workspace.analyse(model, text_model, questions).answered)

    rows = clear_rows(MODEL)
    helper, fixed = MODEL, list(filter(_is_fixed, rows))
    if not fixed:
        helper, fixed = OTHER_MODEL, list(filter(_is_fixed, clear_rows(OTHER_MODEL)))
    linked = [row for row in rows if _has_gold_link(row)]
    right = [row for row in linked if row.outcome.is_right and _graph_pick(row) == row.question.answer]
    fooled = sorted(
        filter(_is_graph_fooled, linked), key=lambda r: (not _is_broken(r), bool(r.outcome.is_right))
    )
    showcases = [
        r for r in right if r not in fixed[:1] and r.fate and r.fate.links["pruned"] and r.facts.distractors
    ]
    showcases = sorted(showcases[:_CANDIDATES], key=lambda row: _parse_faults(workspace, row.question))
    blank = Step("", "", None, MODEL, text_model)
    steps = [
        step
        for row in showcases[:1]
        for step in _walk_through(workspace, replace(blank, question=row.question), row)
    ]
    steps += [_fixed(replace(blank, model=helper, question=row.question), row) for row in fixed[:1]]
    steps += [_fooled(replace(blank, question=row.question), row) for row in fooled[:1]]
    steps += _live_cut(workspace, blank, (showcases[:1] + right)[:_CANDIDATES])
    return [*steps, replace(blank, title="Your turn", caption="Ask anything, and give two to eight choices.")]


def _is_fixed(row: Row) -> bool:
    by_text = row.outcome.pick(row.outcome.text_scores)
    return bool(row.outcome.is_right) and by_text not in (None, row.question.answer)


def _graph_pick(row: Row) -> str:
    return str(row.outcome.pick(row.outcome.graph_scores))


def _is_graph_fooled(row: Row) -> bool:
    return row.fate is not None and row.fate.distractors.get(_graph_pick(row)) == "kept"


def _is_broken(row: Row) -> bool:
    """The text model alone is right, and the graph's own pick wins."""
    by_text = row.outcome.pick(row.outcome.text_scores)
    return by_text == row.question.answer and row.outcome.prediction == _graph_pick(row)


def _has_gold_link(row: Row) -> bool:
    return row.fate is not None and row.fate.gold == "kept" and len(row.facts.gold_path) == 1


def _by_clarity(rows: Iterable[Row]) -> list[Row]:
    """Short, plain questions about places first: an audience needs no help with those."""

    def difficulty(row: Row) -> tuple[bool, bool, bool, int]:
        is_place = any(triple.relation == "AtLocation" for triple in row.facts.gold_path)
        return (
            not _has_gold_link(row),
            bool(row.facts.negation),
            not is_place,
            abs(len(row.question.text.split()) - 11),
        )

    return sorted(
        (row for row in rows if not is_offensive(" ".join(row.question.model_input))), key=difficulty
    )


def _parse_faults(workspace: Workspace, question: Question) -> int:
    """Nodes that stand for no word, and a missing question word. People's first AMR should be a good one."""
    nodes, _ = amr_graph(workspace.parse([question.text])[0], question.text)
    asks = any(node.id == "amr-unknown" for node in nodes)
    return sum(not node.spans for node in nodes) + (0 if asks else 3)


def _text_model(step: Step) -> str:
    return (
        "no text model" if step.text_model == "none" else f"the language model {text_title(step.text_model)}"
    )


def heaviest_link(scene: Scene) -> str:
    """With the heaviest link from the question, if that is another."""
    answer = scene.choice
    links = [edge for edge in scene.drawn_for(answer) if scene.edges[edge.triple].is_fact]
    top, *others = (
        f"that {edge_sentence(scene.edges[e.triple])} ({percent(e.attention or 0)})" for e in links
    )
    walked = {triple for path in answer.paths for triple in path.edges}
    said = f"For “{answer.text}”, the heaviest link is {top}."
    asked = [name for edge, name in zip(links[1:], others, strict=True) if edge.triple in walked]
    if asked and links[0].triple not in walked:
        return f"{said} Of those from the question, it is {asked[0]}."
    return said


def _walk_through(workspace: Workspace, step: Step, row: Row) -> list[Step]:
    scene = step_scene(workspace, replace(step, view=View("attention")))
    answer, counts = scene.choice, link_counts(scene.graph)
    over_the_cap = f", a size limit drops {counts.capped:,} more" if counts.capped else ""
    story = {
        "amr": (
            "First, what it means",
            "A parser turns the sentence into a graph of who does what. Such a graph is called AMR.",
        ),
        "expansion": (
            "Then, what is known",
            "Each concept is looked up in ConceptNet, a collection of everyday facts. "
            f"It offers {counts.found:,}, such as “{fact_sentence(row.facts.gold_path[0])}”.",
        ),
        "pruned": (
            "Keep what matters",
            "Only the question’s main concept, the doers, their actions and their objects keep their facts. "
            f"This pruning drops {counts.pruned:,}{over_the_cap}, and the model reads {counts.read:,}.",
        ),
        "attention": (
            "Weigh the facts",
            f"A thicker line is a fact that the model attends to more. {heaviest_link(scene)}",
        ),
    }
    opening = "People find this easy. A machine needs facts that the question never states."
    closing = (
        f"Using {_text_model(step)} and this graph, it answers “{answer.text}” with "
        f"{percent(answer.probability or 0)}, which is right."
    )
    return [
        replace(step, title="A question of common sense", caption=opening, shows="question"),
        *(
            replace(step, title=title, caption=caption, view=View(stage), shows="graph")
            for stage, (title, caption) in story.items()
        ),
        replace(step, title="The answer", caption=closing),
    ]


def _fixed(step: Step, row: Row) -> Step:
    question, by_text = row.question, str(row.outcome.pick(row.outcome.text_scores))
    caption = (
        f"Alone, {_text_model(step)} says “{question.choice(by_text).text}”. "
        f"With the graph the answer becomes “{question.choice(row.outcome.prediction).text}”, which is right."
    )
    return replace(
        step,
        title="Where the graph helps",
        caption=caption,
        view=View(only=(by_text, row.outcome.prediction)),
    )


def _fooled(step: Step, row: Row) -> Step:
    """The graph stands alone unless it overrules the text model, whose errors are not ConceptNet's doing."""
    question, wrong = row.question, _graph_pick(row)
    outcome = f"Alone, {_text_model(step)} is right; the graph pulls the answer to this hard distractor."
    if step.text_model == "none" or not _is_broken(row):
        step = replace(step, text_model="none")
        outcome = "With no language model to help, the graph model picks this hard distractor, and is wrong."
    caption = (
        f"ConceptNet ties “{plain(row.facts.concept or '')}” to both “{question.choice(wrong).text}” and "
        f"“{question.choice(str(question.answer)).text}” in the same way. {outcome}"
    )
    return replace(
        step, title="Where it is fooled", caption=caption, view=View(only=(str(question.answer), wrong))
    )


def _live_cut(workspace: Workspace, blank: Step, rows: list[Row]) -> list[Step]:
    for row in rows:
        cut = row.facts.gold_path[0]
        after = workspace.explain(row.question, blank.model, blank.text_model, Edits(remove=[cut])).prediction
        if after != row.outcome.prediction:
            caption = (
                f"Does the answer really rest on “{fact_sentence(cut)}”? Cut that fact, and "
                "the model runs again."
            )
            return [
                replace(
                    blank, title="Put it to the test", caption=caption, question=row.question, live_cut=cut
                )
            ]
    return []
