"""The question's column: its AMR as an indented tree, or else its concepts in reading order.

A tree with a row for each node stays narrow, and leaves each node a clear way out to the right.
"""

from collections import defaultdict
from dataclasses import dataclass

from hopscope.core.contract import Edge, Graph, Triple

MAX_AMR_ROWS = 18
MAX_CONCEPT_ROWS = 10


@dataclass(eq=False)
class Row:
    node: str
    parent: "Row | None" = None
    edge: Edge | None = None
    is_echo: bool = False
    """The node has a row of its own elsewhere; this one shows a further role that it plays."""

    @property
    def lineage(self) -> list["Row"]:
        return [self, *(self.parent.lineage if self.parent else ())]

    @property
    def role(self) -> str:
        if not self.edge:
            return ""
        return self.edge.triple.relation + ("-of" if self.edge.inverted else "")


def outline(graph: Graph, linked: set[str], heavy: set[Triple], unfolded: bool) -> tuple[list[Row], int]:
    """The rows to draw, and how many are folded. Those that lead to a `linked` node or `heavy` edge stay."""
    linked = linked | {
        edge.end for edge in graph.edges if edge.source == "grounding" and edge.triple in heavy
    }
    if graph.penman is None:
        asked = [node for node in graph.nodes.values() if node.side == "question"]
        rows, limit = [Row(node.id) for node in sorted(asked, key=lambda node: node.spans)], MAX_CONCEPT_ROWS
    else:
        rows, limit = _tree(graph, linked, unfolded), MAX_AMR_ROWS
    if unfolded or len(rows) <= limit:
        return rows, 0
    wanted = [r for r in rows if (r.node in linked and not r.is_echo) or (r.edge and r.edge.triple in heavy)]
    needed = {ancestor for row in wanted for ancestor in row.lineage}
    by_need = sorted(rows, key=lambda row: (row not in needed, row.is_echo, len(row.lineage)))
    kept = set(by_need[: max(limit - 1, len(needed))])
    return [row for row in rows if row in kept], len(rows) - len(kept)


def _tree(graph: Graph, linked: set[str], unfolded: bool) -> list[Row]:
    root = Row(next(iter(graph.nodes)))
    own_rows, children = {root.node: root}, defaultdict(list)
    for edge in graph.edges + graph.omitted:
        parent, child = (edge.end, edge.start) if edge.inverted else (edge.start, edge.end)
        if edge.source == "amr" or (edge.source == "grounding" and (unfolded or child in linked)):
            row = Row(child, own_rows[parent], edge, is_echo=child in own_rows)
            own_rows.setdefault(child, row)
            children[row.parent].append(row)

    def below(row: Row) -> list[Row]:
        ordered = sorted(children[row], key=lambda child: child.role != "phrase")
        return [row, *(descendant for child in ordered for descendant in below(child))]

    return below(root)
