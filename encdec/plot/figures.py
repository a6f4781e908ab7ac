"""The main pictures of a translation as Plotly figures that stand alone, for notebooks and papers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from encdec.base.config import Side, check_integer
from encdec.base.errors import InputError
from encdec.base.results import SearchTree, Trace, Translation
from encdec.patching import Sweep
from encdec.plot import (
    candidate_charts,
    comparison_charts,
    experiment_charts,
    gate_charts,
    network_chart,
    study_charts,
    tree_charts,
)
from encdec.translator.intake import as_list
from encdec.units import Order, order_units

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from encdec.comparison import Reach
    from encdec.experiments import Effect, Occlusion
    from encdec.probing import Probe
    from encdec.studies import MeanSweep, Study

MOST_NAMED = 12  # rows whose labels fit beside a heatmap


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
    return chart.to_plotly().update_layout(width=max(chart.min_width, 500))


def gates(
    trace: Trace, side: Side | None = None, order: Order = "time scale", units: Sequence[int] | None = None
) -> "Figure":
    """z and r at every step: of one side, or by default of both. `units` are drawn alone, by default the encoder's."""
    if side not in (None, "encoder", "decoder"):
        raise InputError(f"side must be 'encoder' or 'decoder', not {side!r:.40}.")
    if units is not None:
        return _gates_of(trace, side or "encoder", units)
    charts = [
        gate_charts.gates(trace, name, f"The {name}'s gates", order_units(getattr(trace, name), order))
        for name in ([side] if side else ["encoder", "decoder"])
    ]
    title = "The gates of the encoder (left) and the decoder (right)"
    return (charts[0] if side else gate_charts.side_by_side(charts[0], charts[1], title)).to_plotly()


def _gates_of(trace: Trace, side: Side, units: Sequence[int]) -> "Figure":
    chosen = [check_integer("A unit", unit, 0, len(trace.context) - 1) for unit in as_list(units, "unit")]
    if not chosen:
        raise InputError("The list of units is empty. Pass None for all.")
    figure = gate_charts.gates(trace, side, f"The gates of chosen {side} units", np.array(chosen)).to_plotly()
    if len(chosen) <= MOST_NAMED:
        named = {"showticklabels": True, "tickvals": [*range(len(chosen))], "ticktext": [*map(str, chosen)]}
        figure.update_layout(yaxis2=named, yaxis3=named, margin_l=60)
    return figure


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


def sweep(found: "Sweep | MeanSweep") -> "Figure":
    """The effect of the donor's state at each step, beside that of the strongest units."""
    chart = study_charts.sweep(found) if isinstance(found, Sweep) else study_charts.mean_sweep(found)
    return chart.to_plotly()


def study(found: "Study") -> "Figure":
    """Accuracy by condition, beside the untrained network's."""
    return study_charts.study(found).to_plotly()


def probe(found: "Probe | Sequence[Probe]") -> "Figure":
    """A probe's accuracy beside its controls: on c, or after each word."""
    return study_charts.probe(found).to_plotly()
