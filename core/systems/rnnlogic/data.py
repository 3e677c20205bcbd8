"""The graphs that have names: a sample, ConceptNet, and the four of RNNLogic's paper in its own splits."""

from pathlib import Path
from typing import NamedTuple

from hopscope.core.data.downloads import Download
from hopscope.core.runtime.files import ASSETS, CHECKPOINTS
from hopscope.core.systems.rnnlogic.settings import RuleSettings

FAMILY, CONCEPTNET = "family", "conceptnet"
FAMILY_FILE = ASSETS / "sample" / "family.csv"


class NamedGraph(NamedTuple):
    title: str
    settings: RuleSettings
    """Chosen on its validation triples."""
    example: tuple[str, str]
    """A head and a relation."""
    folder: str = ""


NAMED = {
    FAMILY: NamedGraph("Family", RuleSettings(rules=30, penalty=0.5), ("Nora", "has_grandmother")),
    CONCEPTNET: NamedGraph(
        "ConceptNet",
        RuleSettings(rules=100, counts=15_000_000, penalty=3, penalty_growth=2),
        ("book", "AtLocation"),
    ),
    "kinship": NamedGraph(
        "Kinship",
        RuleSettings(rules=1000, penalty=10, penalty_growth=10),
        ("person15", "term7"),
        "kgc/kinship",
    ),
    "umls": NamedGraph(
        "UMLS", RuleSettings(rules=1000, penalty=5, penalty_growth=10), ("hormone", "causes"), "kgc/umls"
    ),
    "wn18rr": NamedGraph(
        "WN18RR",
        RuleSettings(length=5, rules=300, triples=5000, counts=10_000_000, penalty_growth=1.5),
        ("02084071", "_hypernym"),
        "kgc/wn18rr",
    ),
    "fb15k-237": NamedGraph(
        "FB15k-237",
        RuleSettings(rules=120, hide="pair", triples=1000, counts=4_000_000, penalty=3, steps=600),
        ("/m/027rn", "/location/country/form_of_government"),
        "kgc/FB15k-237",
    ),
}


def shipped_rules(name: str) -> Path:
    return CHECKPOINTS / "rules" / f"{name}.safetensors"


_SOURCE = (
    "https://raw.githubusercontent.com/DeepGraphLearning/RNNLogic/c890b025a14d6294d93222388a449fda8a851009"
)
_FILES = (
    ("kinship/train.txt", 78_343, "e0473c28efa3f0cb704d0cee89248564587411444cc35fae18ad90eb8834eede"),
    ("kinship/valid.txt", 52_227, "0dd9d62613dcd97564ef243e5a901af6c1375b30a71ab1daa098676ab04a17d8"),
    ("kinship/test.txt", 130_483, "4ed0f8e08284ae641649a97b3e7b8e4a17a7b1241f22c1c1b7c13c8003ab1b20"),
    ("umls/train.txt", 97_716, "9b0c98a8f3b40ffaddcf6c3eda4e4e9dbae7f04494ce65edc3fb537052ad9568"),
    ("umls/valid.txt", 64_588, "9ba3bb90cbd1d7792cb713d521a151a375ea337b4a2082ed5286b9be6919b959"),
    ("umls/test.txt", 163_640, "e4f543d6c464712bdd14eebb61ce7b0f935e2adb757a2f819a2cb45be7d09a93"),
    ("wn18rr/train.txt", 6_357_589, "a9129a650828d613e2ab5a915d040ae55108d3d7c0cbeda37a31af72085dc014"),
    ("wn18rr/valid.txt", 223_864, "b67c0bc8d1c49b9df56a6f1d9ca6e185174f1ade4bfe89bbfb3212398677e3e1"),
    ("wn18rr/test.txt", 229_494, "9b7f62b1d837662837b6e20b77518c37a9dc6d67366c8e91d0b80d83b63d1914"),
    ("FB15k-237/train.txt", 42_282_469, "e395984e2c912c9d14e6bb932d2749728b249620f26e28666ce24e52918f6324"),
    ("FB15k-237/valid.txt", 2_588_667, "622a78bc91e7c9ec62e345ca66ca5584d53d8db1e8a0e1e0c191c1700f530223"),
    ("FB15k-237/test.txt", 3_018_532, "aa6f4b63c25cfe0ced70a03c90f01f341d5d17ed3b378064f04c12a7d9492c81"),
)
DOWNLOADS = tuple(Download(f"kgc/{name}", f"{_SOURCE}/data/{name}", size, sha) for name, size, sha in _FILES)
