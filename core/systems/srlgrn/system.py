"""Questions that come with paragraphs: answer them, and explain the answer like any other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hopscope.core.contract import NO_EDITS, Edits, Explanation, Question
from hopscope.core.explain.case import Case
from hopscope.core.explain.faithfulness import Faithfulness, measure_faithfulness
from hopscope.core.explain.verdict import percent
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.cards import checked_digest
from hopscope.core.runtime.files import CHECKPOINTS
from hopscope.core.systems.srlgrn.answers import Answer, answer_all, as_answer
from hopscope.core.systems.srlgrn.cached_model import Reader
from hopscope.core.systems.srlgrn.choices import choose_answers
from hopscope.core.systems.srlgrn.evaluate import Evaluation, evaluate_reader
from hopscope.core.systems.srlgrn.features import Preparer
from hopscope.core.systems.srlgrn.names import normalise
from hopscope.core.systems.srlgrn.problems import Problem
from hopscope.core.systems.srlgrn.relevance import Relevance
from hopscope.core.systems.srlgrn.scorer import SRLGRN, kept_request
from hopscope.core.systems.srlgrn.spec import NO_GRAPH

_UNSURE = 0.2
"""The choices share out their probability, so one of them can show 99% with as little as this."""


def open_system(tools: Tools, model: Path | str = "srlgrn") -> "ReadingSystem":
    """SRLGRN, `srlgrn-no-graph`, or a checkpoint from `train srlgrn`."""
    path = CHECKPOINTS / f"{model}.safetensors" if model in ("srlgrn", NO_GRAPH) else Path(model)
    return tools.keep(("srlgrn", checked_digest(path)), lambda: ReadingSystem(path, tools))


class ReadingSystem:
    def __init__(self, checkpoint: Path, tools: Tools) -> None:
        self.reader = Reader(checkpoint, Preparer(Relevance(tools.device), tools.tagger))
        self.scorer = SRLGRN(self.reader)
        self.case = lru_cache(maxsize=64)(self._open)

    def answer(self, problem: Problem, edits: Edits = NO_EDITS) -> Answer:
        """After edits it may be none of the explanation's choices, which stay those of the whole text."""
        if not edits:
            return answer_all(self.reader, [problem])[0]
        case = self.case(problem, edits)
        request, asked = kept_request(case.variant), replace(problem, question=case.question.text)
        return as_answer(asked, self.reader.choose([asked])[0], request, self.reader.run([request])[0])

    def explain(self, problem: Problem, edits: Edits = NO_EDITS, effects: bool = True) -> Explanation:
        case = self.case(problem, edits)
        explanation = case.explanation if effects else case.outline
        return replace(explanation, notices=[*explanation.notices, *self.notices(problem, edits)])

    def notices(self, problem: Problem, edits: Edits = NO_EDITS) -> list[str]:
        """What the answer alone would hide. It needs no effects, so it is quick."""
        found, notices = self.answer(problem, edits), []
        (chosen,) = self.reader.choose([replace(problem, question=edits.question or problem.question)])
        read = {(line.title, line.place) for line in chosen.sentences}
        for paragraph in problem.paragraphs:
            unread = [
                n for n, text in enumerate(paragraph.sentences) if text and (paragraph.title, n) not in read
            ]
            if unread and paragraph.title in found.paragraphs:
                notices.append(
                    f"“{paragraph.title}” is too long: the model did not read {len(unread)} of its "
                    f"{len(paragraph.sentences)} sentences, starting with sentence {unread[0] + 1}."
                )
        if not found.support:
            notices.append("No sentence is left to read, so the answer means nothing.")
        elif found.probability < _UNSURE:
            notices.append(
                f"The model is unsure: among all possible answers, “{found.answer}” has only "
                f"{percent(found.probability)}. It answers even if the text holds no answer."
            )
        return notices

    def evaluate(self, problems: Sequence[Problem]) -> Evaluation:
        return evaluate_reader(self.reader, problems)

    def faithfulness(self, problems: Sequence[Problem]) -> Faithfulness:
        return measure_faithfulness(self.scorer, self.questions(problems))

    def questions(self, problems: Sequence[Problem]) -> list[Question]:
        """Each with the reader's answer and its rivals as the choices."""
        questions = []
        for problem, texts in zip(
            problems, choose_answers(self.reader, self.reader.choose(problems)), strict=True
        ):
            asked, gold = Question.ask(problem.question, texts), normalise(problem.answer or "")
            label = next((choice.label for choice in asked.choices if normalise(choice.text) == gold), None)
            questions.append(replace(asked, id=problem.id, answer=label, context=problem.paragraphs))
        return questions

    def _open(self, problem: Problem, edits: Edits) -> Case:
        return Case.open(self.scorer, self.questions([problem])[0], edits)
