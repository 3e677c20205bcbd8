"""A question with its paragraphs: from HotpotQA's files, or as a user writes them.

>>> split_paragraphs("Otters\\nThey swim. They eat fish.\\n\\nMoles dig.")
(Paragraph(title='Otters', sentences=('They swim.', 'They eat fish.')), \
Paragraph(title='Paragraph 2', sentences=('Moles dig.',)))
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self
from unicodedata import normalize

from hopscope.core.contract import Paragraph, concept_name
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import check_question_text, tidy
from hopscope.core.data.json_stream import json_records
from hopscope.core.data.text_files import Record, at_line, first_field
from hopscope.core.language.sentences import split_sentences

Fact = tuple[str, int]
"""A paragraph's title, and a sentence's place in it from 0."""
MAX_PARAGRAPHS, MAX_CHARACTERS, MAX_TITLE_WORDS = 30, 40_000, 12
_ENDS_A_SENTENCE = re.compile(r"[.?!,;][\"'”’)]*$")
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d\d?[.)])[ \t]+", re.MULTILINE)
_CITATION = re.compile(r"(?<=[.,;?!”\")])(?:\[\d+\])+")
"""As pasted from Wikipedia, where it would hide the end of a sentence."""


@dataclass(frozen=True)
class Problem:
    """`answer` and `support` are the gold ones, where known. No model reads them."""

    id: str
    question: str
    paragraphs: tuple[Paragraph, ...]
    answer: str | None = None
    support: frozenset[Fact] = frozenset()

    def __post_init__(self) -> None:
        check_question_text(self.question)
        if not 1 <= len(self.paragraphs) <= MAX_PARAGRAPHS:
            raise InputError(
                f"give 1 to {MAX_PARAGRAPHS} paragraphs, parted by blank lines, not {len(self.paragraphs)}"
            )

    @classmethod
    def ask(cls, question: str, paragraphs: str | Sequence[str]) -> Self:
        text = paragraphs if isinstance(paragraphs, str) else "\n\n".join(paragraphs)
        # An accent kept as a character of its own would cut its word in two.
        return cls("asked", tidy(normalize("NFC", question)), split_paragraphs(normalize("NFC", text)))


def split_paragraphs(text: str) -> tuple[Paragraph, ...]:
    """Blank lines part paragraphs. A short first line that ends no sentence is a title."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the paragraphs have {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if "\0" in text:
        raise InputError("the paragraphs are not UTF-8 text; save them as UTF-8")
    text = _CITATION.sub("", text)
    blocks = [b for block in re.split(r"\n\s*\n", "\n".join(text.splitlines())) if (b := block.strip())]
    found: list[Paragraph] = []
    heading = ""
    for number, block in enumerate(blocks, 1):
        first, _, rest = block.partition("\n")
        is_heading = _is_title(first, rest)
        # A title may stand alone, with a blank line below it.
        if is_heading and not rest and not heading and number < len(blocks):
            heading = first
            continue
        title, body = (first, rest) if is_heading and rest and not heading else (heading, block)
        title, heading = " ".join(tidy(title).strip("#*: ").split()), ""
        sentences = _sentences(body)
        found.append(Paragraph(title or f"Paragraph {len(found) + 1}", sentences))
    return _with_distinct_titles(found)


def write_paragraphs(paragraphs: Iterable[Paragraph]) -> str:
    """Text that splits into the same titles, which need a mark if they look like prose."""
    bodies = ((paragraph.title, " ".join(paragraph.sentences)) for paragraph in paragraphs)
    return "\n\n".join(f"{'' if _is_title(title, body) else '# '}{title}\n{body}" for title, body in bodies)


def _sentences(body: str) -> tuple[str, ...]:
    """A list's items are sentences, and so are lines with capitals where none ends in a full stop."""
    is_notes = not any(map(_ENDS_A_SENTENCE.search, map(str.strip, body.split("\n"))))
    items = _BULLET.split(re.sub(r"\n(?=[A-Z])", "\n- ", body) if is_notes and ". " not in body else body)
    return tuple(sentence for item in items for sentence in split_sentences(tidy(item)) if sentence)


def _is_title(line: str, below: str) -> bool:
    if line.startswith("#"):
        return True
    is_note = re.search(r" (is|are|was|were|has|have|had) ", line) and not re.search(r"[.?!]", below)
    if is_note or (_BULLET.match(line) and (not below or _BULLET.match(below) or not line[0].isdigit())):
        return False
    is_wrapped = below.lstrip()[:1].islower() or re.search(r" (is|are|was|were|of|the|a|in|by|and)\s*$", line)
    return (
        len(line.split()) <= MAX_TITLE_WORDS and not is_wrapped and not _ENDS_A_SENTENCE.search(line.strip())
    )


def _with_distinct_titles(paragraphs: Iterable[Paragraph]) -> tuple[Paragraph, ...]:
    """Edits name a sentence by its title, whatever the case. A paragraph with no words is dropped."""
    distinct: dict[str, Paragraph] = {}
    for paragraph in paragraphs:
        titles = (f"{paragraph.title} ({n})" if n > 1 else paragraph.title for n in count(1))
        title = next(title for title in titles if concept_name(title) not in distinct)
        if any(paragraph.sentences):
            distinct[concept_name(title)] = Paragraph(title, paragraph.sentences)
    return tuple(distinct.values())


def read_problems(path: Path) -> list[Problem]:
    """HotpotQA's JSON list, or the same objects as JSON Lines."""
    problems: dict[str, Problem] = {}
    for line, record in json_records(path):
        with at_line(path, line):
            problem = _problem(record, str(len(problems) + 1))
            if problems.setdefault(problem.id, problem) is not problem:
                raise InputError(f"two questions have the id {problem.id!r}")
    if not problems:
        raise InputError(f"{path} holds no questions")
    return list(problems.values())


def _problem(record: Record, number: str) -> Problem:
    try:
        paragraphs = tuple(
            Paragraph(tidy(title), tuple(map(tidy, _as_list(sentences))))
            for title, sentences in _pairs(record["context"], "sentences")
        )
        facts = _pairs(record.get("supportingfacts") or [], "sent_id")
        support = frozenset((tidy(title), int(place)) for title, place in facts)
        question = tidy(record["question"])
    except (KeyError, TypeError, ValueError):
        raise InputError(
            "expected HotpotQA's fields: question, context as [title, sentences] pairs, "
            "and any supporting_facts as [title, number] pairs"
        ) from None
    answer = first_field(record, "answer")
    name = str(first_field(record, "id") or number)
    filled = tuple(paragraph for paragraph in paragraphs if any(paragraph.sentences))
    return Problem(name, question, filled, None if answer is None else str(answer), support)


def _pairs(field: Any, second: str) -> Iterable[Any]:
    """The Hugging Face edition keeps a list of pairs as two lists."""
    return zip(field["title"], field[second], strict=True) if isinstance(field, dict) else list(field)


def _as_list(sentences: str | list[str]) -> list[str]:
    return split_sentences(sentences) if isinstance(sentences, str) else sentences
