"""Parse questions into AMR through amrlib, a sentence at a time."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from hopscope.core.amr.amrlib_model import load_inference
from hopscope.core.amr.notation import EMPTY, join_sentences, read_penman
from hopscope.core.amr.omissions import restore_omissions
from hopscope.core.amr.repair import repair_copies
from hopscope.core.amr.search import greedy_search
from hopscope.core.amr.weights import amrlib_folder
from hopscope.core.contract.errors import InputError
from hopscope.core.language.sentences import split_sentences
from hopscope.core.runtime.cache import Shelf
from hopscope.core.runtime.cached_model import CachedModel
from hopscope.core.runtime.files import digest, file_digest
from hopscope.core.runtime.hub import FLAN_SMALL

RETRY_BEAMS, BATCH_SIZE = 4, 128


class Parser(CachedModel[Any]):
    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        """`checkpoint` is a file from `train parser`, or an amrlib model's folder."""
        shelf = Shelf("parses", digest(file_digest(checkpoint)), is_seeded=True)
        if checkpoint.is_dir():
            super().__init__(shelf, device, [], sum(file.stat().st_size for file in checkpoint.iterdir()))
        else:
            super().__init__(shelf, device, [FLAN_SMALL])
        self.checkpoint, self.version = checkpoint, shelf.version

    def parse(self, texts: Sequence[str]) -> list[str]:
        """One PENMAN graph for each text. A sentence that fails is `(a / amr-empty)`."""
        sentences = [split_sentences(text) for text in texts]
        flat = [sentence for group in sentences for sentence in group]
        graphs = iter(self.shelf.get(flat, str, self._parse_sentences, "Parsing into AMR", BATCH_SIZE))
        joined = [
            join_sentences([restore_omissions(next(graphs).decode(), s) for s in group])
            for group in sentences
        ]
        return [graph if _is_valid(graph) else EMPTY for graph in joined]

    def load(self) -> Any:
        folder = self.checkpoint if self.checkpoint.is_dir() else amrlib_folder(self.checkpoint)
        return load_inference(folder, self.device, RETRY_BEAMS)

    def _parse_sentences(self, sentences: Sequence[str]) -> list[bytes]:
        """Greedy search first. Only what comes out malformed is worth a beam search."""
        with self.loaded() as amrlib:
            graphs = [_best([text]) for text in greedy_search(amrlib, list(sentences))]
            failed = [place for place, graph in enumerate(graphs) if graph is None]
            beams = amrlib.parse_sents([sentences[place] for place in failed])
        for number, place in enumerate(failed):
            graphs[place] = _best(beams[number * RETRY_BEAMS :][:RETRY_BEAMS])
        return [
            (repair_copies(g, s) if g else EMPTY).encode() for g, s in zip(graphs, sentences, strict=True)
        ]


def _best(candidates: list[str]) -> str | None:
    """The first generated text that is a whole, valid graph."""
    whole = (text for text in candidates if text.count("(") == text.count(")"))
    return next(filter(None, map(_deserialise, whole)), None)


def number_repeats(generated: str) -> str:
    """Give each new node a name of its own. amrlib would read a repeated name as a reference.

    >>> number_repeats("( and :op1 ( dog ) :op2 ( dog ) )")
    '( and :op1 ( dog ) :op2 ( dog_101 ) )'
    """
    seen: set[str] = set()

    def rename(match: re.Match[str]) -> str:
        name = match[1] if match[1] not in seen else f"{re.sub(r'_[0-9]+$', '', match[1])}_{99 + len(seen)}"
        seen.add(name)
        return f"( {name}"

    return re.sub(r"\( ([^\s()\"]+)", rename, generated)


def _deserialise(generated: str) -> str | None:
    from amrlib.models.parse_xfm.penman_serializer import PenmanDeSerializer

    graph = PenmanDeSerializer(number_repeats(generated)).get_graph_string()
    return " ".join(graph.split()) if graph and _is_valid(graph) else None


def _is_valid(graph: str) -> bool:
    try:
        read_penman(graph)
    except InputError:
        return False
    return True
