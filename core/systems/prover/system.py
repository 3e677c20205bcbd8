"""Statements about a theory: PRover answers and proves, and a symbolic checker then judges the proof."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from hopscope.core.contract import NO_EDITS, Edits, Explanation
from hopscope.core.contract.errors import InputError
from hopscope.core.contract.proof import NAF_TRIPLE, Premise, ProofGraph, ProofStep
from hopscope.core.explain.case import Case
from hopscope.core.models.tools import Tools
from hopscope.core.runtime.cards import checked_digest
from hopscope.core.systems.prover.checker import Checker, in_order
from hopscope.core.systems.prover.doubts import mismatches, no_kind, trouble
from hopscope.core.systems.prover.encoders import RoundsEncoder
from hopscope.core.systems.prover.logic import NAF, Meaning
from hopscope.core.systems.prover.names import Names
from hopscope.core.systems.prover.network import CHECKPOINT, Prediction
from hopscope.core.systems.prover.problems import Problem, checked_statement
from hopscope.core.systems.prover.scorer import PRover, as_question, kept_problem, sentence_name
from hopscope.core.systems.prover.tokens import singular_names, tokenise

_LISTED = 2
_NOT_A_NAME = {"all", "every", "each", "any", "no", "some", "whoever", "whatever"}
_NOT_A_NAME |= {a + b for a in ("some", "any", "every", "no") for b in ("one", "body", "thing")}


def open_system(tools: Tools, checkpoint: Path | str | None = None) -> "ProvingSystem":
    """PRover, or a checkpoint from `train prover`."""
    path = Path(checkpoint or CHECKPOINT)
    return tools.keep(("prover", checked_digest(path)), lambda: ProvingSystem(path, tools))


class ProvingSystem:
    def __init__(self, checkpoint: Path, tools: Tools) -> None:
        self.model = PRover(checkpoint, tools.device)
        self.explain = lru_cache(maxsize=64)(self._explain)

    def prove(self, theory: str, statement: str, edits: Edits = NO_EDITS) -> Explanation:
        """`theory` is a sentence a line, a list or a paragraph. The result's `proof` holds the proof."""
        return self.explain(Problem.ask(theory, statement), edits)

    def readings(self, theory: Sequence[str], *statements: str) -> list[Meaning]:
        """What the model's reader makes of each. Empty for the paper's encoder, which has none."""
        encoder = self.model.network.encoder
        if not isinstance(encoder, RoundsEncoder):
            return []
        return [one.meaning for one in encoder.reader.read(singular_names(theory, statements))]

    def _explain(self, problem: Problem, edits: Edits = NO_EDITS) -> Explanation:
        """The problem's first statement."""
        query = problem.queries[0]
        self._check_statement(problem.sentences, checked_statement(edits.question or query.statement))
        case = Case.open(
            self.model, as_question(problem, query._replace(answer=None) if edits else query), edits
        )
        kept = kept_problem(case.variant)
        found, checker = self.model.predict(kept), Checker(kept.sentences, case.question.text)
        notices = [*case.notices, *self._notices(kept, case.kept, checker, found.proof.nodes)]
        return replace(case.explanation, proof=_proof_graph(found, checker, case.kept), notices=notices)

    def _check_statement(self, theory: Sequence[str], statement: str) -> None:
        words = tokenise(statement)
        for meaning in self.readings(theory, statement)[-1:]:
            if meaning.conditions or _NOT_A_NAME & set(words[:2]):
                raise InputError("the statement must be about one named thing, as in “Tweety can fly”")
            if words[0] in ("who", "what", "which", "why", "how", "where") or set(words) & {"or", "nor"}:
                raise InputError(
                    "the statement must be one claim that is true or false, as in “Tweety can fly”"
                )
            if not meaning.conclusions and (reason := no_kind(words)):
                raise InputError(reason)
            if meaning.claim is None:
                claims = Names([statement]).listed(meaning.conclusions)
                count = f"{len(meaning.conclusions)} claims ({claims})" if claims else "no claim"
                raise InputError(f"the model reads {count} in the statement; ask one, as in “Tweety can fly”")

    def _notices(
        self, problem: Problem, places: Sequence[int], checker: Checker, used: frozenset[int]
    ) -> list[str]:
        """Where the answer may not be to the question that the user meant."""
        statement = problem.queries[0].statement
        *read, asked = self.readings(problem.sentences, statement) or [Meaning()]
        troubles: dict[str, list[int]] = {}
        for place, sentence, meaning in zip(places, problem.sentences, read, strict=False):
            if found := trouble(sentence, meaning, problem.sentences):
                troubles.setdefault(found, []).append(place)
        notices = [f"{_sentences(where).capitalize()}: {found}." for found, where in troubles.items()]
        if asked.claim:
            if found := trouble(statement, asked, [statement]):
                notices.append(f"The statement: {found}.")
            notices += islice(mismatches(read, asked.claim, checker.names), _LISTED)
        noted = {place for where in troubles.values() for place in where}
        notices += [
            f"Check sentence {places[node] + 1}: the model reads it as “{checker.names.meaning(read[node])}”."
            for node in _unconfirmed(read, checker, used)
            if places[node] not in noted and read[node].conclusions
        ][:_LISTED]
        if clashes := checker.contradictions:
            notices.append(
                f"The theory contradicts itself: it both proves and denies {checker.names.of(clashes[0])}. "
                "Write an exception into its rule, as in “Birds can fly unless they are penguins”."
            )
        if undecided := sorted(checker.closure.undecided):
            notices.append(
                f"The rules loop through a negation, and leave open {checker.names.of(undecided[0])}."
            )
        return notices


def _unconfirmed(read: Sequence[Meaning], checker: Checker, used: frozenset[int]) -> list[int]:
    """The sentences that the checker reads otherwise, and those of the proof that it cannot read."""
    return [
        node
        for node, (meaning, parsed) in enumerate(zip(read, checker.meanings, strict=False))
        if (not meaning.same_as(parsed) if parsed else node in used)
    ]


def _sentences(places: Sequence[int]) -> str:
    return f"sentence{'s' if len(places) > 1 else ''} {', '.join(str(place + 1) for place in places)}"


def _proof_graph(found: Prediction, checker: Checker, places: Sequence[int]) -> ProofGraph:
    """`places` are those of the kept sentences in the whole theory."""
    names = {node: sentence_name(place) for node, place in enumerate(places)} | {NAF: NAF_TRIPLE}
    checked = checker.steps(found.proof, found.answer, found.rules)
    steps = [
        ProofStep(
            names[node],
            "naf" if node == NAF else "rule" if node in found.rules else "fact",
            found.nodes[node],
            *checked[node],
            [
                Premise(names[edge[0]], share, edge in found.joining)
                for edge, share in found.edges.items()
                if edge[1] == node
            ],
        )
        for node in in_order(found.proof)
    ]
    summary = [_on_answer(found.answer, checker, places), _on_steps(steps)]
    if not found.is_connected:
        summary.append("No rule joins the chosen sentences, so the proof is not connected.")
    is_failure = checker.is_failure(found.proof, found.rules)
    return ProofGraph(steps, is_failure, found.is_connected, checker.answer, " ".join(filter(None, summary)))


def _on_answer(answer: bool, checker: Checker, places: Sequence[int]) -> str:
    if checker.answer is not None:
        other = f"disagrees: by its reading the statement is {str(checker.answer).lower()}"
        return f"The symbolic checker {'agrees' if checker.answer == answer else other}."
    if checker.claim and not checker.unparsed:
        return "The symbolic checker finds that the theory leaves this open."
    unparsed = _sentences([places[node] for node in checker.unparsed]) if checker.claim else "the statement"
    return f"The symbolic checker cannot parse {unparsed}, so it has no answer of its own."


def _on_steps(steps: Sequence[ProofStep]) -> str:
    counts = Counter(step.verdict for step in steps)
    if len(steps) == counts["valid"]:
        return {0: "", 1: "The one step is valid.", 2: "Both steps are valid."}.get(
            len(steps), f"All {len(steps)} steps are valid."
        )
    return f"Steps: {', '.join(f'{count} {verdict}' for verdict, count in sorted(counts.items()))}."
