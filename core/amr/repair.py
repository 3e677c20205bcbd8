"""Put back words that the parser miscopied.

A small model sometimes garbles a rare word. A concept that matches no word of the sentence is
replaced by the most similar word that no concept matches, if the two are much alike.

>>> repair_copies("(s / swim-01 :ARG0 (s2 / swarfish))", "Swordfish swim.")
'(s / swim-01 :ARG0 (s2 / swordfish))'
"""

import re
from difflib import SequenceMatcher

from hopscope.core.amr.graph import amr_graph, bare_concept
from hopscope.core.contract import Node
from hopscope.core.language.words import STOP_WORDS, Word, is_known, split_words

MIN_LIKENESS = 0.45
_SHARED_START, _SHARED_END = 2, 3


def repair_copies(graph: str, sentence: str) -> str:
    nodes, edges = amr_graph(graph, sentence)
    claimed = {span for node in nodes for span in node.spans}
    concepts = {bare_concept(node.id) for node in nodes}
    free = [
        word
        for word in split_words(sentence)
        if (word.start, word.end) not in claimed
        and word.lemma.isascii()
        and word.lemma.isalpha()
        and not {word.text, word.lemma} & (STOP_WORDS | concepts)
    ]
    typed_names = {edge.start for edge in edges if edge.triple.relation == "name"}
    supported = {bare_concept(node.id) for node in nodes if node.spans}
    for node in nodes:
        concept = bare_concept(node.id)
        if not free or concept in supported or node.id in typed_names or not concept.isalpha():
            continue
        word = max(free, key=lambda word: _likeness(node, word))
        if _likeness(node, word) >= MIN_LIKENESS:
            free.remove(word)
            supported.add(concept)
            written = re.escape(node.id.partition("#")[0])
            mended = f"{word.lemma}-01" if node.kind == "frame" else word.lemma
            graph = re.sub(rf"/ {written}(?=[ )])", f"/ {mended}", graph)
    return graph


def _likeness(node: Node, word: Word) -> float:
    concept = bare_concept(node.id)
    # A real word may be a right derivation: `live-01` for "life", `pack-01` negated for "unpacked".
    is_verb_form = node.kind == "frame" and word.text != word.lemma and word.text.endswith(("ing", "ed"))
    if is_known(concept) and (not is_verb_form or concept in word.text):
        return 0
    if (
        concept[:_SHARED_START] != word.lemma[:_SHARED_START]
        and concept[-_SHARED_END:] != word.lemma[-_SHARED_END:]
    ):
        return 0
    return SequenceMatcher(None, concept, word.lemma).ratio()
