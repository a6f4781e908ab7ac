"""Pictures of a sweep, a study and a probe."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from encdec.plot.chart import (
    ACCENT,
    INK,
    MUTED,
    UNTRAINED,
    Chart,
    Json,
    axis,
    figure,
    shorten,
    text,
    token_axis,
)
from encdec.plot.pieces import labels

if TYPE_CHECKING:
    from encdec.patching import Sweep
    from encdec.probing import Probe
    from encdec.studies import MeanSweep, Study

UNITS_SHOWN = 15
FAINT = "var(--ed-faint)"
PROBED = {
    "accuracy": ("Trained", ACCENT),
    "untrained": ("Untrained", UNTRAINED),
    "bag_of_words": ("Bag of words", "#4477aa"),
    "shuffled": ("Shuffled labels", MUTED),
    "baseline": ("Other encoder", "#aa3377"),
}
LOWEST_R2 = -1.0  # on the axis. R² has no floor, and one wild score would flatten the others


def _effects(
    places: list[str], effects: list[float], found: "Sweep | MeanSweep", where: str, source: str
) -> Chart:
    units = found.strongest(UNITS_SHOWN)
    by_unit = found.by_unit[units].tolist()
    bars: Json = {"type": "bar", "hovertemplate": "%{y:+.2f}<extra></extra>"}
    drawn = figure(
        [
            bars | {"name": "steps", "y": effects, "marker": {"color": ACCENT}},
            bars | {"name": "units", "y": by_unit, "marker": {"color": MUTED}, "xaxis": "x2", "yaxis": "y2"},
        ],
        320,
        xaxis=token_axis(places, domain=[0, 0.46])
        | {"title": axis("The whole state is the donor's")["title"]},
        xaxis2=token_axis([*map(str, units)], domain=[0.54, 1], anchor="y2")
        | {"title": axis(text(f"One unit is, {where}"))["title"]},
        yaxis=axis("Change in log p(right) − log p(wrong)"),
        yaxis2=axis(anchor="x2"),
    )
    table: Json = {"patched": [*places, *(f"unit {unit}" for unit in units)], "effect": effects + by_unit}
    return Chart("sweep", "What carries the choice between two translations", drawn, table, source)


def sweep(found: "Sweep") -> Chart:
    ticks = labels(found.tokens)
    source = f"{found.source} ← {found.donor}"
    return _effects(ticks, found.by_step.tolist(), found, f"at “{ticks[found.step]}”", source)


def mean_sweep(found: "MeanSweep") -> Chart:
    places = ["changed word", *(f"+{i}" for i in range(1, len(found.by_word)))]
    effects = found.by_word.tolist()
    if not effects:
        places, effects = ["the end"], [found.whole]
    ended = all(one.step == len(one.tokens) - 1 for one in found.sweeps)
    where = "at the end" if ended else "at the changed word"
    return _effects(places, effects, found, where, f"The mean of {len(found.sweeps)} pairs")


def _with_intervals(
    name: str, values: Sequence[float], intervals: Sequence[tuple[float, float]], form: str = ".0%"
) -> Json:
    up, down = ([abs(ends[end] - x) for x, ends in zip(values, intervals, strict=True)] for end in (1, 0))
    return {
        "name": name,
        "y": list(values),
        "error_y": {"type": "data", "array": up, "arrayminus": down, "thickness": 1, "width": 3},
        "hovertemplate": f"{name}: %{{y:{form}}}<extra></extra>",
    }


def _share_axis(about: str) -> Json:
    return axis(about, range=[0, 1.03], tickformat=".0%")


def _accuracies(
    name: str, title: str, ticks: list[str], traces: list[Json], yaxis: Json, table: Json
) -> Chart:
    wrapped = [textwrap.fill(shorten(tick, 28), 12, break_long_words=False) for tick in ticks]
    drawn = figure(traces, 330, showlegend=True, xaxis=token_axis(wrapped), yaxis=yaxis)
    return Chart(name, f"{title}, with 95% intervals", drawn, {"where": ticks} | table)


def _columns(name: str, values: Sequence[float], intervals: Sequence[tuple[float, float]]) -> Json:
    low, high = zip(*intervals, strict=True)
    return {name: list(values), f"{name}, 95% from": low, f"{name}, 95% to": high}


def _bars(trace: Json, colour: str) -> Json:
    return trace | {"type": "bar", "marker": {"color": colour}, "error_y": trace["error_y"] | {"color": INK}}


def study(found: "Study") -> Chart:
    """Bars of the share of pairs that are right in each condition."""
    traces = []
    table: Json = {"pairs": [rate.total for rate in found.conditions.values()]}
    for name, rates, colour in (
        ("Trained", found.conditions.values(), ACCENT),
        ("Untrained", found.untrained.values(), FAINT),
    ):
        shares = name, [rate.accuracy for rate in rates], [rate.interval for rate in rates]
        counts = {
            "hovertext": [f"{rate.right:g} of {rate.total}" for rate in rates],
            "hovertemplate": f"{name}: %{{y:.0%}}, %{{hovertext}}<extra></extra>",
        }
        traces.append(_bars(_with_intervals(*shares), colour) | counts)
        table |= _columns(*shares) | {f"{name}, right": [rate.right for rate in rates]}
    ticks = [*found.conditions]
    return _accuracies(
        "study", "Accuracy by condition", ticks, traces, _share_axis("Right is the likelier"), table
    )


def probe(found: "Probe | Sequence[Probe]") -> Chart:
    """Bars for one probe, and lines for one at each word."""
    probes, traces = found if isinstance(found, Sequence) else [found], []
    table: Json = {}
    for key in probes[0].intervals:
        name, colour = PROBED[key]
        shares = name, [getattr(p, key) for p in probes], [p.intervals[key] for p in probes]
        trace = _with_intervals(*shares, ".2f" if probes[0].numeric else ".0%")
        traces.append(
            trace | {"type": "scatter", "line": {"color": colour}}
            if probes is found
            else _bars(trace, colour)
        )
        table |= _columns(*shares)
    ticks = [f"word {i + 1}" for i in range(len(probes))] if probes is found else ["c"]
    yaxis = _share_axis("Held-out accuracy")
    if probes[0].numeric:
        lowest = min(0, *(low for one in probes for low, _ in one.intervals.values()))
        yaxis = axis("Held-out R²", range=[max(lowest, LOWEST_R2) - 0.03, 1.03], zeroline=True)
    return _accuracies("probe", "How well the label can be read", ticks, traces, yaxis, table)
