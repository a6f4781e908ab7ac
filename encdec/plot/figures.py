"""The main pictures of a translation as Plotly figures that stand alone, for notebooks and papers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from encdec.base.config import Side
from encdec.base.errors import InputError
from encdec.base.results import SearchTree, Trace, Translation
from encdec.plot import (
    candidate_charts,
    comparison_charts,
    experiment_charts,
    gate_charts,
    network_chart,
    tree_charts,
)
from encdec.units import Order, order_units

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from encdec.comparison import Reach
    from encdec.experiments import Effect, Occlusion


def network(trace: Trace) -> "Figure":
    """The encoder's river, c and the decoder's river, with each written token's probability."""
    return network_chart.network(trace).to_plotly()


def candidates(result: Translation) -> "Figure":
    """Each candidate's probability, best score first."""
    return candidate_charts.candidate_bars(result).to_plotly()


def search_tree(tree: SearchTree, chosen: int = 0) -> "Figure":
    """Every path that survived a step of the search. `chosen`, from 0, is the candidate to pick out."""
    if chosen not in range(count := len(tree.translation.hypotheses)):
        raise InputError(f"chosen must be a candidate's place, from 0 to {count - 1}, not {chosen!r:.40}.")
    chart = tree_charts.search_tree(tree, chosen)
    return chart.to_plotly().update_layout(width=max(chart.figure["layout"]["meta"]["min_width"], 500))


def gates(trace: Trace, side: Side | None = None, order: Order = "time scale") -> "Figure":
    """z and r of every unit at every step: of one side, or by default of both."""
    if side not in (None, "encoder", "decoder"):
        raise InputError(f"side must be 'encoder' or 'decoder', not {side!r:.40}.")
    charts = [
        gate_charts.gates(trace, name, f"The {name}'s gates", order_units(getattr(trace, name), order))
        for name in ([side] if side else ["encoder", "decoder"])
    ]
    title = "The gates of the encoder (left) and the decoder (right)"
    return (charts[0] if side else gate_charts.side_by_side(charts[0], charts[1], title)).to_plotly()


def intervention(effect: "Effect", source: str = "") -> "Figure":
    """The original translation's token probabilities, without and with an intervention."""
    return experiment_charts.token_probabilities(effect, source).to_plotly()


def occlusion(result: "Occlusion", source: str = "") -> "Figure":
    """How each token's log-probability changes when each source word is dropped."""
    return experiment_charts.occlusion(result, source).to_plotly()


def attention(trace: Trace) -> "Figure":
    """Which source states each written token drew on, for a model with attention."""
    return comparison_charts.attention(trace).to_plotly()


def reach(found: Mapping[str, "Reach"]) -> "Figure":
    """How strongly each word of one sentence reaches the last state, for each named model."""
    return comparison_charts.reach(found).to_plotly()
