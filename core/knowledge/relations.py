"""ConceptNet's relations: their names, their wording, and the groups that the models read.

>>> relation_name("at location"), fact_sentence(Triple("otter", "AtLocation", "river_bank"))
('AtLocation', 'otter is found at river bank')
"""

import difflib
from typing import NamedTuple

from hopscope.core.contract import Triple, concept_name, plain
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import MAX_CHOICE_LENGTH
from hopscope.core.data.text_files import field_name


class Relation(NamedTuple):
    wording: str
    group: str
    """MHGRN's merged relation. Merging is for the model only; people always see the original."""
    flipped: bool = False
    dictionary: bool = False


RELATIONS = {
    "Antonym": Relation("is the opposite of", "Antonym"),
    "DistinctFrom": Relation("is distinct from", "Antonym"),
    "AtLocation": Relation("is found at", "AtLocation"),
    "LocatedNear": Relation("is found near", "AtLocation"),
    "CapableOf": Relation("can", "CapableOf"),
    "Causes": Relation("causes", "Causes"),
    "CausesDesire": Relation("makes you want to", "Causes"),
    "MotivatedByGoal": Relation("is motivated by", "Causes", flipped=True),
    "CreatedBy": Relation("is created by", "CreatedBy"),
    "IsA": Relation("is a kind of", "IsA"),
    "InstanceOf": Relation("is an instance of", "IsA"),
    "DefinedAs": Relation("is defined as", "IsA"),
    "Desires": Relation("wants", "Desires"),
    "HasSubevent": Relation("involves", "HasSubevent"),
    "HasFirstSubevent": Relation("begins with", "HasSubevent"),
    "HasLastSubevent": Relation("ends with", "HasSubevent"),
    "HasPrerequisite": Relation("requires", "HasSubevent"),
    "Entails": Relation("entails", "HasSubevent"),
    "MannerOf": Relation("is a way to", "HasSubevent"),
    "PartOf": Relation("is part of", "PartOf"),
    "HasA": Relation("has", "PartOf", flipped=True),
    "HasProperty": Relation("is", "HasProperty"),
    "MadeOf": Relation("is made of", "MadeOf"),
    "NotCapableOf": Relation("cannot", "NotCapableOf"),
    "NotHasProperty": Relation("is not", "NotCapableOf"),
    "NotDesires": Relation("does not want", "NotDesires"),
    "ReceivesAction": Relation("can be", "ReceivesAction"),
    "UsedFor": Relation("is used for", "UsedFor"),
    "SimilarTo": Relation("is similar to", "RelatedTo"),
    "SymbolOf": Relation("is a symbol of", "RelatedTo"),
    "RelatedTo": Relation("is related to", "RelatedTo", dictionary=True),
    "Synonym": Relation("means the same as", "RelatedTo", dictionary=True),
    "FormOf": Relation("is a form of", "RelatedTo", dictionary=True),
    "DerivedFrom": Relation("is derived from", "RelatedTo", dictionary=True),
    "HasContext": Relation("is used in the context of", "HasContext", dictionary=True),
    "EtymologicallyRelatedTo": Relation("shares an origin with", "RelatedTo", dictionary=True),
    "EtymologicallyDerivedFrom": Relation("comes from the word", "RelatedTo", dictionary=True),
} | {
    f"dbpedia/{name}": Relation(wording, "RelatedTo", dictionary=True)
    for name, wording in {
        "capital": "has the capital",
        "field": "works in the field of",
        "genre": "has the genre",
        "genus": "is of the genus",
        "influencedBy": "is influenced by",
        "knownFor": "is known for",
        "language": "has the language",
        "leader": "has the leader",
        "occupation": "has the occupation",
        "product": "makes",
    }.items()
}
RELATION_NAMES = list(RELATIONS)
RELATION_IDS = {name: index for index, name in enumerate(RELATIONS)}
GROUPS = sorted({relation.group for relation in RELATIONS.values()})
_BY_SPELLING = {field_name(name): name for name in RELATIONS}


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
