"""AMR roles in plain words.

>>> role_sentence(Triple("live-01", "ARG0", "otter"))
'the doer of “live” is “otter”'
"""

from hopscope.core.amr.graph import bare_concept
from hopscope.core.contract import Triple, plain

ROLE_WORDS = {
    "ARG0": "the doer of",
    "ARG1": "the object of",
    "ARG2": "a further party to",
    "ARG3": "a further party to",
    "ARG4": "the end point of",
    "op": "a part of",
    "snt": "a sentence of",
    "mod": "a quality of",
    "domain": "the subject of",
    "poss": "the owner of",
    "quant": "the amount of",
    "location": "the place of",
    "consist-of": "the material of",
    "phrase": "a wording of",
}
_SPECIAL_NODES = {"amr_unknown": "the thing asked for", "multi_sentence": "the text", "-": "negative"}


def role_wording(role: str) -> str:
    return ROLE_WORDS.get(role) or ROLE_WORDS.get(role.rstrip("0123456789")) or f"the {role} of"


def node_wording(node: str) -> str:
    concept = bare_concept(node)
    return _SPECIAL_NODES.get(concept, f"“{plain(concept)}”")


def role_sentence(triple: Triple) -> str:
    return f"{role_wording(triple.relation)} {node_wording(triple.head)} is {node_wording(triple.tail)}"
