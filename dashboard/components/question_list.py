"""Questions as rows: filtered by the URL, drawn as a table, or written as CSV."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from hopscope.core.analysis.public import CAUSES, FILTER_NAMES, Row
from hopscope.core.contract import plain
from hopscope.core.explain.public import percent
from hopscope.core.picture.markup import action, cells, classes, join, table, tag
from hopscope.core.picture.public import MARK_TITLES
from hopscope.dashboard.state import address


def parameter(filter_name: str) -> str:
    return filter_name.lower().replace(" ", "_")


def current_filters() -> dict[str, str]:
    return {name: address.get(parameter(name)) for name in FILTER_NAMES if address.get(parameter(name))}


def as_parameters(filters: Mapping[str, str]) -> dict[str, str]:
    return {parameter(name): value for name, value in filters.items()}


def describe(filters: Mapping[str, str]) -> str:
    return ", ".join(_described(name, value) for name, value in filters.items())


def _described(name: str, value: str) -> str:
    if name == "graph":
        return f"{value} by the graph"
    return f"{name}: {CAUSES[value][0] if name == 'cause' and value in CAUSES else value}"


def cause_chips(row: Row) -> Markup:
    return join(
        tag("span", MARK_TITLES["distractor"], class_="hs-chip distractor")
        if cause.name == "hard-distractor"
        else tag(
            "span", cause.title if cause.title.startswith("AMR") else cause.title.lower(), class_="hs-chip"
        )
        for cause in row.error_causes
    )


def question_table(rows: Sequence[Row], tags: Mapping[str, set[str]]) -> Markup:
    return table(
        ["Question", "Concept", "Gold", "Answer", "Suspected causes"],
        (_line(row, tags) for row in rows),
        "questions",
    )


def _line(row: Row, tags: Mapping[str, set[str]]) -> Markup:
    question, outcome = row.question, row.outcome
    sign = {
        True: tag("span", "✓ ", class_="hs-mark gold"),
        False: tag("span", "✗ ", class_="hs-mark predicted"),
        None: None,
    }
    confidence = outcome.probabilities and percent(
        outcome.probabilities[question.labels.index(outcome.prediction)]
    )
    relation = row.facts.gold_path[0].relation if len(row.facts.gold_path) == 1 else ""
    return tag(
        "tr",
        cells(
            [
                question.text,
                (tag("span", f"#{name}", class_="hs-chip") for name in sorted(tags.get(question.id, ()))),
                tags.get(question.id) == set() and tag("span", "note", class_="hs-chip"),
            ],
            [plain(row.facts.concept or ""), " ", tag("span", relation, class_="hs-muted")],
            question.answer and question.choice(question.answer).text,
            [
                sign[outcome.is_right],
                question.choice(outcome.prediction).text if outcome.prediction else "no answer",
                " ",
                tag("span", confidence, class_="hs-muted"),
            ],
            cause_chips(row),
        ),
        data_act=action("question", question.id),
        tabindex=0,
        class_=classes("hs-row"),
    )


def csv_rows(rows: Sequence[Row], tags: Mapping[str, set[str]]) -> list[dict[str, object]]:
    return [
        {
            "id": row.question.id,
            "question": row.question.text,
            "choices": "; ".join(f"{choice.label}: {choice.text}" for choice in row.question.choices),
            "concept": row.facts.concept,
            "answer": row.question.answer,
            "prediction": row.outcome.prediction,
            "causes": " ".join(cause.name for cause in row.error_causes),
            "evidence": " ".join(cause.evidence for cause in row.error_causes),
            "tags": ", ".join(sorted(tags.get(row.question.id, ()))),
        }
        for row in rows
    ]
