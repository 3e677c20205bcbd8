"""The funnel from question concept to gold answer, and the audit of pruning."""

import plotly.graph_objects as go

from hopscope.core.analysis.public import STAGES, PruningAudit, audit_pruning
from hopscope.core.picture.public import BLUE, SKY, VERMILION
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import heading
from hopscope.dashboard.components.charts import chart
from hopscope.dashboard.components.tiles import Tile, tiles
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import Setup

_SERIES = {
    "Still on course": BLUE,
    "Lost here, but answered right": SKY,
    "Lost here, and answered wrong": VERMILION,
}


def funnel_tab(setup: Setup) -> None:
    report = setup.report
    heading(
        "From the question concept to the gold answer",
        "Each question counts at the first stage that it fails. Click a bar for its questions."
        + (
            " Where the data names no concept, it is the one in the question that links to most choices."
            if any(row.question.concept is None for row in report.answered)
            else ""
        ),
    )
    left, stages = [row.question.id for row in report.answered], {}
    for stage, lost in report.funnel.items():
        gone = set(lost)
        left = [key for key in left if key not in gone]
        stages[STAGES[stage]] = (
            left,
            *([key for key in lost if report.run.marks[key] is mark] for mark in (True, False)),
        )
    figure, picks = go.Figure(), []
    for place, (name, colour) in enumerate(_SERIES.items()):
        counts = [len(groups[place]) for groups in stages.values()]
        figure.add_bar(
            name=name,
            x=counts,
            y=list(stages),
            orientation="h",
            marker_color=colour,
            text=[f"{count:,}" if count else "" for count in counts],
            textposition="inside",
            textangle=0,
            hovertemplate=f"{name}: %{{x:,}}<extra></extra>",
        )
        picks.append([Pick(f"{stage}: {name.lower()}", groups[place]) for stage, groups in stages.items()])
    figure.update_layout(
        barmode="stack",
        yaxis={"autorange": "reversed"},
        xaxis={"title": "Questions"},
        legend_traceorder="normal",
        uniformtext={"minsize": 12, "mode": "hide"},
    )
    chart(
        "funnel",
        figure,
        40 * len(stages) + 90,
        lambda trace, point: picks[trace][point].browse(),
        "Questions left after each stage",
    )
    widgets.csv_button(
        "funnel",
        lambda: [
            {"stage": stage} | dict(zip(_SERIES, map(len, groups), strict=True))
            for stage, groups in stages.items()
        ],
    )
    if audit := audit_pruning(report):
        heading("What pruning saves, and what it costs")
        tiles("audit", _audit_tiles(audit, [row.question.id for row in report.answered]))


def _audit_tiles(audit: PruningAudit, everything: list[str]) -> list[Tile]:
    sizes = f"{audit.full_links:,.0f} → {audit.pruned_links:,.0f} → {audit.read_links:,.0f}"
    shown = [
        Tile(
            sizes,
            "ConceptNet links, median",
            "expanded, then pruned, then capped",
            Pick("all answered questions", everything),
        )
    ]
    for name, dropped, count in (
        ("gold", audit.gold_dropped, audit.gold_paths),
        ("hard-distractor", audit.distractors_dropped, audit.distractor_paths),
    ):
        detail = f"{len(dropped):,} of the {count:,} in the full expansion"
        shown.append(
            Tile(
                f"{len(dropped) / max(count, 1):.1%}",
                f"of {name} paths dropped",
                detail,
                Pick(f"a {name} path was pruned", dropped),
            )
        )
    return shown
