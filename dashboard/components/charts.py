"""Plotly charts in one style, in which every mark opens its questions."""

from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from hopscope.core.measures.statistics import Estimate
from hopscope.dashboard.state.picks import Pick


def error_bars(estimates: Sequence[Estimate]) -> dict[str, Any]:
    return {
        "array": [estimate.high - estimate.value for estimate in estimates],
        "arrayminus": [estimate.value - estimate.low for estimate in estimates],
        "thickness": 1.2,
        "width": 3,
    }


def chart(key: str, figure: go.Figure, height: int, on_click: Callable[[int, int], None], alt: str) -> None:
    """`on_click` gets the number of the trace and of the point in it."""
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 10, "t": 10, "b": 0},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0},
        font_size=13,
        hovermode="closest",
    )
    figure.update_xaxes(fixedrange=True)
    figure.update_yaxes(fixedrange=True)

    def respond() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            on_click(point["curve_number"], point["point_index"])

    st.plotly_chart(
        figure, key=key, on_select=respond, selection_mode="points", config={"displayModeBar": False}, alt=alt
    )


def rate_chart(key: str, rows: Sequence[tuple[str, Estimate, str, Pick]], alt: str) -> None:
    """A bar for each rate, with its interval. A row is a name, a rate, a colour and its questions."""
    names, rates, colours, picks = zip(*rows, strict=True)
    places = list(range(len(rows)))
    bars = go.Bar(
        x=[rate.value for rate in rates],
        y=places,
        orientation="h",
        marker_color=colours,
        error_x=error_bars(rates) | {"color": "#76828f"},
        text=[f"{rate.value:.1%}" for rate in rates],
        textposition="inside",
        insidetextanchor="start",
        textangle=0,
        hovertext=[f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})" for rate in rates],
        hoverinfo="text",
    )
    figure = go.Figure(bars)
    figure.update_xaxes(range=[0, 1], tickformat=".0%", showgrid=True)
    figure.update_yaxes(tickvals=places, ticktext=names, range=[len(rows) - 0.5, -0.5])
    chart(key, figure, 29 * len(rows) + 50, lambda _, point: picks[point].browse(), alt)
