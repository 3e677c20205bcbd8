"""Two or three plain sentences on an answer. Each is read straight off the explanation's numbers."""

import textwrap

import numpy as np

from hopscope.core.contract import ChoiceResult, Explanation, plain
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
    sentences = [_answer(explanation)]
    if explanation.proof:
        return [*sentences, explanation.proof.summary]
    if "grown" in explanation.stages:
        return [*sentences, "It gives no reasons, and what is likely need not be true."]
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


def _answer(explanation: Explanation) -> str:
    said, gold = f"{explanation.model} answers {_named(explanation.ranked[0])}", explanation.question.answer
    if gold is None:
        return f"{said}."
    if gold == explanation.prediction:
        return f"{said}, which is right."
    return f"{said}, but the gold answer is {_named(explanation.choice(gold))}."


def _terms(explanation: Explanation) -> str:
    choices, answer = explanation.choices, explanation.choice(explanation.prediction)
    by_text = choices[best(np.array([choice.text_score for choice in choices]))]
    by_graph = choices[best(np.array([choice.graph_score for choice in choices]))]
    if by_text.text == by_graph.text == answer.text:
        return "The text model and the graph each pick it alone."
    if by_text is answer:
        return f"The graph alone would pick “{by_graph.text}”; the text model outweighs it."
    if by_graph is answer:
        return f"The text model alone would pick “{by_text.text}”; the graph changes the answer."
    return f"Alone, the text model would pick “{by_text.text}” and the graph “{by_graph.text}”."


def _top_edge(explanation: Explanation) -> str:
    answer = explanation.choice(explanation.prediction)
    if not answer.edges:
        return "Its graph has no edges."
    if answer.edges[0].effect is None:
        return "The effects are not measured yet."
    top = max(answer.edges, key=lambda edge: edge.effect or 0)
    concept = next(iter(explanation.graph.concepts[answer.label]), "")
    together = answer.node_effects.get(concept, 0)
    if together >= max(JOINT_EFFECT, 2 * (top.effect or 0)):
        without = percent(max(0, (answer.probability or 0) - together))
        return (
            "Its links back each other up: no single cut does half as much as cutting all at "
            f"“{plain(concept)}”, which takes it to {without}."
        )
    if (top.effect or 0) < NOTABLE_EFFECT:
        return "No single edge of its graph adds as much as one point to that."
    edge = next(edge for edge in explanation.graph.edges if edge.triple == top.triple)
    without = percent(max(0, (answer.probability or 0) - (top.effect or 0)))
    if edge.source == "text":
        quoted = textwrap.shorten(edge_sentence(edge), QUOTED_LENGTH, placeholder="…")
        return f"Its strongest support is “{quoted}”: without that sentence it falls to {without}."
    return f"Its strongest support is that {edge_sentence(edge)}: without that edge it falls to {without}."
