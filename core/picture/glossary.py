"""Each term in one line. A label that is a term shows its line under the pointer."""

from functools import cache
from typing import Any

from hopscope.core.systems import catalog

_TERMS = {
    "ACP": (
        "A model that reads the question’s meaning graph together with ConceptNet facts about "
        "its main concepts."
    ),
    "MHGRN": "A model that follows short chains of ConceptNet facts from the question to each choice.",
    "Evidence Graph": "A model that reads ConceptNet paths and retrieved sentences, and their links.",
    "Evidence": "What a model reads for a choice: ConceptNet facts in words, and retrieved text.",
    "Roles and links": "Who does what to what in each sentence, and which sentences share such a part.",
    "Text model": (
        "A language model that scores the choices from the words alone. Its score is added to the graph’s."
    ),
    "Flan-T5 large": "The larger and more accurate text model.",
    "Flan-T5 base": "A smaller text model, with which the graph matters more.",
    "AMR": "Abstract Meaning Representation: a sentence’s meaning as a graph of who does what.",
    "PENMAN": "The bracketed text in which an AMR graph is written.",
    "Frame": "An event or state in AMR, numbered by its sense, such as live-01.",
    "AMR concept": "A thing or quality in the question’s meaning graph.",
    "ConceptNet": "A public graph of everyday facts, such as “otter is found at river”.",
    "ConceptNet concept": "A word or phrase that ConceptNet has facts about.",
    "ConceptNet expansion": "Every ConceptNet fact about every concept in the question’s meaning.",
    "Anchor": "A concept that is the doer or the object of something. Only anchors keep their facts.",
    "Pruned": "What is left once the facts about minor concepts are dropped.",
    "Cap": "The most concepts that a model reads. Those that reach a choice are kept first.",
    "Subgraph": "The part of ConceptNet that joins the question’s concepts to a choice.",
    "Attention": "How much weight the model puts on an edge. It is a claim, not yet a test.",
    "Effect": "How many points of probability a choice loses when the edge is cut and the model runs again.",
    "Decoded paths": "The chains of facts that carry the most weight from the question to each choice.",
    "Gold": "The answer that the dataset marks as right.",
    "Hard distractor": (
        "A wrong choice that ConceptNet ties to the question’s concept in the same way as the gold."
    ),
    "Concept": (
        "The ConceptNet concept around which the question was written. Where the data names none, "
        "as in OpenBookQA, the one in the question that links to most choices."
    ),
    "Faithfulness": "Whether the edges that an explanation points at are the ones that the answer rests on.",
    "Slice": "A group of questions that share a trait.",
    "95% interval": "The range in which the figure would probably fall on other questions of the same kind.",
    "q": "The chance of a false alarm, corrected for the number of slices tested.",
    "McNemar": "A test of whether two runs differ, from the questions that just one of them gets right.",
}


@cache
def offered(name: str) -> list[Any]:
    """What the systems' pictures add to every picture under this name.

    `TERMS` for the glossary; and for an edge's card, `SOURCES`, `edge_lines(edge)` and `fact_action(triple)`.
    """
    return [getattr(picture, name) for picture in catalog.parts("picture") if hasattr(picture, name)]


def terms() -> dict[str, str]:
    return {term: line for listed in (_TERMS, *offered("TERMS")) for term, line in listed.items()}


@cache
def _by_words() -> dict[str, str]:
    return {term.lower(): line for term, line in terms().items()}


def meaning(label: object) -> str | None:
    """
    >>> meaning("✓ gold")
    'The answer that the dataset marks as right.'
    """
    return _by_words().get(str(label).lstrip("✓►◆ ").lower())
