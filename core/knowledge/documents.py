"""Read a corpus as sentences: WikiExtractor's output, GenericsKB, WordNet's glosses or plain text.

A file's kind is told from its first line, or else from its name.
"""

import html
import io
import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hopscope.core.contract.errors import InputError
from hopscope.core.contract.question import tidy
from hopscope.core.data.records import table_records
from hopscope.core.data.text_files import OPENERS, field_name, first_field, opened
from hopscope.core.language.sentences import split_sentences

MAX_SENTENCE_LENGTH = 400
MIN_WORDS = 3
_SUFFIXES = ("", ".txt", ".text", ".md", ".json", ".jsonl", ".tsv")
_ABOUT_THE_CORPUS = ("readme", "license", "licence", "copyright", "source.md")
_WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
_DOC_FIELD = re.compile(r'(url|title)="(.*?)"(?= \w+="|>$)')


class Passage(NamedTuple):
    text: str
    collection: str
    title: str
    url: str = ""
    topics: tuple[str, ...] = ()
    """The terms that the sentence defines."""


def corpus_files(path: Path) -> list[Path]:
    """A file, or a folder's text files at any depth, without hidden files, READMEs and licences."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(
            f"there is no corpus at {path}", "give --corpus FOLDER, or run `hopscope prepare --download`"
        )
    files = sorted(file for file in path.rglob("*") if _is_text(file.relative_to(path)) and file.is_file())
    # The rest of WordNet's folder is its indexes.
    wordnets = {file.parent for file in files if _plain_name(file).name in _WORDNET_FILES}
    files = [f for f in files if f.parent not in wordnets or _plain_name(f).name in _WORDNET_FILES]
    if not files:
        raise InputError(
            f"{path} holds no text: no .txt, .md, .jsonl or .tsv file, nor WikiExtractor's output"
        )
    return files


def _plain_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in OPENERS else path.name)


def _is_text(path: Path) -> bool:
    name = _plain_name(path)
    is_aside = name.name.lower().startswith(_ABOUT_THE_CORPUS) or any(p.startswith(".") for p in path.parts)
    return not is_aside and (name.suffix.lower() in _SUFFIXES or name.name in _WORDNET_FILES)


def read_passages(path: Path) -> Iterator[Passage]:
    """The file's sentences. It is streamed, so it may be larger than memory."""
    with opened(path) as file:
        lines = io.TextIOWrapper(file, encoding="utf-8-sig")
        blank = 0
        while (first := lines.readline()) and not first.strip():
            blank += 1
        if "\0" in first:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
        header, whole = first.rstrip("\n").split("\t"), chain([first], lines)
        suffix = _plain_name(path).suffix.lower()
        if first.lstrip().startswith("{") or suffix in (".json", ".jsonl"):
            passages = _json_articles(enumerate(whole, blank + 1), path)
        elif first.startswith("<doc "):
            passages = _tagged_articles(whole)
        elif '"' not in first and _is_header(set(names := [field_name(cell) for cell in header])):
            # As published: tabs, and quotation marks that are part of the text.
            passages = _table(dict(zip(names, line.split("\t"), strict=False)) for line in lines)
        elif suffix in (".tsv", ".csv"):
            records = table_records(path, _is_header)
            if records is None:
                raise InputError(f"{path} needs the columns TERM and GENERIC SENTENCE, or words and gloss")
            passages = _table(record for _, record in records)
        elif _plain_name(path).name in _WORDNET_FILES:
            passages = _glosses(_synsets(whole))
        else:
            passages = (Passage(s, "Text", _plain_name(path).stem) for s in _sentences(_paragraphs(whole)))
        for passage in passages:
            words = tidy(passage.text).split()
            text = " ".join(words)
            pieces = textwrap.wrap(text, MAX_SENTENCE_LENGTH) if len(text) > MAX_SENTENCE_LENGTH else [text]
            yield from (passage._replace(text=piece) for piece in pieces if len(words) >= MIN_WORDS)


def _sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    return (sentence for paragraph in paragraphs for sentence in split_sentences(paragraph))


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """A line that opens in lower case goes on from the one before, as in text wrapped to a width."""
    held: list[str] = []
    for line in map(str.strip, lines):
        if held and (not line[:1].islower() or held[-1].endswith((".", "!", "?")) or len(held) > 100):
            yield " ".join(held)
            held = []
        if line:
            held.append(line)
    yield " ".join(held)


def _article(title: str, url: str, paragraphs: Iterable[str]) -> Iterator[Passage]:
    """The first sentence of an article defines its title."""
    collection = "Wikipedia" if "wikipedia.org" in url else "Text"
    for place, text in enumerate(_sentences(p for p in paragraphs if p.strip() not in ("", title))):
        yield Passage(text, collection, title, url, (title,) if place == 0 else ())


def _json_articles(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[Passage]:
    for number, line in ((number, line) for number, line in lines if line.strip()):
        try:
            record = {field_name(name): value for name, value in json.loads(line).items()}
            paragraphs = record["text"].splitlines()
        except (ValueError, KeyError, AttributeError, RecursionError):
            raise InputError(f'{path.name}, line {number}: expected one JSON object with a "text"') from None
        title = first_field(record, "title") or _plain_name(path).stem
        yield from _article(str(title), str(first_field(record, "url") or ""), paragraphs)


def _tagged_articles(lines: Iterable[str]) -> Iterator[Passage]:
    fields: dict[str, str] = {}
    paragraphs: list[str] = []
    for line in chain(map(str.strip, lines), ["</doc>"]):
        if line.startswith("<doc "):
            fields = {name: html.unescape(value) for name, value in _DOC_FIELD.findall(line)}
        elif line == "</doc>":
            yield from _article(fields.get("title", ""), fields.get("url", ""), paragraphs)
            paragraphs = []
        else:
            paragraphs.append(html.unescape(line))


def _is_header(names: set[str]) -> bool:
    return {"term", "genericsentence"} <= names or {"words", "gloss"} <= names


def _table(rows: Iterable[dict[str, str]]) -> Iterator[Passage]:
    for row in rows:
        if "gloss" in row:
            yield from _glosses([(row.get("words", "").strip().split(", "), row["gloss"])])
        elif "genericsentence" in row:
            term = row.get("term", "").strip()
            yield Passage(row["genericsentence"], "GenericsKB", term, topics=(term,))


def _synsets(lines: Iterable[str]) -> Iterator[tuple[list[str], str]]:
    """WordNet's own files: offset, file, type, a count in hex, each word with a number, and `|` gloss."""
    for head, bar, gloss in (line.partition(" | ") for line in lines):
        if bar and (match := re.match(r"\d{8} \d\d \w ([0-9a-f]{2}) (.*)", head)):
            words = match[2].split()[: 2 * int(match[1], 16) : 2]
            yield [word.partition("(")[0].replace("_", " ") for word in words], gloss


def _glosses(synsets: Iterable[tuple[list[str], str]]) -> Iterator[Passage]:
    for words, gloss in synsets:
        definition = gloss.partition('"')[0].strip(" ;:\n")
        yield Passage(f"{', '.join(words)}: {definition}", "WordNet", words[0], topics=tuple(words))
        yield from (Passage(example, "WordNet", words[0]) for example in re.findall(r'"([^"]+)"', gloss))
