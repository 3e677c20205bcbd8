"""The sentence and graph pairs that the parser learns from and is tested on."""

import gzip
from pathlib import Path

import penman

from hopscope.core.contract.errors import InputError
from hopscope.core.runtime.files import ASSETS

# How often a corpus is drawn in one round. People's graphs, and questions like ours, count most.
# No test split of people's graphs is here. The bamboo splits are all parser output.
TRAINING_WEIGHTS = {
    "questions-events-train": 4.0,
    "questions-places-train": 4.0,
    "qald9-train": 3.0,
    "wiser-dialogue": 2.0,
    "little-prince-train": 3.0,
    "little-prince-dev": 3.0,
    "nlg-checklist": 0.3,
    "argsim-conclusions": 0.8,
    "argsim-premises": 1.0,
    "bamboo-para-train": 0.6,
    "bamboo-para-dev": 0.6,
    "bamboo-para-test": 0.6,
    "bamboo-sts-train": 0.6,
    "bamboo-sts-dev": 0.6,
    "bamboo-sts-test": 0.6,
    "bamboo-sick-train": 0.3,
    "bamboo-sick-test": 0.15,
}


def read_corpus(name: str, data_folder: Path) -> list[penman.Tree]:
    found = [*(ASSETS / "amr").glob(f"{name}.amr"), *(data_folder / "amr").glob(f"*/{name}.amr*")]
    if not found:
        raise InputError(f"{data_folder / 'amr'} has no corpus {name}.amr; docs/data.md lists the sources")
    opener = gzip.open if found[0].suffix == ".gz" else open
    with opener(found[0], "rt", encoding="utf-8") as file:
        return list(penman.iterparse(file.read()))
