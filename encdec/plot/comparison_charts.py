"""Pictures that set the architectures side by side."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from encdec.base.errors import InputError
from encdec.base.results import Trace
from encdec.plot.chart import (
    ACCENT,
    INK,
    MUTED,
    Chart,
    Json,
    axis,
    colour_bar,
    figure,
    shorten,
    text,
    token_axis,
)
from encdec.plot.pieces import labels

if TYPE_CHECKING:
    from encdec.comparison import Reach

ATTENTION = "var(--ed-negative)"
# In the trio's order, then the page's own model. Each differs in its marker as well as in colour.
LOOKS = [(MUTED, "square"), (ACCENT, "circle"), (ATTENTION, "diamond"), (INK, "circle-open")]


def _series(place: int, name: str, **values: Any) -> Json:
    colour, symbol = LOOKS[place % len(LOOKS)]
    line = {"color": colour, "width": 2, "dash": "dot" if place >= 3 else "solid"}
    style = {"line": line, "marker": {"color": colour, "symbol": symbol, "size": 7}}
    return {"type": "scatter", "mode": "lines+markers", "name": text(name)} | style | values


def attention(trace: Trace) -> Chart:
    if trace.attention is None:
        raise InputError("This model has no attention: its decoder sees the source only through c.")
    read, wrote = labels(trace.encoder.tokens), labels(trace.decoder.tokens)
    heatmap = {
        "type": "heatmap",
        "z": trace.attention.astype(float).round(4).tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "var(--ed-zero)"], [1, ATTENTION]],
        "xgap": 1,
        "ygap": 1,
        "hovertext": [[f"writing {text(y)}, on {text(x)}" for x in read] for y in wrote],
        "hovertemplate": "%{hovertext}: %{z:.0%}<extra></extra>",
        "colorbar": colour_bar(tickformat=".0%"),
    }
    drawn = figure(
        [heatmap],
        max(15 * len(wrote) + 70, 290),
        xaxis=token_axis(read, side="top"),
        yaxis=token_axis(wrote, range=[len(wrote) - 0.5, -0.5]),
    )
    table: Json = {
        "target_position": np.arange(1, len(wrote) + 1).repeat(len(read)),
        "target_token": [token for token in wrote for _ in read],
        "source_position": np.tile(np.arange(1, len(read) + 1), len(wrote)),
        "source_token": read * len(wrote),
        "attention": trace.attention.ravel(),
    }
    return Chart(
        "attention",
        "Where the model with attention looks",
        drawn,
        table,
        trace.source,
        min_width=13 * len(read) + 130,
    )


def reach(found: Mapping[str, "Reach"], untrained: Sequence["Reach"] = ()) -> Chart:
    """`found` holds each model's, by its name, for one sentence, and `untrained` theirs before training."""
    if len({len(one.words) for one in found.values()}) != 1:
        raise InputError("Give each model's reach for the same sentence.")
    words = next(iter(found.values())).words
    traces = [
        _series(place, name, y=one.norms.tolist(), hovertemplate="%{fullData.name}: %{y:.3g}<extra></extra>")
        for place, (name, one) in enumerate(found.items())
    ]
    before = {f"{name}, untrained": one for name, one in zip(found, untrained, strict=False)}
    for place, (name, one) in enumerate(before.items()):
        dashed = {"mode": "lines", "line": {"color": LOOKS[place][0], "width": 2, "dash": "dash"}}
        traces.append(traces[place] | dashed | {"name": text(name), "y": one.norms.tolist()})
    found = {**found, **before}
    decades = np.ptp(np.log10([one.norms.clip(1e-30) for one in found.values()]))
    ticks: Json = {"dtick": int(decades / 7) + 1, "exponentformat": "power"}
    if decades < 2.5:
        ticks = {"dtick": "D2", "tickformat": "~g"}  # D2 marks 1, 2 and 5
    drawn = figure(
        traces,
        330,
        showlegend=True,
        xaxis=token_axis([shorten(word, 14) for word in words]),
        yaxis=axis("Gradient norm, log scale", type="log", **ticks),
    )
    table: Json = {"position": range(1, len(words) + 1), "word": words}
    table |= {name: one.norms for name, one in found.items()}
    return Chart(
        "reach",
        "How strongly each word reaches the last state",
        drawn,
        table,
        " ".join(words),
        min_width=14 * len(words) + 70,
    )


def by_length(scores: Mapping[str, Mapping[str, Any]]) -> Chart:
    """`scores` holds each model's evaluation, by its name, on one set."""
    traces, rows = [], []
    for place, (name, result) in enumerate(scores.items()):
        buckets = result["by_length"]
        bleu, low, high = np.array([[b["bleu"], *b["interval"]] for b in buckets]).T
        bars = {"array": (high - bleu).tolist(), "arrayminus": (bleu - low).tolist(), "symmetric": False}
        traces.append(
            _series(
                place,
                name,
                x=(
                    np.arange(len(buckets)) + 0.06 * (place - 1.5)
                ).tolist(),  # so that the bars do not overlap
                y=bleu.tolist(),
                error_y=bars | {"thickness": 1.2, "width": 2, "color": LOOKS[place % len(LOOKS)][0]},
                hovertext=[f"{x:.1f} ({a:.1f} to {b:.1f})" for x, a, b in zip(bleu, low, high, strict=True)],
                hovertemplate=f"{text(name)}: %{{hovertext}}<extra></extra>",
            )
        )
        rows += [(name, b["words"], b["sources"], b["bleu"], *b["interval"]) for b in buckets]
    ticks = [f"{bucket['words']}\n({bucket['sources']:,})" for bucket in buckets]
    across = token_axis(ticks, tickangle=0, tickfont={"size": 12})
    drawn = figure(
        traces,
        320,
        showlegend=True,
        xaxis=across | {"title": axis("Source words (and sentences of that length)")["title"]},
        yaxis=axis("BLEU", rangemode="tozero"),
    )
    table = dict(
        zip(("model", "words", "sources", "bleu", "low", "high"), zip(*rows, strict=True), strict=True)
    )
    return Chart("lengths", "BLEU by source length, with 95% intervals", drawn, table)


def right_by_length(scores: Mapping[str, Mapping[str, Any]]) -> Chart:
    """`scores` holds each model's "lengths" and its share "right" at each, by its name."""
    traces = [
        _series(
            place,
            name,
            x=one["lengths"],
            y=one["right"],
            hovertemplate=f"{text(name)}: %{{y:.0%}}<extra></extra>",
        )
        for place, (name, one) in enumerate(scores.items())
    ]
    across, up = axis("Digits in the string", dtick=2), axis(tickformat=".0%", range=[-0.04, 1.04])
    table: Json = {"digits": traces[0]["x"]} | {name: one["right"] for name, one in scores.items()}
    drawn = figure(traces, 290, showlegend=True, xaxis=across, yaxis=up)
    return Chart("lengths", "Strings copied with no mistake, by length", drawn, table)
