"""RuleTaker V2020.2.4: its files, with their gold proofs.

>>> sorted(read_proof("((((triple1) -> rule1) NAF) -> rule2)", {"triple1": 0, "rule1": 1, "rule2": 2}).edges)
[(-1, 2), (0, 1), (1, 2)]
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from hopscope.core.contract.errors import InputError
from hopscope.core.data.downloads import Download
from hopscope.core.data.fetched import require_fetched
from hopscope.core.data.json_stream import json_records
from hopscope.core.data.sources import DataFolder
from hopscope.core.data.text_files import Record, at_line
from hopscope.core.systems.prover.derived import derive_proofs
from hopscope.core.systems.prover.logic import NAF, Proof
from hopscope.core.systems.prover.paraphrases import Paraphrase, read_paraphrases
from hopscope.core.systems.prover.problems import Problem, Query

TESTS = ("depth-5", "birds-electricity", "NatLang")
TUNING = "depth-5/dev"
HELD_IN = ("depth-5/test-xtra", "depth-3/dev", "depth-2/dev", "depth-1/dev", "depth-0/dev")

# The publisher gives no checksum for its own archive, so these are pinned copies. The `depth-*` files come
# without their proofs, which `derived` works out.
_RELEASE = (
    "https://raw.githubusercontent.com/IBM/Neural_Unification_for_Logic_Reasoning_over_Language/"
    "1624c499743b3e2539c6640b9ac1d6bf8ff88d5d/rule-reasoning-dataset-V2020.2.4/"
)
_PROVER = (
    "https://raw.githubusercontent.com/swarnaHub/PRover/"
    "802f9391ac12fc1d4f0c70040357539d4b9c9cef/data_auxilliary/"
)
_SPLITS = {
    "depth-0/dev": (2_587_376, "f3bfb017c5c215747becb16ed91e85b62af9b7dc62d95e0baec17998b8bcfcb8"),
    "depth-1/dev": (1_934_760, "e96feedbfb0f0426ec175868ea703ef550ca98990803b63c31fbe21fe9c1a77b"),
    "depth-2/dev": (1_784_163, "a6cc266cc54a0bb1154c5dd814484e26ab54f31ae6a2fef4a343ce62cc5c9712"),
    "depth-3/dev": (1_712_831, "7765923c500b0aaec6bcd5086f00f813ea3f65606a186e9a56a3f81c015ae042"),
    "depth-5/dev": (1_674_423, "1738f80fbc549d7a6f4a29dcb44947634dfeb6e4816f07d1841bbc10769f3910"),
    "depth-5/test": (3_379_258, "617e135d0e46d3ceef11f7101f6905207b802fb6b3c1410f52051f899c680174"),
    "depth-5/test-xtra": (2_884_669, "635f3e8dcb50c3a30918b31e88aa52f1b8574ce30b2d0f57943201e2b5abff55"),
    "birds-electricity/test": (950_222, "040bc1e86bf6f431b5fa71350f95802ab20956bde6e8b490f39b072530035f50"),
    "birds-electricity/meta-test": (
        1_750_006,
        "49beb6eb0779d141d314efd196927a754870ce35a55ca8d779e83f3315423981",
    ),
    "NatLang/dev": (695_916, "8b2999136ddd7e41e94007470eae8923419fb180ddfdf286be17508991259ce4"),
    "NatLang/meta-dev": (1_850_995, "c27adc1e06d8e36bdfd493dbbb43c318820b802c948d173d1762feb40c588b1b"),
    "NatLang/test": (1_374_790, "c7c183bd16a6df9ee2f6347ccc35e85eef97e3f44c1aac38be07c78367b87c56"),
    "NatLang/meta-test": (3_582_965, "eccdbf4cd1d6d7dcca27a24b4683d922273955b28d6c52c4300bca2a4b9c6a92"),
}
_MAPPINGS = {
    "train": (4_155_685, "da8060595873fd756888140df6bb7d0557d7702b81aa423e1464fad1c6825737"),
    "dev": (603_554, "f0633b2407bb77a02eaa93ea62e17e91597207223afa4eab21aa2e567fc2a50a"),
    "test": (1_164_749, "233e96cc182ea4f60fda0944b3f469f3f0b1fc3714ac4658e9ef44ab66ebfe96"),
}
DOWNLOADS = (
    *(
        Download(f"ruletaker/{name}.jsonl", f"{_RELEASE}{name}.jsonl", *file)
        for name, file in _SPLITS.items()
    ),
    *(
        Download(f"ruletaker/NatLang/{name}", _PROVER + name, *file)
        for split, file in _MAPPINGS.items()
        for name in [f"turk-questions-{split}-mappings.tsv"]
    ),
)


def read_proof(text: str, places: Mapping[str, int]) -> Proof:
    places = {**places, "NAF": NAF}
    if "FAIL" in text:
        chain = [places[name] for name in re.findall(r"(rule\d+) <-", text)]
        return Proof(frozenset(chain), frozenset((later, rule) for rule, later in pairwise(chain)))
    nodes, edges = set(), set()
    groups: list[list[int]] = [[]]
    for bracket, arrow, name in re.findall(r"([()])|(-> )?(\w+)", text):
        if bracket == "(":
            groups.append([])
        elif bracket:
            inner = groups.pop()
            groups[-1] += inner
        else:
            nodes.add(node := places[name])
            if arrow:
                edges |= {(source, node) for source in groups[-1]}
                groups[-1].clear()
            groups[-1].append(node)
    return Proof(frozenset(nodes), frozenset(edges))


def find_split(data: DataFolder, name: str) -> Path:
    return require_fetched(data, f"ruletaker/{name}.jsonl", "ruletaker")


def find_paraphrases(data: DataFolder) -> Path:
    return require_fetched(data, "ruletaker/NatLang/turk-questions-train-mappings.tsv", "ruletaker")


def read_problems(path: Path) -> list[Problem]:
    """The proofs come from the `meta-` file beside it, and NatLang's sentences from its mappings.

    With no such file they are derived.
    """
    records, beside = list(json_records(path)), DataFolder(path.parent)
    split = path.name.partition(".")[0]
    metas = {
        str(meta.get("id")): meta
        for file in beside.find_all(f"meta-{split}.jsonl")[:1]
        for _, meta in json_records(file)
    }
    paraphrases = defaultdict(list)
    for mappings in beside.find_all(f"turk-questions-{split}-mappings.tsv")[:1]:
        for paraphrase in read_paraphrases(mappings):
            paraphrases[paraphrase.theory].append(paraphrase)
    problems = []
    for line, record in records:
        with at_line(path, line):
            try:
                own = paraphrases[record["id"].partition("NatLang-")[2]]
                if problem := _problem(record, metas[record["id"]], own) if metas else derive_proofs(record):
                    problems.append(problem)
            except (KeyError, TypeError, ValueError, IndexError, AttributeError):
                raise InputError("this is not a RuleTaker theory with its questions and proofs") from None
    if not problems:
        raise InputError(f"{path.name} holds no theories")
    return problems


def _problem(record: Record, meta: Record, paraphrases: list[Paraphrase]) -> Problem:
    if "NatLang" in record["id"] and not paraphrases:
        raise InputError(
            "NatLang needs its turk-questions mappings beside it", "run `hopscope fetch-data ruletaker`"
        )
    if paraphrases:
        sentences = [" ".join(paraphrase.text.split()) for paraphrase in paraphrases]
        places = {name: place for place, paraphrase in enumerate(paraphrases) for name in paraphrase.names}
    else:
        parts = {**meta["triples"], **meta["rules"]}
        facts, numbers = meta["nfact"], record["meta"]["sentenceScramble"]
        names = [f"triple{number}" if number <= facts else f"rule{number - facts}" for number in numbers]
        sentences, places = [parts[name]["text"] for name in names], {name: n for n, name in enumerate(names)}
    queries = []
    for question in record["questions"]:
        texts = meta["questions"][question["meta"]["Qid"]]["proofs"].split(" OR ")
        # Cut at "OR", the first and last proofs keep one bracket of the whole list.
        proofs = dict.fromkeys(read_proof(f"({text}", places) for text in texts)
        queries.append(Query(question["text"], question["label"], tuple(proofs), question["meta"]["QDep"]))
    rules = frozenset(place for name, place in places.items() if name.startswith("rule"))
    return Problem(record["id"], tuple(sentences), tuple(queries), rules)
