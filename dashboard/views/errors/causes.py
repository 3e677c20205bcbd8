"""The causes in sum: each one's rate among errors and among right answers, and what its test shows."""

import plotly.graph_objects as go
import streamlit as st

from hopscope.core.analysis.public import CAUSES, NEEDS_RIVAL, UNEXPLAINED, CauseSummary, Report
from hopscope.core.measures.statistics import rate_text
from hopscope.core.picture.markup import action, cells, table, tag
from hopscope.core.picture.public import GREY, VERMILION
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, heading
from hopscope.dashboard.components.charts import chart
from hopscope.dashboard.state.picks import Pick
from hopscope.dashboard.state.session import Setup


def causes_tab(setup: Setup) -> None:
    report = setup.report
    summaries = [summary for summary in report.cause_summaries if summary.errors or summary.right]
    with st.container(key="split-overview"):
        left, right = st.columns(2)
    with left:
        heading(
            "How often each cause is present",
            "A cause that is as common among right answers explains little. "
            "For those, the rival is the runner-up.",
        )
        _rates(report, summaries)
        if landing := report.landing:
            finding = "Errors land on a hard distractor at a rate that cannot be told from chance"
            if not landing.observed.low <= landing.chance <= landing.observed.high:
                side = "more" if landing.observed.value > landing.chance else "less"
                finding = f"Errors land on a hard distractor {side} often than chance"
            heading(
                finding,
                f"{rate_text(landing.observed)}, against {landing.chance:.1%} for a blind pick among "
                "the wrong choices.",
                3,
            )
    with right:
        heading(
            "Suspected, and fixable",
            "Fixable: the cause’s own edit gives the gold answer. Random: a matched random edit does.",
        )
        rows = (
            tag(
                "tr",
                cells(
                    [tag("b", CAUSES[s.name][0]), " ", tag("span", CAUSES[s.name][1], class_="hs-muted")],
                    f"{len(s.errors):,}",
                    f"{len(s.fixed):,} of {s.tried:,} ({len(s.fixed) / s.tried:.0%})"
                    if s.tried
                    else "no test",
                    "" if s.by_chance is None else f"{s.by_chance:.0%}",
                ),
                data_act=action("update", {"tab": "answers", "cause": s.name, "page": "", "q": ""}),
                tabindex=0,
            )
            for s in summaries
            if s.errors
        )
        board("causes", table(["Cause", "Suspected", "Fixable", "Random"], rows, "numbers"))
        widgets.csv_button(
            "causes",
            lambda: [
                {k: len(v) if isinstance(v, list) else v for k, v in vars(s).items()} for s in summaries
            ],
        )


def _rates(report: Report, summaries: list[CauseSummary]) -> None:
    unknown = {UNEXPLAINED} | (set() if report.knows_rivals else NEEDS_RIVAL)
    groups = [
        ("wrong answers", VERMILION, len(report.errors), {s.name: s.errors for s in summaries}),
        (
            "right answers",
            GREY,
            len(report.answered) - len(report.errors),
            {s.name: s.right for s in summaries if s.name not in unknown},
        ),
    ]
    figure, picks = go.Figure(), []
    for name, colour, size, ids in groups:
        shares = [len(members) / max(size, 1) for members in ids.values()]
        titles = [CAUSES[cause][0] for cause in ids]
        figure.add_bar(
            name=f"Of {size:,} {name}",
            x=shares,
            y=titles,
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:.0%}",
            textposition="outside",
            hovertemplate="%{y}: %{x:.1%}<extra></extra>",
        )
        picks.append(
            [
                Pick(f"{name}: {title.lower()}", members)
                for title, members in zip(titles, ids.values(), strict=True)
            ]
        )
    figure.update_layout(xaxis={"tickformat": ".0%", "range": [0, 1.08]}, yaxis={"autorange": "reversed"})
    chart(
        "cause-rates",
        figure,
        48 * len(summaries) + 70,
        lambda trace, point: picks[trace][point].browse(),
        "Each cause's rate among wrong and right answers",
    )
