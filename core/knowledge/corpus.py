"""A corpus of sentences under a BM25 index on disk, built once in the cache.

Queries are put together from terms and never parsed, so no text has a special meaning in them.
"""

import json
import re
import shutil
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import tantivy
from filelock import FileLock
from tantivy import Filter, Occur, Query

from hopscope.core.contract.errors import InputError
from hopscope.core.knowledge.documents import Passage, corpus_files, read_passages
from hopscope.core.knowledge.store import content_hash
from hopscope.core.language.words import ARTICLES, STOP_WORDS, lemma
from hopscope.core.runtime.code_version import code_version
from hopscope.core.runtime.files import cache_folder, digest, file_stamp, replacing
from hopscope.core.runtime.progress import report

_WRITER_BYTES = 500_000_000
MAX_QUERY_TERMS = 32
_ANALYSER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(Filter.remove_long(40))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword([*STOP_WORDS, "s", "t"]))
    .filter(Filter.stemmer("english"))
    .build()
)


def terms(text: str) -> list[str]:
    """The stems of a text's words, less the stop words.

    >>> terms('Where do "otters" live? title:(x OR y)*')
    ['otter', 'live', 'titl', 'x', 'y']
    """
    return _ANALYSER.analyze(text.encode(errors="replace").decode())


def _topic(text: str) -> str:
    """Not stemmed, or "forester" would pass for a definition of "forest"."""
    return " ".join(word for word in re.findall(r"\w+", text.lower()) if word not in ARTICLES)


class Corpus:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        self.version, self._schema, self._searcher = folder.name, index.schema, index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def frequency(self, term: str) -> int:
        """How many sentences hold the term."""
        return self._searcher.doc_freq("words", term)

    def search(self, subject: str, context: str, limit: int) -> list[Passage]:
        """The best sentences by BM25 for both texts, among those that hold the subject's words.

        Those with all of its words come first, then those with its rarest. A sentence that defines the
        subject scores once more.
        """
        needed = list(dict.fromkeys(terms(subject)))[:MAX_QUERY_TERMS]
        wished = [term for term in dict.fromkeys(terms(context)) if term not in needed][-MAX_QUERY_TERMS:]
        known = sorted(filter(self.frequency, needed), key=self.frequency)
        topics = {_topic(subject), " ".join(map(lemma, _topic(subject).split()))}
        defining = Query.disjunction_max_query([self._term("topics", topic) for topic in topics])
        hits: dict[str, Passage] = {}
        for required in dict.fromkeys([tuple(known), tuple(known[:1])]) if known else ():
            if len(hits) < limit:
                clauses = [
                    (Occur.Must if term in required else Occur.Should, self._term("words", term))
                    for term in needed + wished
                ]
                clauses.append((Occur.Should, defining))
                for hit in self._hits(Query.boolean_query(clauses), limit):
                    hits.setdefault(hit.text, hit)
        return list(hits.values())[:limit]

    def _term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "freq")

    def _hits(self, query: Query, limit: int) -> list[Passage]:
        hits = self._searcher.search(query, limit, count=False).hits
        return [_passage(self._searcher.doc(address)["passage"][0]) for _, address in hits]


def _passage(stored: bytes) -> Passage:
    text, collection, title, url, topics = json.loads(stored)
    return Passage(text, collection, title, url, tuple(topics))


def open_corpus(path: Path) -> Corpus:
    """The index of a file or a folder. It is built on first use, and again if it is damaged."""
    files = tuple(corpus_files(path))
    return _open(files, tuple(map(file_stamp, files)), cache_folder() / "corpus")


@lru_cache(maxsize=2)
def _open(files: tuple[Path, ...], stamps: tuple[str, ...], shelf: Path) -> Corpus:
    folder = shelf / digest(code_version(__name__), [(file.name, content_hash(file)) for file in files])
    try:
        return Corpus(folder)
    except ValueError:
        shelf.mkdir(parents=True, exist_ok=True)
    with FileLock(shelf / ".lock"):
        try:
            return Corpus(folder)  # Another process may have built it meanwhile.
        except ValueError:
            for leftover in (folder, *shelf.glob(".draft-*")):  # Drafts are left by a build that was killed.
                shutil.rmtree(leftover, ignore_errors=True)
            _build(files, folder)
    return Corpus(folder)


def _build(files: Sequence[Path], folder: Path) -> None:
    schema = (
        tantivy.SchemaBuilder()
        .add_text_field("words", tokenizer_name="words", index_option="freq")
        .add_text_field("topics", tokenizer_name="raw", index_option="freq")
        .add_bytes_field("passage", stored=True)
        .build()
    )
    with replacing(folder) as draft:
        draft.mkdir()
        index = tantivy.Index(schema, str(draft))
        index.register_tokenizer("words", _ANALYSER)
        # One thread keeps the sentences in order, so that ties in a search always fall the same way.
        writer, count = index.writer(_WRITER_BYTES, num_threads=1), 0
        for done, file in enumerate(files):
            for passage in read_passages(file):
                document = tantivy.Document()
                document.add_text("words", passage.text)
                for topic in dict.fromkeys(map(_topic, passage.topics)):
                    document.add_text("topics", topic)
                document.add_bytes("passage", json.dumps(passage).encode())
                writer.add_document(document)
                if (count := count + 1) % 10_000 == 0:
                    report("Indexing the corpus", done, len(files))
        if not count:
            raise InputError(f"the corpus has no sentence of three words or more; it starts at {files[0]}")
        writer.commit()
        writer.wait_merging_threads()
    report("Indexing the corpus", len(files), len(files))
