"""How a model trained."""

import math
from itertools import groupby, pairwise
from typing import Any

from encdec.export import Table
from encdec.plot.chart import ACCENT, MUTED, YOURS, Chart, Json, axis, figure, text

History = list[dict[str, Any]]


def _line(rows: History, key: str, name: str, colour: str) -> Json:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": text(name),
        "x": [row["step"] for row in rows],
        "y": [row[key] for row in rows],
        "line": {"color": colour, "width": 2},
        "marker": {"size": 5},
        "hovertemplate": f"step %{{x:,}}<br>{text(name)}: %{{y:.2f}}<extra></extra>",
    }


def _dev_lines(history: History, key: str) -> list[Json]:
    """A line for each dev set, since a score on one says nothing of a score on another."""
    sets = [list(rows) for _, rows in groupby(history, key=lambda row: row.get("dev", ""))]
    return [
        _line(rows, key, "held-out pairs" if place == len(sets) else "earlier held-out pairs", colour)
        for place, rows in enumerate(sets, 1)
        for colour in [ACCENT if place == len(sets) else "var(--ed-accent-mid)"]
    ]


def _rule(step: float, **line: Any) -> Json:
    return {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": step, "x1": step, "line": line}


def _curves(traces: list[Json], unit: str, history: History) -> Json:
    ends = [row["step"] for row, after in pairwise(history) if row["round"] != after["round"]]
    rules = [_rule(step, color=MUTED, width=1, dash="dot") for step in ends]
    return figure(
        traces,
        280,
        shapes=rules,
        showlegend=True,
        xaxis=axis("Step", rangemode="tozero"),
        yaxis=axis(unit, rangemode="tozero"),
    )


def _table(history: History, *keys: str) -> Table:
    return {key: [row.get(key, "") for row in history] for key in ("round", "step", "dev", *keys)}


def loss_curve(history: History) -> Chart:
    """The loss at each measurement."""
    traces = [_line(history, "train_loss", "training pairs", MUTED), *_dev_lines(history, "dev_loss")]
    drawn = _curves(traces, "Cross-entropy, per token", history)
    return Chart("loss", "Loss during training", drawn, _table(history, "train_loss", "dev_loss"))


def _doubling(step: int) -> float:
    """A place on an axis that gives each doubling of the steps the same room, and has room for step 0."""
    return math.log10(1 + step)


def _from_chance(first: dict[str, Any], vocabulary: int) -> Json:
    """From the loss of an even guess, near which random weights start, to the first that was measured."""
    chance = math.log(vocabulary)
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": "not measured",
        "x": [0, first["step"]],
        "y": [chance, first["train_loss"]],
        "line": {"color": MUTED, "width": 1.5, "dash": "dot"},
        "marker": {"size": [7, 0], "symbol": "circle-open"},
        "hovertext": [f"an even guess among {vocabulary:,} tokens: {chance:.2f}", ""],
        "hoverinfo": "text",
    }


def loss_over_moments(history: History, frames: History, marked: int, vocabulary: int) -> Chart:
    """The loss over all the steps that a run's `frames` show, with a line at the step `marked`.

    Before the first measurement, a frame gives the loss of its own batch, if it has recorded that.
    """
    early = [
        {"step": frame["step"], "train_loss": frame["loss"]}
        for frame in frames
        if "loss" in frame and frame["step"] < history[0]["step"]
    ]
    rows = [*early, *history]
    traces = [_line(rows, "train_loss", "training pairs", MUTED), *_dev_lines(history, "dev_loss")]
    if frames[0]["step"] == 0:
        traces.append(_from_chance(rows[0], vocabulary) | {"showlegend": not early})
    for trace in traces:
        trace |= {"customdata": trace["x"], "x": [_doubling(step) for step in trace["x"]]}
        if "hovertemplate" in trace:
            trace["hovertemplate"] = trace["hovertemplate"].replace("%{x:", "%{customdata:")
    drawn = _curves(traces, "Cross-entropy, per token", history)
    rules = [_rule(_doubling(rule["x0"]), **rule["line"]) for rule in drawn["layout"]["shapes"]]
    last = _doubling(max(frames[-1]["step"], history[-1]["step"]))
    ticks = [0, *(10**power for power in range(1, int(last) + 1))]
    drawn["layout"] |= {
        "height": 330,
        "shapes": [*rules, _rule(_doubling(marked), color=YOURS, width=2.5)],
        "xaxis": axis(
            "Step, on a log scale",
            range=[-0.1, last + 0.1],
            tickvals=[_doubling(tick) for tick in ticks],
            ticktext=[f"{tick:,}" for tick in ticks],
        ),
    }
    return Chart("loss", "Loss during training", drawn, _table(rows, "train_loss", "dev_loss"))


def score_curve(history: History) -> Chart | None:
    """BLEU, or chrF for a language in which BLEU has no meaning."""
    for key, unit in (("dev_bleu", "BLEU"), ("dev_chrf", "chrF")):
        if all(key in row for row in history):
            drawn = _curves(_dev_lines(history, key), unit, history)
            return Chart(
                unit.lower(), f"{unit} during training, decoding greedily", drawn, _table(history, key)
            )
    return None
