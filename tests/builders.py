"""Small worlds to test in."""

import json
import zlib
from dataclasses import replace

import numpy as np

from hopscope.core import Question
from hopscope.core.contract import Variant
from hopscope.core.knowledge.store import open_store
from hopscope.core.models.features import featurise

HOSTILE = "</script><img src=x onerror=alert(1)> ![a](http://127.0.0.1:9/a.png) $x$"


def dump_text(*facts):
    """Facts such as "otter AtLocation river", in the official layout."""
    rows = [fact.split() for fact in facts]
    return "".join(
        f"/a/[]\t/r/{r}\t/c/en/{h}\t/c/en/{t}\t{json.dumps({'weight': 2.0})}\n" for h, r, t in rows
    )


def make_store(folder, *facts, all_relations=False):
    path = folder / f"assertions-{zlib.crc32(' '.join(facts).encode())}.csv"
    path.write_text(dump_text(*facts), encoding="utf-8")
    return open_store(path, all_relations)


def ask(text, *choices, answer=None, concept=None):
    return replace(Question.ask(text, choices), answer=answer, concept=concept)


class HashEncoder:
    """Random unit vectors, the same for the same text."""

    def embed(self, texts):
        rows = np.array([np.random.default_rng(zlib.crc32(text.encode())).normal(size=384) for text in texts])
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16)


def variant_of(model, question, graph, store):
    (features,) = featurise([question], [graph], store, HashEncoder())
    return Variant(model.read(graph, features), np.ones(len(graph.edges), bool))
