"""Beside the grown graph: how much of it is new, and its edges as a table."""

from collections import Counter

from markupsafe import Markup

from hopscope.core.contract import Graph
from hopscope.core.explain.public import path_sentence, small_percent
from hopscope.core.picture.markup import action, cells, join, lights, table, tag
from hopscope.core.systems.comet.public import ATOMIC, BASE_OF, Growth
from hopscope.dashboard.components import widgets
from hopscope.dashboard.components.board import board
from hopscope.dashboard.state.view import VIEW_HANDLERS


def summary(growth: Growth, graph: Graph) -> Markup:
    kinds = Counter(e.generation.novelty for e in graph.edges if e.generation and e.source == "generated")
    bases = dict.fromkeys(BASE_OF[edge.triple.relation].title for edge in graph.edges)
    lacks_actor = BASE_OF[growth.prompts[0].relation] == ATOMIC and "personx" not in growth.root
    return join(
        tag("h3", f"{kinds.total() - kinds['known']} of {kinds.total()} generated facts are new"),
        tag(
            "p",
            f"New means absent from the {' and '.join(bases)} facts that COMET was trained on. "
            "It gives no reasons, and what is likely need not be true.",
            class_="hs-muted",
        ),
        lacks_actor and tag("p", "Events work best with PersonX as the actor.", class_="hs-notice"),
    )


def edge_list(graph: Graph) -> None:
    kept = [(edge, edge.generation) for edge in graph.edges if edge.generation and edge.status == "kept"]
    rows = (
        tag(
            "tr",
            cells(path_sentence([edge]), small_percent(made.probability), made.novelty),
            data_lights=lights([edge.triple]),
            data_act=action("light", [edge.triple]),
            tabindex=0,
        )
        for edge, made in kept
    )
    listed = table(["Fact", "Probability", "Novelty"], rows, "numbers")
    board("edges", tag("div", listed, class_="hs-scroll short"), handlers=VIEW_HANDLERS)
    widgets.csv_button(
        "generated",
        lambda: [
            edge.triple._asdict()
            | {"source": edge.source, "probability": made.probability, "novelty": made.novelty}
            for edge, made in kept
        ],
    )
