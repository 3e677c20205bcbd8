"""The layouts that the field's files have, and how a file's fields get their roles.

A role goes to the field that the user names, else to the one that the file's layout names, else to
every field whose name could mean it. Those are not ranked: where they differ, the user chooses.
"""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import Any, NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.data.fields import PART, VALUES, Fields, Unclear, quoted
from hopscope.core.data.records import MAP_KEY, MAP_VALUE, Table, column
from hopscope.core.data.text_files import Record, field_name

QUESTION_ROLES = {
    "id": "id|qid|questionid|qno|uid|exampleid|mapkey",
    "context": "context|passage|paragraph|article",
    "question": "(question)?stem|question(text)?",
    "choices": "(question|answer)?(choices|options)|endings",
    "answer": "answer(key|idx|index)?|label|target|groundtruth|ans|cop"
    "|(gold|correct)(answer|option|choice|label|idx|index)?",
    "concept": "(question){0,2}concept",
}
PREDICTION_ROLES = {
    "id": "(question|q|u|example|sample|item|doc)?id|qno|mapkey",
    "prediction": "(y|model|final)?pred(s|icted|ictions?)?"
    "(label|answer|choice|option|letter|class|idx|index)?s?"
    "|(chosen|model)answer|guess",
    "scores": "(choice|pred|predicted)?"
    "(p|probs?|probabilit(y|ies)|scores?|logits?|logprobs?|logprobabilities|loglikelihoods?)",
}
TRIPLE_ROLES = {
    "head": "head|subj(ect)?|start(node)?|source|from|src|node1|entity1",
    "relation": "rel|relation(ship)?|predicate|property|edge|type|label",
    "tail": "tail|obj(ect)?|end(node)?|target|to|dst|node2|entity2",
}
"""For each role, the names that could mean it, as `field_name` gives them."""


class Layout(NamedTuple):
    name: str
    fields: dict[str, str]
    """A file has this layout if it has these fields. `*` stands for any text, and commas part several."""
    optional: dict[str, str] = {}  # noqa: RUF012
    first_index: int | None = None
    """What it counts choices from."""
    values: str | None = None
    """How it writes answers, where that is fixed."""


LAYOUTS = {
    "questions": [
        Layout(
            "CommonsenseQA, OpenBookQA, ARC, QASC, RiddleSense",
            {"question": "question.stem", "choices": "question.choices", "answer": "answerKey"},
        ),
        Layout("The same on the Hub", {"question": "question", "choices": "choices", "answer": "answerKey"}),
        Layout(
            "ECQA",
            {"question": "q_text", "choices": "q_op1,q_op2,q_op3,q_op4,q_op5"},
            {"id": "q_no", "answer": "q_ans", "concept": "q_concept"},
            values="texts",
        ),
        Layout("MedQA", {"question": "question", "choices": "options", "answer": "answer_idx"}),
        Layout(
            "MedQA on the Hub",
            {"question": "sent1", "choices": "ending0,ending1,ending2,ending3"},
            first_index=0,
        ),
        Layout("MMLU on the Hub", {"question": "question", "choices": "choices"}, first_index=0),
        Layout(
            "SocialIQA",
            {"context": "context", "question": "question", "choices": "answerA,answerB,answerC"},
            first_index=1,
        ),
        Layout("PIQA", {"question": "goal", "choices": "sol1,sol2"}, first_index=0),
        Layout(
            "MMLU",
            {"question": "column 1", "choices": "column 2,column 3,column 4,column 5", "answer": "column 6"},
        ),
    ],
    "predictions": [
        Layout(
            "lm-evaluation-harness",
            {"prediction": "filtered_resps", "scores": "filtered_resps"},
            {"id": "doc.id", PART: "filter"},
        ),
        Layout("Inspect", {"id": "id", "prediction": "scores.*.answer", PART: "epoch"}, {"scores": ""}),
        Layout(
            "Inspect, unscored",
            {"id": "id", "prediction": "output.completion", PART: "epoch"},
            {"scores": ""},
        ),
        Layout("A map by id", {"id": MAP_KEY, "prediction": MAP_VALUE}),
    ],
    "triples": [
        Layout("Hopscope", {"head": "head", "relation": "relation", "tail": "tail"}),
        Layout("RDF's names", {"head": "subject", "relation": "predicate", "tail": "object"}),
        Layout("KGTK, CSKG", {"head": "node1", "tail": "node2"}),
        Layout("ConceptNet on the Hub", {"head": "arg1", "relation": "rel", "tail": "arg2"}),
    ],
}
_NO_LAYOUT = Layout("", {})
_OWN_NAMES = ("id", "relation")
"""A field of just this name leaves no doubt."""
_SERIES = ("abcdefghijklmnopqrstuvwxyz", [*map(str, range(27))], [*map(str, range(1, 27))])


class Roles:
    """The fields of one table that could play each role."""

    def __init__(self, table: Table, kind: str, patterns: dict[str, str], chosen: Fields) -> None:
        self.table, self.chosen = table, chosen
        self._keys = {name: field_name(name) for name in table.names}
        fitting = (layout for layout in LAYOUTS[kind] if all(map(self._all, layout.fields.values())))
        self.layout = next(fitting, _NO_LAYOUT)
        stated = self.layout.fields | self.layout.optional
        self.names = {role: self.matching(pattern) for role, pattern in patterns.items()}
        self.names |= {role: own for role in _OWN_NAMES if role in patterns and (own := self.matching(role))}
        self.names |= {role: found for role, name in stated.items() if (found := self._all(name)) or not name}
        picked = {role: self._picked(role, name) for role, name in chosen.items() if role in patterns}
        taken = {name for names in picked.values() for name in names}
        self.names = {
            role: [n for n in names if n not in taken] for role, names in self.names.items()
        } | picked

    def matching(self, pattern: str) -> list[str]:
        return [name for name, key in self._keys.items() if re.fullmatch(pattern, key)]

    def series(self, prefix: str) -> list[list[str]]:
        """Each run of two or more fields such as `A`, `B`, `C` or `option 1`, `option 2`."""
        by_key, found = {key: name for name, key in reversed(self._keys.items())}, []
        for start in dict.fromkeys(key[:-1] for key in by_key if key and re.fullmatch(prefix, key[:-1])):
            for marks in _SERIES:
                if all(start + mark in by_key for mark in marks[:2]):
                    found.append(
                        [by_key[key] for key in takewhile(by_key.__contains__, (start + m for m in marks))]
                    )
                    break
        return found

    def require(self, role: str) -> None:
        if not self.names[role]:
            raise Unclear(
                f"{self.table.path.name} has no field for the {role}; it has {quoted(self.table.names)}", role
            )

    def cell(self, role: str, record: Record) -> Any:
        """The role's value, on which all of its fields that are filled in must agree."""
        found, value = "", None
        for name in self.names[role]:
            if (other := record.get(name)) in (None, "") or isinstance(other, dict):
                continue
            if found and other != value:
                raise self.unclear(role, [found, name])
            found, value = name, other
        return value

    def unclear(self, role: str, names: list[str]) -> Unclear:
        cause = f"{self.table.path.name}: each of {quoted(names)} could be the {role}, and they differ"
        return Unclear(cause, role, names)

    @property
    def fields(self) -> dict[str, str]:
        read = {role: ", ".join(names) for role, names in self.names.items() if names and role != PART}
        return read | {role: self.chosen[role] for role in (PART, VALUES) if self.chosen.get(role)}

    def _all(self, names: str) -> list[str]:
        found = [self.matching(".+".join(map(field_name, name.split("*")))) for name in names.split(",")]
        return [name for names in found for name in names] if names and all(found) else []

    def _picked(self, role: str, given: str) -> list[str]:
        picked = []
        for name in [given] if given in self._keys else filter(None, map(str.strip, given.split(","))):
            found = [name] if name in self._keys else self.matching(field_name(name) or "-")
            if not found and name.isdecimal() and len(name) < 5:
                found = self.matching(field_name(column(int(name)))) or self.table.names[int(name) - 1 :][:1]
            if not found:
                raise InputError(
                    f"{self.table.path.name} has no field {name!r}; it has {quoted(self.table.names)}"
                )
            picked.append(found[0])
        return picked


def names_any(keys: Collection[str], pattern: str, chosen: str | None = None) -> bool:
    """Whether a header has a field for a role."""
    wanted = {field_name(name) for name in (chosen or "").split(",") if not name.isdecimal()} - {""}
    return any(key in wanted or re.fullmatch(pattern, key) for key in keys)
