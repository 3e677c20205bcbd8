"""Facts as people type and read them.

>>> relation_name("at location"), fact_sentence(Triple("otter", "AtLocation", "river_bank"))
('AtLocation', 'otter is found at river bank')
"""

import difflib

from hopscope.core.contract import Triple, concept_name, plain
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.data.text_files import field_name
from hopscope.core.knowledge.conceptnet import CONCEPTNET

RELATIONS, RELATION_NAMES, RELATION_IDS = CONCEPTNET.by_name, CONCEPTNET.names, CONCEPTNET.ids
_BY_SPELLING = {field_name(name): name for name in CONCEPTNET.names}


def relation_name(text: str) -> str:
    """ConceptNet's own spelling of a relation."""
    return look_up(text, _BY_SPELLING, "a ConceptNet relation", "AtLocation, Causes, IsA or UsedFor")


def look_up(text: str, by_spelling: dict[str, str], kind: str, examples: str) -> str:
    spelling = field_name(text.strip().removeprefix("/r/"))
    if spelling in by_spelling:
        return by_spelling[spelling]
    close = difflib.get_close_matches(spelling, by_spelling, n=1)
    hint = f"did you mean {by_spelling[close[0]]}?" if close else f"try {examples}"
    raise InputError(f"{text[:60]!r} is not {kind}; {hint}")


def as_fact(triple: Triple) -> Triple:
    """A typed triple in ConceptNet's spelling.

    >>> as_fact(Triple("Sea otter", "at location", "/c/en/ocean"))
    Triple(head='sea_otter', relation='AtLocation', tail='ocean')
    """
    head, tail = (concept_name(end).removeprefix("/c/en/") for end in (triple.head, triple.tail))
    if not head or not tail or head == tail:
        raise InputError("a triple needs two different concepts")
    if max(len(head), len(tail)) > MAX_CHOICE_LENGTH:
        raise InputError(f"a concept has at most {MAX_CHOICE_LENGTH} characters")
    return Triple(head, relation_name(triple.relation), tail)


def fact_sentence(triple: Triple) -> str:
    wording = RELATIONS[triple.relation].wording if triple.relation in RELATIONS else triple.relation
    return f"{plain(triple.head)} {wording} {plain(triple.tail)}"
