"""Walk ConceptNet from any concept, beyond what the model read. pyvis builds this free-form map."""

import json
import math
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import streamlit as st

from hopscope.core.contract import Edge, concept_name, plain
from hopscope.core.language.masking import mask
from hopscope.core.picture.markup import button, tag
from hopscope.core.picture.public import BLUE, GREY
from hopscope.core.runtime.public import source_text
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board, notice
from hopscope.dashboard.state import address
from hopscope.dashboard.state.edits import EDIT_HANDLERS
from hopscope.dashboard.state.session import workspace
from hopscope.dashboard.views.question.context import Context

MAPPED, LISTED = 9, 100

# Found without importing pyvis, which would slow the start.
_PYVIS = find_spec("pyvis")
assert _PYVIS and _PYVIS.origin
_VIS = (Path(_PYVIS.origin).parent / "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8")
_LOAD_VIS = f"""
export default function () {{
  if (!window.vis) document.head.appendChild(document.createElement("script")).text = {json.dumps(_VIS)};
}}
"""
# The library has a component of its own, which is not sent again with each click.
_library = st.components.v2.component("hopscope_vis", js=_LOAD_VIS)
_map = st.components.v2.component(
    "hopscope_neighbours",
    html='<div class="hs-neighbours"></div>',
    js=source_text("dashboard/views/question/neighbours.js"),
    isolate_styles=False,
)


def neighbours_section(context: Context) -> None:
    mentions = context.explanation.graph.mentions
    default = plain(context.question.concept or (mentions[0][2] if mentions else ""))
    concept = concept_name(widgets.text_input("Concept", "concept", default) or default)
    edges = workspace().tools.store().around(concept)
    if not edges:
        notice(f"ConceptNet has no links for “{plain(concept)}”.")
        return
    counts = Counter(edge.triple.relation for edge in edges)
    options = {"": f"All relations ({len(edges):,})"} | {
        name: f"{name} ({count:,})" for name, count in counts.most_common()
    }
    relation = widgets.select("Relation", "relation", options)
    edges = [edge for edge in edges if relation in ("", edge.triple.relation)]
    _library(key="vis")
    _map(
        key="map",
        data=neighbour_map(concept, edges),
        on_walk_change=lambda: address.update(concept=st.session_state["map"]["walk"] or ""),
    )
    read = {edge.triple for edge in context.explanation.graph.edges}
    items = (
        tag(
            "div",
            tag("span", str(edge.triple).replace("_", " ")),
            tag("span", "in the graph", class_="hs-muted")
            if edge.triple in read
            else context.explanation.can_rerun and button("Add", "add", edge.triple),
            class_="hs-item",
        )
        for edge in edges[:LISTED]
    )
    hint = tag("p", "Click a neighbour to walk to it. The best-connected come first.", class_="hs-muted")
    board("neighbours", hint, tag("div", items, class_="hs-scroll short"), handlers=EDIT_HANDLERS)
    widgets.csv_button(
        "neighbours", lambda: [edge.triple._asdict() | {"weight": edge.weight} for edge in edges]
    )


def neighbour_map(concept: str, edges: list[Edge]) -> dict[str, object]:
    """The concept on the left, and its first neighbours in an arc to the right."""
    from pyvis.network import Network

    others = {edge.end if edge.start == concept else edge.start: edge for edge in reversed(edges)}
    names = list(dict.fromkeys(edge.end if edge.start == concept else edge.start for edge in edges))[:MAPPED]
    network = Network(directed=True)
    network.add_node(concept, mask(plain(concept)), "box", {"border": BLUE}, x=-135, y=0)
    for place, name in enumerate(names):
        y = (place - (len(names) - 1) / 2) * 33
        network.add_node(
            name,
            mask(plain(name)),
            "box",
            {"border": GREY},
            x=round(-135 + math.sqrt(250**2 - y * y / 2)),
            y=y,
        )
        network.add_edge(
            others[name].start,
            others[name].end,
            label=others[name].triple.relation,
            color=GREY,
            arrows={"to": {"enabled": True, "scaleFactor": 0.6}},
        )
    return {"nodes": network.nodes, "edges": network.edges}
