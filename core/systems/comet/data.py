"""The two knowledge bases that COMET learns: their relations, and where a data folder keeps their files.

>>> find_relation("at location"), find_relation("XWANT")
('AtLocation', 'xWant')
"""

from dataclasses import dataclass, field

from hopscope.core.contract.errors import InputError
from hopscope.core.data.downloads import Download
from hopscope.core.data.text_files import field_name
from hopscope.core.knowledge.relations import RELATIONS, look_up


@dataclass(frozen=True)
class Base:
    name: str
    title: str
    download: str
    """Its name for `hopscope fetch-data`."""
    files: dict[str, tuple[str, ...]] = field(compare=False)
    prompts: dict[str, str] = field(compare=False)
    """The words that the model reads for each relation. Each is a token to compute, so they are few."""


CONCEPTNET = Base(
    "conceptnet",
    "ConceptNet",
    "ckbc",
    {"train": ("ckbc/train100k.txt",), "dev": ("ckbc/dev1.txt", "ckbc/dev2.txt"), "test": ("ckbc/test.txt",)},
    {
        "IsA": "is a",
        "AtLocation": "in the",
        "UsedFor": "used to",
        "CapableOf": "can",
        "HasProperty": "is",
        "HasSubevent": "and",
        "HasPrerequisite": "requires",
        "Causes": "causes",
        "HasA": "has",
        "ReceivesAction": "can be",
        "MotivatedByGoal": "because",
        "DefinedAs": "is the",
        "Desires": "wants",
        "PartOf": "part of",
        "NotDesires": "hates",
        "NotCapableOf": "cannot",
        "CausesDesire": "makes you",
        "HasFirstSubevent": "begins with",
        "HasLastSubevent": "ends with",
        "MadeOf": "made of",
        "NotHasProperty": "is not",
        "SymbolOf": "symbol of",
        "NotIsA": "is not a",
        "CreatedBy": "created by",
        "NotHasA": "has no",
        "RelatedTo": "related to",
        "InstanceOf": "example of",
        "InheritsFrom": "inherits from",
        "DesireOf": "desire of",
        "NotMadeOf": "not made of",
        "LocatedNear": "near",
        "LocationOfAction": "place to",
        "HasPainCharacter": "pain feels",
        "HasPainIntensity": "pain is",
    },
)
ATOMIC = Base(
    "atomic",
    "ATOMIC",
    "atomic",
    {
        "train": ("atomic/v4_atomic_trn.csv",),
        "dev": ("atomic/v4_atomic_dev.csv",),
        "test": ("atomic/v4_atomic_tst.csv",),
    },
    {
        "xIntent": "because",
        "xNeed": "needs",
        "xAttr": "is",
        "xEffect": "then",
        "xReact": "feels",
        "xWant": "wants",
        "oEffect": "others",
        "oReact": "others feel",
        "oWant": "others want",
    },
)
BASES = {base.name: base for base in (CONCEPTNET, ATOMIC)}
BASE_OF = {relation: base for base in BASES.values() for relation in base.prompts}
KINDS = {
    "thing": ("IsA", "AtLocation", "UsedFor", "CapableOf", "HasProperty", "HasA"),
    "activity": ("MotivatedByGoal", "HasPrerequisite", "HasSubevent", "Causes"),
    "event": tuple(ATOMIC.prompts),
}
"""What is worth asking of each kind of subject."""
_WORDING = {name: relation.wording for name, relation in RELATIONS.items()} | {
    "xIntent": "because PersonX wanted",
    "xNeed": "and first needed",
    "xAttr": "and so is seen as",
    "xEffect": "and as a result",
    "xReact": "and then feels",
    "xWant": "and then wants",
    "oEffect": "and as a result others",
    "oReact": "and then others feel",
    "oWant": "and then others want",
}
_BY_SPELLING = {field_name(relation): relation for relation in BASE_OF}


_TUPLES = "https://raw.githubusercontent.com/Lorraine333/ACL_CKBC/655f3aaf28ff5040f50e72fb8118934766306969/"
CKBC_DOWNLOADS = tuple(
    Download(f"ckbc/{name}.txt", f"{_TUPLES}commonsendata/{source}.txt", size, checksum)
    for name, source, size, checksum in (
        (
            "train100k",
            "Training/new_omcs100",
            4_954_738,
            "dd4373052175843405e0414d06bdb421e6a851b4c86b065e874134d095d83855",
        ),
        (
            "dev1",
            "Eval/conceptnet/new_omcs_dev1",
            35_862,
            "eb55942d946831e037de63e9dfda4b5a7bbd385682d3803f72acd05228c38a8f",
        ),
        (
            "dev2",
            "Eval/conceptnet/new_omcs_dev2",
            35_693,
            "c28a62f11d971d50b9d1694c0e7eab8a71f5e0327b426bc81794e9a26dffc0b0",
        ),
        (
            "test",
            "Eval/conceptnet/new_omcs_test",
            68_589,
            "1dcff18e6aca8fee689c548639ea04891f989f8bd778e2ea6b872645e3a9de3c",
        ),
    )
)
ATOMIC_DOWNLOADS = (
    Download(
        "atomic",
        "https://maartensap.com/atomic/data/atomic_data.tgz",
        19_083_782,
        "f22779944e6613044d530875dd9592a333be2e3cb83d25493b36bba7c59b2ba9",
        inside=".",
    ),
)


def wording(relation: str) -> str:
    return _WORDING.get(relation) or BASE_OF[relation].prompts[relation]


def find_base(name: str) -> Base:
    spelling = {base.download: base for base in BASES.values()} | BASES
    if name.lower() not in spelling:
        raise InputError(f"COMET has no dataset {name!r}; choose from {', '.join(BASES)}")
    return spelling[name.lower()]


def find_relation(text: str) -> str:
    return look_up(text, _BY_SPELLING, "a relation that COMET knows", "AtLocation, UsedFor, xIntent or xWant")
