"""How a model trained, and how it scores by length."""

from itertools import pairwise
from typing import Any

from encdec.plot.chart import ACCENT, INK, MUTED, Chart, axis, figure


def _curves(
    name: str, title: str, unit: str, history: list[dict[str, Any]], lines: dict[str, tuple[str, str]]
) -> Chart:
    table = {key: [row[key] for row in history] for key in ("round", "step", *lines)}
    traces = [
        {"type": "scatter", "mode": "lines+markers", "name": label, "x": table["step"], "y": table[key]}
        | {"line": {"color": colour, "width": 2}, "marker": {"size": 5}}
        | {"hovertemplate": f"step %{{x:,}}<br>{label}: %{{y:.2f}}<extra></extra>"}
        for key, (label, colour) in lines.items()
    ]
    rule = {
        "type": "line",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": MUTED, "width": 1, "dash": "dot"},
    }
    ends = [row["step"] for row, after in pairwise(history) if row["round"] != after["round"]]
    drawn = figure(
        traces,
        250,
        shapes=[rule | {"x0": step, "x1": step} for step in ends],
        showlegend=True,
        xaxis=axis("Step", rangemode="tozero"),
        yaxis=axis(unit, rangemode="tozero"),
    )
    return Chart(name, title, drawn, table)


def loss_curve(history: list[dict[str, Any]]) -> Chart:
    lines = {"train_loss": ("training", MUTED), "dev_loss": ("dev", ACCENT)}
    return _curves("loss", "Loss during training", "Nats per token", history, lines)


def bleu_curve(history: list[dict[str, Any]]) -> Chart:
    return _curves("bleu", "BLEU during training", "BLEU", history, {"dev_bleu": ("dev, greedy", ACCENT)})


def bleu_by_length(name: str, buckets: list[dict[str, Any]]) -> Chart:
    table = {key: [bucket[key] for bucket in buckets] for key in ("words", "sources", "bleu")}
    trace = {
        "type": "bar",
        "y": table["bleu"],
        "text": [f"{bleu:.1f}" for bleu in table["bleu"]],
        "textposition": "outside",
        "textfont": {"color": INK},
        "cliponaxis": False,
        "marker": {"color": ACCENT, "cornerradius": 4},
        "hoverinfo": "skip",
    }
    ticks = [f"{bucket['words']}<br>n={bucket['sources']:,}" for bucket in buckets]
    drawn = figure(
        [trace],
        270,
        xaxis=axis(
            "Source words, and sentences of that length",
            tickvals=list(range(len(ticks))),
            ticktext=ticks,
            tickangle=0,
            showgrid=False,
        ),
        yaxis=axis("BLEU", range=[0, max(*table["bleu"], 1) * 1.15]),
        meta={"min_width": 48 * len(ticks) + 50},
    )
    return Chart("length", f"The bottleneck: BLEU by source length ({name})", drawn, table)
