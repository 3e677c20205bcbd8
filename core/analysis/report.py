"""A run with everything known about each of its answers. The analysis pages all read this."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hopscope.core.analysis.causes import CAUSES, Cause, rival_of, suspect_causes
from hopscope.core.analysis.facts import Facts, question_facts
from hopscope.core.analysis.funnel import Fate, lost_at, path_fates, stages_of
from hopscope.core.analysis.interventions import Trial, try_interventions
from hopscope.core.analysis.runs import Outcome, Run
from hopscope.core.contract import Question
from hopscope.core.knowledge.store import Store
from hopscope.core.measures.statistics import Estimate, rate_estimate
from hopscope.core.models.additive import Additive
from hopscope.core.runtime.lazy import lazy


@dataclass
class Row:
    outcome: Outcome
    facts: Facts
    fate: Fate | None
    causes: list[Cause] = field(init=False)
    """Suspected causes. For a right answer these are only conditions that were present."""
    lost_at: str | None = field(init=False)

    def __post_init__(self) -> None:
        self.causes = suspect_causes(self.outcome, self.facts, self.fate)
        self.lost_at = lost_at(self.outcome, self.facts, self.fate)

    @property
    def question(self) -> Question:
        return self.outcome.question

    @property
    def error_causes(self) -> list[Cause]:
        return self.causes if self.outcome.is_right is False else []


@dataclass
class CauseSummary:
    name: str
    errors: list[str]
    right: list[str]
    """The ids of the wrong answers, and of the right ones, that show the cause's evidence."""
    tried: int
    fixed: list[str]
    by_chance: float | None
    """The rate at which matched random edits give the gold answer."""


@dataclass
class Landing:
    """Errors that land on a hard distractor, against a blind pick among each one's wrong choices."""

    observed: Estimate
    chance: float


class Report:
    def __init__(self, run: Run, store: Store, system: Additive | None) -> None:
        """`system` is None for a saved run, whose model cannot be run again."""
        self.run, self.system = run, system
        questions = [outcome.question for outcome in run.outcomes]
        facts = question_facts(questions, store)
        fates: list[Fate | None] = (
            [*path_fates(system.reasoner, questions, facts)] if system else [None] * len(facts)
        )
        self.rows = [Row(*parts) for parts in zip(run.outcomes, facts, fates, strict=True)]
        self.by_id = {row.question.id: row for row in self.rows}
        self.errors = [row for row in self.rows if row.outcome.is_right is False]
        self.answered = [row for row in self.rows if row.outcome.is_right is not None]
        self._trials: dict[tuple[str, str], Trial] = {}

    def trials(self, rows: Iterable[Row]) -> dict[tuple[str, str], Trial]:
        """By id and cause, the result of each intervention that these errors have."""
        wanted = {
            (r.question.id, c.name): (r.question, c.intervention)
            for r in rows
            for c in r.error_causes
            if c.intervention
        }
        missing = {key: pair for key, pair in wanted.items() if key not in self._trials}
        if self.system and missing:
            self._trials |= zip(missing, try_interventions(self.system, list(missing.values())), strict=True)
        return {key: self._trials[key] for key in wanted if key in self._trials}

    @lazy
    def cause_summaries(self) -> list[CauseSummary]:
        trials, summaries = self.trials(self.errors), []
        for name in CAUSES:
            showing = [row for row in self.answered if any(cause.name == name for cause in row.causes)]
            own = {question_id: trial for (question_id, cause), trial in trials.items() if cause == name}
            chances = [trial.by_chance for trial in own.values() if trial.by_chance is not None]
            summaries.append(
                CauseSummary(
                    name,
                    errors=[row.question.id for row in showing if not row.outcome.is_right],
                    right=[row.question.id for row in showing if row.outcome.is_right],
                    tried=len(own),
                    fixed=[question_id for question_id, trial in own.items() if trial.fixed],
                    by_chance=sum(chances) / len(chances) if chances else None,
                )
            )
        return summaries

    @lazy
    def knows_rivals(self) -> bool:
        """False for labels without scores, where a right answer's runner-up is unknown."""
        return all(rival_of(row.outcome) for row in self.answered if row.outcome.prediction)

    @lazy
    def landing(self) -> Landing | None:
        picks = [row for row in self.errors if row.outcome.prediction]
        if not picks:
            return None
        hits = sum(row.outcome.prediction in row.facts.distractors for row in picks)
        chance = sum(len(row.facts.distractors) / (len(row.question.choices) - 1) for row in picks)
        return Landing(rate_estimate(hits, len(picks)), chance / len(picks))

    @lazy
    def funnel(self) -> dict[str, list[str]]:
        """For each stage in order, the ids of the questions lost there."""
        stages = stages_of(self.rows[0].fate) if self.rows else []
        return {stage: [row.question.id for row in self.answered if row.lost_at == stage] for stage in stages}
