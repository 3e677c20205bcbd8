"""The words of a question that should have told the gold answer from a hard distractor."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.contract import Question, Triple, plain
from hopscope.core.knowledge.grounding import ground, whole_concepts
from hopscope.core.models.tools import Tools

MIN_LEAN = 0.05


@dataclass
class Cue:
    start: int
    end: int
    lean: float
    """The word's cosine to the gold, minus its cosine to the distractor."""
    link: Triple | None
    """A direct link to the gold that the distractor lacks."""


def telling_words(
    question: Question, concept: str | None, rival: str, tools: Tools, count: int = 3
) -> list[Cue]:
    """Words beside the shared concept that ConceptNet ties to the gold alone, or that lie nearer to it."""
    store = tools.store()
    mentions = ground(question, store).mentions
    shared = [(start, end) for start, end, name in mentions if name == concept]
    mentions = [m for m in mentions if not any(m.start < end and start < m.end for start, end in shared)]
    gold, wrong = question.choice(str(question.answer)).text, question.choice(rival).text
    vectors = tools.encoder.embed([gold, wrong, *(plain(m.concept) for m in mentions)]).astype(np.float32)

    def links(name: str, choice: str) -> list[Triple]:
        return [edge.triple for whole in whole_concepts(choice, store) for edge in store.between(name, whole)]

    cues = []
    for (start, end, name), lean in zip(
        mentions, (vectors[2:] @ (vectors[0] - vectors[1])).tolist(), strict=True
    ):
        link = None if links(name, wrong) else next(iter(links(name, gold)), None)
        if link or lean >= MIN_LEAN:
            cues.append(Cue(start, end, lean, link))
    chosen: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: (cue.link is None, -cue.lean)):
        if not any(cue.start < other.end and other.start < cue.end for other in chosen):
            chosen.append(cue)
    return chosen[:count]
