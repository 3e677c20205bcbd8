"""Score the tagger. An argument is right if its predicate, role, first word and last word all are."""

from collections.abc import Iterable, Sequence

from hopscope.core.measures.overlap import Overlap, overlap
from hopscope.core.roles.corpus import Annotated
from hopscope.core.roles.frames import PREDICATE_PARTS, tagged_spans
from hopscope.core.roles.tagger import RoleTagger, Tagging


def evaluate_tagger(tagger: RoleTagger, sentences: Sequence[Annotated]) -> dict[str, Overlap]:
    words, gold = [s.words for s in sentences], [s.frames for s in sentences]
    given, found = tagger.tag_words(words, [list(frames) for frames in gold]), tagger.tag_words(words)
    return {
        "gold_predicates": overlap(_arguments(given), _arguments(gold)),
        "found_predicates": overlap(_arguments(found), _arguments(gold)),
        "predicates": overlap(_predicates(found), _predicates(gold)),
    }


def _predicates(taggings: Iterable[Tagging]) -> set[tuple[int, int]]:
    return {(row, place) for row, tagging in enumerate(taggings) for place in tagging}


def _arguments(taggings: Iterable[Tagging]) -> set[tuple[object, ...]]:
    return {
        (row, place, *span)
        for row, tagging in enumerate(taggings)
        for place, tags in tagging.items()
        for span in tagged_spans(tags)
        if span[0] not in PREDICATE_PARTS
    }
