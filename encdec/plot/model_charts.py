"""How a model trained."""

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


def _rule(step: int, **line: Any) -> Json:
    return {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": step, "x1": step, "line": line}


def _curves(traces: list[Json], unit: str, history: History, marked: int | None = None) -> Json:
    ends = [row["step"] for row, after in pairwise(history) if row["round"] != after["round"]]
    rules = [_rule(step, color=MUTED, width=1, dash="dot") for step in ends]
    return figure(
        traces,
        280,
        shapes=rules + ([] if marked is None else [_rule(marked, color=YOURS, width=2.5)]),
        showlegend=True,
        xaxis=axis("Step", rangemode="tozero"),
        yaxis=axis(unit, rangemode="tozero"),
    )


def _table(history: History, *keys: str) -> Table:
    return {key: [row.get(key, "") for row in history] for key in ("round", "step", "dev", *keys)}


def loss_curve(history: History, marked: int | None = None) -> Chart:
    """`marked` is a step to draw a line at."""
    traces = [_line(history, "train_loss", "training pairs", MUTED), *_dev_lines(history, "dev_loss")]
    drawn = _curves(traces, "Cross-entropy, per token", history, marked)
    return Chart("loss", "Loss during training", drawn, _table(history, "train_loss", "dev_loss"))


def score_curve(history: History) -> Chart | None:
    """BLEU, or chrF for a language in which BLEU has no meaning."""
    for key, unit in (("dev_bleu", "BLEU"), ("dev_chrf", "chrF")):
        if all(key in row for row in history):
            drawn = _curves(_dev_lines(history, key), unit, history)
            return Chart(
                unit.lower(), f"{unit} during training, decoding greedily", drawn, _table(history, key)
            )
    return None
