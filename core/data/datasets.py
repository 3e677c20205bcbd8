"""The benchmarks, and where a data folder keeps their splits."""

from dataclasses import dataclass

from hopscope.core.contract.errors import InputError


@dataclass(frozen=True)
class Dataset:
    name: str
    title: str
    pattern: str
    """A split's file, with {} for the split's name."""
    flan_saw: str
    """What of it is in Flan-T5's training mixture."""


COMMONSENSEQA = Dataset(
    "commonsenseqa",
    "CommonsenseQA",
    "commonsenseqa/{}_rand_split*.jsonl",
    "CommonsenseQA’s training split, and on part of the dev set through ECQA",
)
OPENBOOKQA = Dataset("openbookqa", "OpenBookQA", "openbookqa/{}.jsonl", "OpenBookQA’s training split")
DATASETS = {dataset.name: dataset for dataset in (COMMONSENSEQA, OPENBOOKQA)}


def find_dataset(name: str) -> Dataset:
    if name.lower() not in DATASETS:
        raise InputError(f"there is no dataset {name!r}; choose from {', '.join(DATASETS)}")
    return DATASETS[name.lower()]
