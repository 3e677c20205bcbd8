"""Beside the picture: the chain step by step, and both rounds of paragraph selection."""

from markupsafe import Markup

from hopscope.core.contract import Explanation
from hopscope.core.explain.public import percent, points
from hopscope.core.picture.markup import action, cells, join, lights, table, tag
from hopscope.core.systems.srlgrn.public import Answer, Problem, score, sentence_name


def _note(*words: object) -> Markup:
    return tag("p", words, class_="hs-muted spaced")


def answer_notes(problem: Problem, explanation: Explanation, found: Answer) -> Markup:
    """What the choices cannot show."""
    notes = []
    if found.support and found.answer != explanation.choice(explanation.prediction).text:
        notes.append(f"Free to give any answer, it now says “{found.answer}” ({percent(found.probability)}).")
    if problem.answer and explanation.question.answer is None:
        notes.append(f"The gold answer is “{problem.answer}”, which is not among these choices.")
    return join(tag("p", note, class_="hs-notice") for note in notes)


def chain_panel(problem: Problem, explanation: Explanation, found: Answer, label: str) -> Markup:
    choice = explanation.choice(label)
    if not choice.paths:
        return _note("No sentence is left to read.")
    effects, names = {edge.triple: edge.effect for edge in choice.edges}, explanation.graph.edges
    origins = {
        edge.triple: edge.sentence.origin.replace(" · ", "\xa0·\xa0") for edge in names if edge.sentence
    }
    steps = [
        tag(
            "tr",
            cells(f"{number}. {origins[name]}", percent(step), points(effects[name])),
            data_lights=lights([name]),
            data_act=action("light", [name]),
            tabindex=0,
        )
        for number, (fact, step) in enumerate(zip(found.facts, found.steps, strict=False), 1)
        for name in [sentence_name(*fact)]
    ]
    chains = (
        tag(
            "tr",
            cells(" → ".join(origins[name] for name in path.edges), percent(path.attention)),
            data_lights=lights(path.edges),
            data_act=action("light", path.edges),
            tabindex=0,
        )
        for path in choice.paths
    )
    stop = tag("tr", cells("Stop", percent(found.steps[-1]), ""))
    return join(
        table(["Step", "Probability", "Effect"], [*steps, stop], "numbers"),
        _note(
            f"Effect is the points that “{choice.text}” loses without the sentence. The chain is predicted "
            "beside the answer and need not be its cause."
        ),
        table(["Best chains", "Score"], chains, "numbers"),
        _note("A chain’s score is the product of its steps. ", _against_gold(problem, found)),
    )


def _against_gold(problem: Problem, found: Answer) -> str | None:
    if not problem.answer or not problem.support:
        return None
    scores = score(found.answer, set(found.facts), problem.answer, problem.support)
    return f"F1 against gold: answer {scores['answer_f1']:.0%}, support {scores['support_f1']:.0%}."


def paragraphs_panel(problem: Problem, found: Answer) -> Markup:
    gold = {title for title, _ in problem.support}

    def share(title: str, number: int) -> object:
        if title in found.paragraphs[:number]:
            return ""
        return tag("b" if title == found.paragraphs[number] else "span", percent(found.rounds[number][title]))

    numbers = range(len(found.rounds))
    ranked = sorted(
        problem.paragraphs, key=lambda p: (p.title != found.paragraphs[0], -found.rounds[-1][p.title])
    )
    rows = (
        tag(
            "tr",
            cells(
                f"{p.title} ✓" if p.title in gold else p.title,
                *(share(p.title, number) for number in numbers),
            ),
            title=" ".join(p.sentences),
        )
        for p in ranked
    )
    return join(
        table(["Paragraph", *(f"Round {number + 1}" for number in numbers)], rows, "numbers tight"),
        _note(
            "Round 1 ranks the paragraphs for the question; round 2 ranks the rest for the question and the "
            "first winner. Only the two winners are read.",
            " ✓ marks a gold paragraph." if gold else "",
        ),
    )
