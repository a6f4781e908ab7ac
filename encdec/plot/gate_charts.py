"""Gates over time, one unit's curves, and the units' time scales."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from encdec.base.results import Activations, Array, Trace
from encdec.export import Table
from encdec.plot.chart import (
    ACCENT,
    CLEAR,
    DIVERGING,
    INK,
    MUTED,
    PAPER,
    RESET,
    UNTRAINED,
    UPDATE,
    Chart,
    Json,
    axis,
    colour_bar,
    figure,
    text,
    token_axis,
    typed,
    width_of,
)
from encdec.plot.pieces import continues, labels

if TYPE_CHECKING:
    from encdec.survey import TimeScales

SYMBOLS = {"update": "z", "reset": "r", "hidden": "h", "candidate": "h̃"}
COLOURS = {"update": UPDATE, "reset": RESET, "hidden": INK, "candidate": MUTED}
CAPTIONS = {
    "update": "z: share of the old state kept",
    "reset": "r: share of the old state consulted",
    "hidden": "h: the state",
    "candidate": "h̃: the proposed new state",
}
COMPACT = 132  # a heatmap's height in pixels, unless each unit gets one of its own
COLUMN = 20  # the fewest pixels for a token; a longer phrase scrolls
TWO_LINES = 30  # the same, for a column that two tokens share
CURVES = 72  # the height of the means
MOST_OUTLINED = 10  # separate bands of units


class Mark(NamedTuple):
    """Cells to draw a line round, on the heatmaps of `names`."""

    steps: Sequence[int]
    units: Sequence[int]
    colour: str = INK
    names: Sequence[str] = tuple(SYMBOLS)


def _scale(name: str) -> Json:
    if name not in ("update", "reset"):
        return {"colorscale": DIVERGING, "zmin": -1, "zmax": 1}
    gate = SYMBOLS[name]
    stops = [[0, "var(--ed-zero)"], [0.5, f"var(--ed-{gate}-mid)"], [1, f"var(--ed-{gate}-full)"]]
    return {"colorscale": stops, "zmin": 0, "zmax": 1}


def _stack(heights: Sequence[int], gap: int = 26) -> tuple[list[list[float]], int]:
    """Domains from top to bottom for rows of these heights in pixels, and their total."""
    total, domains, top = sum(heights) + gap * len(heights), [], 0
    for height in heights:
        domains.append([max(1 - (top + gap + height) / total, 0), 1 - (top + gap) / total])
        top += gap + height
    return domains, total


def _caption(words: str, domain: list[float], colour: str) -> Json:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": domain[1], "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": words, "showarrow": False, "font": {"color": colour, "weight": 600}}


def _word_rules(tokens: Sequence[str]) -> list[Json]:
    """One rule under each word, so that its pieces look joined."""
    starts = [i for i, token in enumerate(tokens) if i == 0 or not (continues(token) and token[0].isalnum())]
    style = {
        "type": "line",
        "yref": "paper",
        "y0": 1,
        "y1": 1,
        "line": {"color": "var(--ed-faint)", "width": 3},
    }
    return [
        style | {"x0": a - 0.42, "x1": b - 0.58}
        for a, b in zip(starts, [*starts[1:], len(tokens)], strict=True)
    ]


def _heatmap(
    values: Array, order: NDArray[np.intp], row: int, domain: list[float], symbol: str, scale: Json
) -> Json:
    ticks = {"tickvals": [scale["zmin"], (scale["zmin"] + scale["zmax"]) / 2, scale["zmax"]]}
    return scale | {
        "type": "heatmap",
        "name": symbol,
        "z": typed(values[:, order].T),
        "yaxis": f"y{row}" if row > 1 else "y",
        "colorbar": colour_bar(y=domain[0], yanchor="bottom", len=domain[1] - domain[0], x=1, **ticks),
        "hovertemplate": f"unit %{{customdata}}<br>{symbol} = %{{z:.3f}}<extra></extra>",
        "meta": {"rows": order.tolist(), "columns": len(values)},
    }


def _frame(ticks: list[str]) -> Json:
    """Fixed margins, because fitting them makes Plotly draw everything twice. The page makes room for the tokens."""
    return {
        "xaxis": token_axis(
            ticks, side="top", anchor="free", position=1, tickfont={"size": 13}, automargin=False
        ),
        "margin": {"l": 30, "r": 46, "t": 28, "b": 8, "autoexpand": False},
    }


def _heatmaps_chart(name: str, title: str, drawn: Json, table: Table, source: str, ticks: list[str]) -> Chart:
    column = TWO_LINES if any("\n" in tick for tick in ticks) else COLUMN
    margin = drawn["layout"]["margin"]
    min_width = margin["l"] + column * len(ticks) + margin["r"]
    return Chart(name, title, drawn, table, source, kind="heatmaps", min_width=min_width, tokens=ticks)


def _unit_axis(size: int, domain: list[float]) -> Json:
    return axis(
        f"{size:,} units",
        domain=domain,
        range=[size - 0.5, -0.5],
        showticklabels=False,
        showgrid=False,
        automargin=False,
    )


def _long_table(
    tokens: Sequence[str], order: NDArray[np.intp], columns: Mapping[str, Array]
) -> dict[str, np.ndarray]:
    steps = np.arange(len(tokens)).repeat(len(order))
    places = {"step": steps + 1, "token": np.array(tokens)[steps], "unit": np.tile(order, len(tokens))}
    return places | {name: values[:, order].ravel() for name, values in columns.items()}


def _means(seen: Activations, order: NDArray[np.intp], name: str, table: Json) -> list[Json]:
    """A gate's mean at each step, in a band that holds the middle half of the units. It adds them to `table`."""
    values, symbol, steps = getattr(seen, name)[:, np.sort(order)], SYMBOLS[name], [*range(len(seen.tokens))]
    (low, high), mean = np.quantile(values, [0.25, 0.75], axis=1), values.mean(axis=1)
    for statistic, line in (("mean", mean), ("lower_quartile", low), ("upper_quartile", high)):
        table[f"{statistic}_{symbol}"] = line.repeat(len(order))
    band = {
        "type": "scatter",
        "mode": "lines",
        "x": steps + steps[::-1],
        "y": [*high.tolist(), *low[::-1].tolist()],
        "fill": "toself",
        "fillcolor": f"var(--ed-{symbol}-soft)",
        "line": {"color": CLEAR},
        "hoverinfo": "skip",
    }
    said = zip(labels(seen.tokens), mean, strict=True)
    curve = {
        "type": "scatter",
        "name": f"mean {symbol}",
        "mode": "lines+markers",
        "y": mean.tolist(),
        "line": {"color": COLOURS[name], "width": 2.5},
        "marker": {"size": 7, "symbol": "circle" if name == "update" else "diamond"},
        "hovertext": [f"{text(tick)}: mean {symbol} = {value:.3f}" for tick, value in said],
        "hoverinfo": "text",
    }
    return [band, curve]


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each stretch of consecutive numbers."""
    found: list[tuple[int, int]] = []
    for number in sorted(numbers):
        if found and found[-1][1] == number - 1:
            found[-1] = found[-1][0], number
        else:
            found.append((number, number))
    return found


def _outlines(mark: Mark, order: NDArray[np.intp], axis_name: str, tall: bool) -> list[Json]:
    """Boxes round the marked cells. Units that lie scattered get one dashed box round them all."""
    rows = runs(np.flatnonzero(np.isin(order, mark.units)).tolist())
    dash = "solid"
    if len(rows) > MOST_OUTLINED:
        rows, dash = [(rows[0][0], rows[-1][1])], "dash"
    thinnest = 3 if tall else max(len(order) / 60, 0.5)
    shapes = []
    for (first, last), (top, bottom) in product(runs(mark.steps), rows):
        middle, reach = (top + bottom) / 2, max((bottom - top + 1) / 2, thinnest)
        box = {"x0": first - 0.5, "x1": last + 0.5, "y0": middle - reach, "y1": middle + reach}
        for colour, width in ((PAPER, 5), (mark.colour, 2)):  # one of the two shows against any cell
            line = {"color": colour, "width": width, "dash": dash}
            shapes.append(box | {"type": "rect", "yref": axis_name, "line": line})
    return shapes


def gates(
    trace: Trace,
    side: str,
    title: str,
    order: NDArray[np.intp],
    names: Sequence[str] = ("update", "reset"),
    marks: Sequence[Mark] = (),
    tall: bool = False,
) -> Chart:
    """A heatmap of every unit for each of `names`. Gates have their means and spread above them."""
    seen: Activations = getattr(trace, side)
    ticks, has_gates = labels(seen.tokens), "update" in names
    heights = [max(COMPACT, len(order) if tall else 0)] * len(names)
    domains, height = _stack([CURVES, *heights] if has_gates else heights)
    table = _long_table(ticks, order, {SYMBOLS[name]: getattr(seen, name) for name in names})
    traces: list[Json] = []
    layout: Json = {}
    captions, shapes = [], _word_rules(seen.tokens)
    if has_gates:
        traces = [*_means(seen, order, "update", table), *_means(seen, order, "reset", table)]
        layout["yaxis"] = axis(domain=domains[0], range=[-0.03, 1.03], tickvals=[0, 0.5, 1], automargin=False)
        captions.append(_caption("Mean z ● and r ◆ of the units", domains.pop(0), MUTED))
    for row, (name, domain) in enumerate(zip(names, domains, strict=True), 2 if has_gates else 1):
        heatmap = _heatmap(getattr(seen, name), order, row, domain, SYMBOLS[name], _scale(name))
        traces.append(heatmap)
        layout[heatmap["yaxis"].replace("y", "yaxis")] = _unit_axis(len(order), domain)
        captions.append(_caption(CAPTIONS[name], domain, COLOURS[name]))
        for mark in marks:
            if name in mark.names:
                shapes += _outlines(mark, order, heatmap["yaxis"], tall)
    drawn = figure(traces, height + 44, annotations=captions, shapes=shapes, **_frame(ticks), **layout)
    return _heatmaps_chart(side, title, drawn, table, trace.source, ticks)


def side_by_side(left: Chart, right: Chart, title: str) -> Chart:
    """Two charts of `gates` as one figure, sharing their colour bars."""
    one, other = deepcopy(left.figure), deepcopy(right.figure)
    layout, added = one["layout"], other["layout"]
    rows = sum(key.startswith("yaxis") for key in layout)

    def moved(name: str) -> str:
        return name if name == "paper" else f"y{int(name[1:] or 1) + rows}"

    for trace in one["data"]:
        trace |= {"showscale": False} if trace["type"] == "heatmap" else {}
    one["data"] += [t | {"xaxis": "x2", "yaxis": moved(t.get("yaxis", "y"))} for t in other["data"]]
    for row in range(1, rows + 1):
        layout[f"yaxis{row + rows}"] = added["yaxis" if row == 1 else f"yaxis{row}"] | {"anchor": "x2"}
    layout["xaxis"] |= {"domain": [0, 0.47]}
    layout["xaxis2"] = added["xaxis"] | {"domain": [0.53, 1]}
    layout["annotations"] += [caption | {"x": 0.53} for caption in added["annotations"]]
    layout["shapes"] += [shape | {"xref": "x2", "yref": moved(shape["yref"])} for shape in added["shapes"]]
    layout["margin"]["t"] += 50  # for tokens that Plotly turns upright
    layout["height"] += 50
    return Chart("gates", title, one, {}, left.source, kind="heatmaps")


def differences(
    side: str,
    title: str,
    ticks: list[str],
    change: Mapping[str, Array],
    source: str,
    keys: tuple[str, str] | None = None,
) -> Chart:
    """Heatmaps of how far each unit's gates moved, the units that moved most at the two edges.

    `keys` are the settings that a click gives its step and its unit.
    """
    order = np.argsort(-change["update"].sum(axis=0), kind="stable")
    domains, height = _stack([92] * len(change))
    scale, traces, layout, captions = {"colorscale": DIVERGING, "zmin": -1, "zmax": 1}, [], {}, []
    for row, ((name, values), domain) in enumerate(zip(change.items(), domains, strict=True), 1):
        traces.append(_heatmap(values, order, row, domain, f"Δ{SYMBOLS[name]}", scale))
        traces[-1]["meta"] |= {"click": {}, "keys": keys} if keys else {}
        layout[f"yaxis{row}" if row > 1 else "yaxis"] = _unit_axis(len(order), domain)
        captions.append(_caption(f"{SYMBOLS[name]}: second phrase minus first", domain, COLOURS[name]))
    drawn = figure(
        traces,
        height + 44,
        annotations=captions,
        **_frame(ticks),
        **layout,
    )
    pairs = [tick.replace("\n", " / ") for tick in ticks]
    table = _long_table(
        pairs, order, {f"change_in_{SYMBOLS[name]}": values for name, values in change.items()}
    )
    return _heatmaps_chart(f"{side}-difference", title, drawn, table, source, ticks)


def unit_curves(trace: Trace, side: str, unit: int, step: int) -> Chart:
    seen: Activations = getattr(trace, side)
    ticks = labels(seen.tokens)
    curves = {name: getattr(seen, name)[:, unit].tolist() for name in SYMBOLS}
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": SYMBOLS[name],
            "y": values,
            "line": {"color": COLOURS[name], "width": 2, "dash": "dot" if name == "candidate" else "solid"},
            "marker": {"size": 5},
            "hovertemplate": f"{SYMBOLS[name]} = %{{y:.3f}}<extra></extra>",
            "meta": {"click": {"side": side, "unit": unit, "step": "$x", "named": -1}},
        }
        for name, values in curves.items()
    ]
    here = {
        "type": "rect",
        "yref": "paper",
        "x0": step - 0.5,
        "x1": step + 0.5,
        "y0": 0,
        "y1": 1,
        "layer": "below",
    }
    drawn = figure(
        traces,
        250,
        showlegend=True,
        margin={"l": 34, "r": 8, "t": 32, "b": 14 + min(max(map(width_of, ticks)), 100), "autoexpand": False},
        xaxis=token_axis(ticks, automargin=False),
        yaxis=axis(range=[-1.05, 1.05], automargin=False),
        shapes=[here | {"fillcolor": "var(--ed-accent-soft)", "line": {"width": 0}}],
    )
    table: Json = {"step": range(1, len(ticks) + 1), "token": ticks}
    table |= {SYMBOLS[name]: values for name, values in curves.items()}
    title = f"{side.capitalize()} unit {unit} over the phrase"
    return Chart("unit", title, drawn, table, trace.source, min_width=COLUMN * len(ticks) + 40)


def time_scales(side: str, trained: "TimeScales", control: "TimeScales", span: tuple[float, float]) -> Chart:
    def dots(scales: "TimeScales", name: str, marker: Json) -> Json:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": scales.half_life.tolist(),
            "y": scales.mean_reset.tolist(),
            "marker": marker,
            "hovertemplate": name
            + " unit %{pointNumber}<br>half-life %{x:.2f}<br>mean r %{y:.2f}<extra></extra>",
        }

    deaf = {"hoverinfo": "skip", "hovertemplate": ""}  # so that a click finds the nearest trained unit
    click = {"meta": {"click": {"tab": "gates", "side": side, "heatmap": side, "unit": "$index", "step": 0}}}
    traces = [
        dots(trained, "trained", {"color": ACCENT, "size": 6, "opacity": 0.6}) | click,
        dots(control, "untrained control", {"color": UNTRAINED, "size": 4, "opacity": 0.5}) | deaf,
    ]
    ticks = [tick * 10.0**power for power in range(-2, 7) for tick in (1, 3)]
    drawn = figure(
        traces,
        340,
        showlegend=True,
        xaxis=axis(
            "Memory half-life from z, in tokens",
            type="log",
            range=np.log10([span[0] / 1.3, span[1] * 1.3]).tolist(),
            tickvals=ticks,
            ticktext=[f"{tick:,g}" for tick in ticks],
        ),
        yaxis=axis("Mean r", range=[0, 1]),
    )
    drawn["layout"]["legend"]["itemsizing"] = "constant"
    table: Json = {
        "unit": np.arange(len(trained.half_life)),
        "half_life": trained.half_life,
        "mean_r": trained.mean_reset,
        "untrained_half_life": control.half_life,
        "untrained_mean_r": control.mean_reset,
    }
    return Chart(f"{side}-time-scales", f"How long the {side}'s units remember", drawn, table)
