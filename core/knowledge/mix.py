"""The questions that training adds to a data set's, so that a model learns what a fact means."""

import random
from collections.abc import Sequence
from dataclasses import replace

from hopscope.core.contract import NO_EDITS, Choice, Edits, Question
from hopscope.core.knowledge.generator import Generator, Kind, content_words

SHARES: dict[Kind, int] = {
    "planted": 3,
    "relation": 8,
    "two-hop": 4,
    "which-thing": 5,
    "everyday": 3,
    "inherited": 2,
}
_SIZES = (2, 3, 4, 4, 5, 5)
_TRIES = 20
Lesson = tuple[Question, Edits]


def generated_questions(generator: Generator, count: int, reads_structure: bool) -> list[Lesson]:
    """Only a sentence's structure tells which thing is asked about. Without it, those are noise."""
    shares = {kind: share for kind, share in SHARES.items() if reads_structure or kind != "which-thing"}
    return [
        (made.question, made.edits)
        for kind, share in shares.items()
        for made in generator.generate(kind, round(count * share / sum(shares.values())), _SIZES)
    ]


def swapped_questions(
    generator: Generator, questions: Sequence[Question], count: int, seed: int
) -> list[Lesson]:
    """With wrong choices taken from other questions, which do not share the right one's link."""
    draw, reserved = random.Random(seed), generator.reserved
    pool = [choice.text for question in questions for choice in question.choices]
    lessons: list[Lesson] = []
    for _ in range(count * _TRIES):
        question = draw.choice(questions)
        texts = {label: draw.choice(pool) for label in question.labels if label != question.answer}
        answer, subject = question.choice(str(question.answer)).text, question.concept or question.text
        every = [answer, *texts.values()]
        if not (
            len(set(map(content_words, every))) < len(every)
            or any(reserved.pairs(subject, text) for text in every)
            or any(generator.could_answer(thing, every[1:]) for thing in (subject, answer))
        ):
            choices = tuple(Choice(label, texts.get(label, answer)) for label in question.labels)
            lessons.append((replace(question, choices=choices), NO_EDITS))
        if len(lessons) == count:
            break
    return lessons
