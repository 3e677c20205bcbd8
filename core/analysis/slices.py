"""Filter a report's questions, and find the groups on which a run is weak."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hopscope.core.analysis.comparison import Comparison, compare
from hopscope.core.analysis.report import Report, Row
from hopscope.core.analysis.runs import Run, evaluate, text_alone
from hopscope.core.contract import concept_name
from hopscope.core.measures.statistics import Estimate, rate_estimate
from hopscope.core.models.additive import Additive

MIN_SLICE_SIZE = 30
_STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")
Filters = Mapping[str, str]


def _band(value: int, names: dict[int, str], above: str) -> str:
    return next((name for limit, name in names.items() if value <= limit), above)


# What a question is like. These can be searched for weak slices, as none depends on the answer given.
TRAITS: dict[str, Callable[[Row], str | None]] = {
    "relation": lambda row: row.facts.gold_path[0].relation if len(row.facts.gold_path) == 1 else None,
    "question word": lambda row: row.facts.question_word,
    "length": lambda row: _band(
        len(row.question.text.split()),
        {9: "up to 9 words", 15: "10 to 15 words", 22: "16 to 22 words"},
        "over 22 words",
    ),
    "negation": lambda row: "yes" if row.facts.negation else "no",
    "AMR role": lambda row: row.fate.amr_role if row.fate else None,
    "concept degree": lambda row: _band(
        row.facts.degree,
        {20: "up to 20 links", 100: "21 to 100 links", 500: "101 to 500 links"},
        "over 500 links",
    ),
}


def _has_words(row: Row, words: str) -> bool:
    text = " ".join([row.question.id, *row.question.model_input])
    text, words = (part.casefold().translate(_STRAIGHT_QUOTES) for part in (text, words))
    return all(word in text for word in words.split())


def graph_effect(run: Run, system: Additive | None) -> Comparison:
    """The run against its text model alone; with none, against the same model with no edges."""
    if system and system.text_model == "none":
        return compare(run, evaluate(system, [outcome.question for outcome in run.outcomes], "no-edges"))
    return compare(run, text_alone(run))


def _changed_by_graph(report: Report, how: str) -> set[str]:
    effect = graph_effect(report.run, report.system)
    fixed, broken = set(effect.only_first), set(effect.only_second)
    return {"fixed": fixed, "broken": broken, "changed": fixed | broken}.get(how, set())


_TESTS: dict[str, Callable[[Row, str], bool]] = {
    "search": _has_words,
    "result": lambda row, value: row.outcome.is_right is (value == "right"),
    "concept": lambda row, value: row.facts.concept == concept_name(value),
    "cause": lambda row, value: any(cause.name == value for cause in row.error_causes),
}
NOTE_FILTERS = ("tag", "note")
FILTER_NAMES = (*_TESTS, *TRAITS, "graph", *NOTE_FILTERS)


def select(report: Report, filters: Filters, tags: Mapping[str, set[str]] | None = None) -> list[Row]:
    """The rows that pass every filter. `tags` gives, by id, the tags of each question with a note."""
    rows = report.rows
    for name, value in filters.items():
        if name == "tag":
            rows = [row for row in rows if value in (tags or {}).get(row.question.id, ())]
        elif name == "note":
            rows = [row for row in rows if (row.question.id in (tags or {})) is (value == "yes")]
        elif name == "graph":
            changed = _changed_by_graph(report, value)
            rows = [row for row in rows if row.question.id in changed]
        elif name in TRAITS:
            rows = [row for row in rows if TRAITS[name](row) == value]
        else:
            rows = [row for row in rows if _TESTS[name](row, value)]
    return rows


def accuracy_of(rows: list[Row]) -> Estimate | None:
    marks = [row.outcome.is_right for row in rows if row.outcome.is_right is not None]
    return rate_estimate(sum(marks), len(marks)) if marks else None


@dataclass
class Slice:
    filters: dict[str, str]
    size: int
    accuracy: Estimate
    rest: float
    """The accuracy on all other questions."""
    q_value: float


def scan_slices(report: Report, min_size: int = MIN_SLICE_SIZE) -> list[Slice]:
    """Every trait value with enough questions, the most surely weak first.

    Each is tested against the other questions by Fisher's exact test, one-sided. The q-values
    correct for the number of tests by the method of Benjamini and Hochberg.
    """
    from scipy.stats import false_discovery_control, hypergeom

    groups: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for row in report.answered:
        for name, trait in TRAITS.items():
            if (value := trait(row)) is not None:
                groups[name, value].append(bool(row.outcome.is_right))
    count, right = len(report.answered), len(report.answered) - len(report.errors)
    tested = {
        key: (sum(marks), len(marks)) for key, marks in groups.items() if min_size <= len(marks) < count
    }
    if not tested:
        return []
    q_values = false_discovery_control(
        [min(1.0, hypergeom.cdf(hits, count, right, size)) for hits, size in tested.values()]
    )
    slices = [
        Slice({name: value}, size, rate_estimate(hits, size), (right - hits) / (count - size), float(q_value))
        for ((name, value), (hits, size)), q_value in zip(tested.items(), q_values, strict=True)
    ]
    return sorted(slices, key=lambda found: (found.q_value, found.accuracy.value))
