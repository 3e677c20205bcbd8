"""The Inside tab: inner weights as heat maps linked to the graph, and ConceptNet around a concept."""

from hopscope.core.contract import plain
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.components.heat_table import heat_table
from hopscope.dashboard.state.view import VIEW_HANDLERS
from hopscope.dashboard.views.question.context import Context
from hopscope.dashboard.views.question.neighbours import neighbours_section


def inside_tab(context: Context) -> None:
    maps = {heat_map.title: heat_map for heat_map in (context.case.heat_maps if context.case else ())}
    options = {title: title for title in maps} | {"neighbours": "ConceptNet neighbours"}
    chosen = widgets.select("Show", "map", options, next(iter(options)))
    if chosen in maps:
        drawn = {box.node.replace("_", " ") for box in context.scene.boxes if box.node}
        graph = context.explanation.graph
        main = {plain(name) for named in graph.concepts.values() for name in named[:1]}
        main.add(plain(graph.focus or ""))
        board("heat-map", heat_table(maps[chosen], main, drawn), handlers=VIEW_HANDLERS)
        rows = [
            {"": name} | dict(zip(maps[chosen].columns, row, strict=True))
            for name, row in zip(maps[chosen].rows, maps[chosen].values.tolist(), strict=True)
        ]
        widgets.csv_button("weights", lambda: rows)
    else:
        neighbours_section(context)
