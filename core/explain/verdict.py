"""Two or three plain sentences on an answer. Each is read straight off the explanation's numbers."""

import textwrap

import numpy as np

from hopscope.core.amr.roles import node_wording
from hopscope.core.contract import ChoiceResult, Evidence, Explanation, plain
from hopscope.core.explain.case import edge_sentence
from hopscope.core.models.scores import best

NOTABLE_EFFECT, JOINT_EFFECT = 0.01, 0.05
QUOTED_LENGTH = 110


def percent(probability: float) -> str:
    """Never rounds to a certainty that is not there.

    >>> percent(0.004), percent(0.5), percent(0.998)
    ('<1%', '50%', '>99%')
    """
    return "<1%" if 0 < probability <= 0.005 else ">99%" if 0.995 <= probability < 1 else f"{probability:.0%}"


def small_percent(probability: float) -> str:
    """For one outcome among very many.

    >>> small_percent(0.25), small_percent(0.0123), small_percent(1e-6)
    ('25%', '1.2%', '<0.1%')
    """
    return (
        percent(probability)
        if probability >= 0.0995
        else f"{probability:.1%}"
        if probability >= 0.0005
        else "<0.1%"
    )


def points(effect: float | None) -> str:
    """A change in probability, in percentage points. One that is not measured is left blank.

    >>> points(0.123), points(-0.0001), points(None)
    ('+12.3', '0.0', '')
    """
    if effect is None:
        return ""
    return f"{effect * 100:+.1f}".replace("-", "−") if abs(effect) >= 0.0005 else "0.0"


def verdict(explanation: Explanation) -> list[str]:
    sentences = [answer_sentence(explanation)]
    if not explanation.can_rerun:
        return [
            *sentences,
            "These predictions were imported, so the graph cannot be tested by running the model.",
        ]
    if explanation.has_text_term:
        sentences.append(_terms(explanation))
    return [*sentences, _top_edge(explanation)]


def _named(choice: ChoiceResult) -> str:
    return f"“{choice.text}”" + ("" if choice.probability is None else f" ({percent(choice.probability)})")


def answer_sentence(explanation: Explanation) -> str:
    said, gold = f"{explanation.model} answers {_named(explanation.ranked[0])}", explanation.question.answer
    if not explanation.prediction:
        said = f"{explanation.model} gave no answer that can be read"
    if gold is None:
        return f"{said}."
    if gold == explanation.prediction:
        return f"{said}, which is right."
    if explanation.prediction and explanation.choice(gold).text == explanation.ranked[0].text:
        return f"{said}, choice {explanation.prediction}. The gold, {gold}, has the same words."
    but = ", but" if explanation.prediction else ";"
    return f"{said}{but} the gold answer is {_named(explanation.choice(gold))}."


def _terms(explanation: Explanation) -> str:
    choices, answer = explanation.choices, explanation.choice(explanation.prediction)
    by_text = choices[best(np.array([choice.text_score for choice in choices]))]
    by_graph = choices[best(np.array([choice.graph_score for choice in choices]))]
    if len({round(choice.graph_score or 0, 6) for choice in choices}) == 1:
        return "The graph favours no choice, so the text model decides."
    if by_text.text == by_graph.text == answer.text:
        return f"Alone, the text model and the graph each pick “{answer.text}”."
    if by_text.text == answer.text:
        return f"The graph alone would pick “{by_graph.text}”; the text model outweighs it."
    if by_graph.text == answer.text:
        return f"The text model alone would pick “{by_text.text}”; the graph changes the answer."
    return f"Alone, the text model would pick “{by_text.text}” and the graph “{by_graph.text}”."


def strongest_support(choice: ChoiceResult) -> Evidence | None:
    """The edge whose cut costs the choice most, if that is worth a mention."""
    notable = (edge for edge in choice.edges if (edge.effect or 0) >= NOTABLE_EFFECT)
    return max(notable, key=lambda edge: edge.effect or 0, default=None)


def _top_edge(explanation: Explanation) -> str:
    answer = explanation.choice(explanation.prediction)
    effects = [edge.effect for edge in answer.edges if edge.effect is not None]
    if not answer.edges:
        return "Its graph has no edges."
    if not effects:
        return "The effects are not measured yet."

    def without(effect: float | None) -> str:
        return percent(max(0, (answer.probability or 0) - (effect or 0)))

    concept = next(iter(explanation.graph.concepts[answer.label]), "")
    together, is_complete = answer.node_effects.get(concept), len(effects) == len(answer.edges)
    if is_complete and (together or 0) >= max(JOINT_EFFECT, 2 * max(effects)):
        return (
            "Its links back each other up: no single cut does half as much as cutting all at "
            f"“{plain(concept)}”, which takes it to {without(together)}."
        )
    top = strongest_support(answer)
    if top is None:
        among = "of its graph" if is_complete else f"of the {len(effects):,} measured"
        return f"No single edge {among} adds as much as one point to the answer."
    edge = next(edge for edge in explanation.graph.edges if edge.triple == top.triple)
    lead, fall = "Its strongest support is", f"it falls to {without(top.effect)}."
    if not is_complete:
        lead = f"Of the {len(effects):,} edges measured, its strongest support is"
    if edge.source == "text":
        quoted = textwrap.shorten(edge_sentence(edge), QUOTED_LENGTH, placeholder="…")
        return f"{lead} “{quoted}”: without that sentence {fall}"
    if not edge.is_fact:
        # A role read out as a claim, "a part of “and” is “company”", means nothing to a reader.
        word = node_wording(edge.triple.tail)
        return f"{lead} the question’s structure, not a fact: without the edge to {word} {fall}"
    return f"{lead} that {edge_sentence(edge)}: without that edge {fall}"
