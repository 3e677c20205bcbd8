"""Does the graph matter? Set a run beside the same model with its graph damaged, and beside baselines."""

from hopscope.core.analysis.comparison import Comparison
from hopscope.core.explain.verdict import points
from hopscope.core.measures.statistics import SIGNIFICANCE, p_text


def graph_verdict(no_edges: Comparison, shuffled: Comparison, no_direct: Comparison) -> list[str]:
    def cost(paired: Comparison) -> str:
        return f"{points(-paired.gain.value)} points ({p_text(paired.p_value)})"

    clear = [paired.gain.value if paired.p_value < SIGNIFICANCE else 0 for paired in (no_edges, shuffled)]
    finding = "There is no clear sign that the graph matters for this system’s accuracy."
    if min(clear) > 0:
        finding = "The graph matters for this system."
    elif min(clear) < 0:
        finding = "The graph harms this system."
    elif max(clear) > 0:
        finding = "The evidence that the graph matters for this system is mixed."
    return [
        finding,
        f"With no ConceptNet edges its accuracy changes by {cost(no_edges)}, and with shuffled edges "
        f"by {cost(shuffled)}.",
        f"Removing only the direct edges from question to choice changes it by {cost(no_direct)}.",
    ]
