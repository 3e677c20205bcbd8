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
