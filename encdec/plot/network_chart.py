"""One run of the network as a figure: the encoder's river, c, and the decoder's river."""

import math

import numpy as np

from encdec.base.config import Side
from encdec.base.errors import InputError
from encdec.base.results import Trace
from encdec.plot import river
from encdec.plot.chart import (
    DIVERGING,
    LINE,
    MUTED,
    PAPER,
    YOURS,
    Chart,
    Json,
    axis,
    figure,
    text,
    token_axis,
)
from encdec.plot.pieces import label, labels, percent

_GAP = 0.13  # of the width, for c


def _bands(trace: Trace, side: Side, axes: Json) -> list[Json]:
    """Stacked from the newest word up, so that each enters at the bottom. A step spans one unit of x."""
    seen = getattr(trace, side)
    words = river.words(seen.tokens, side)
    shares = np.vstack([np.eye(1, len(words) + 1), river.by_word(seen.memory(), words)])
    initial = ("never written", LINE) if side == "encoder" else ("from c", YOURS)
    named = [initial, *((word.text, word.colour) for word in words)]
    return [
        {"type": "scatter", "mode": "lines", "stackgroup": side, "name": text(name), "fillcolor": colour}
        | {"x": [step - 0.5 for step in range(len(shares))], "y": column.tolist(), **axes}
        | {
            "line": {"color": PAPER, "width": 0.8},
            "hovertemplate": f"{text(name)}: %{{y:.0%}}<extra></extra>",
        }
        for (name, colour), column in zip(named, shares.T, strict=True)
    ][::-1]


def _context(trace: Trace) -> Json:
    size = len(trace.context)
    columns = max(round(math.sqrt(size / 2.5)), 1)
    padded = np.append(trace.context, [np.nan] * (-size % columns))
    return {
        "type": "heatmap",
        "name": "c",
        "z": padded.reshape(-1, columns).tolist(),
        "customdata": np.arange(len(padded)).reshape(-1, columns).tolist(),
        "colorscale": DIVERGING,
        "zmin": -1,
        "zmax": 1,
        "showscale": False,
        "hovertemplate": "c[%{customdata}] = %{z:.2f}<extra></extra>",
        "xaxis": "x3",
        "yaxis": "y3",
    }


def _choices(trace: Trace) -> Json:
    """A bar for each written token's probability, with its rivals on hover."""
    rivals = [
        "<br>".join(text(f"{label(token)}: {percent(log_prob)}") for token, log_prob in step)
        for step in trace.alternatives
    ]
    words = river.words(trace.decoder.tokens, "decoder")
    return {
        "type": "bar",
        "name": "probability",
        "x": list(range(len(rivals))),
        "y": np.exp(trace.token_log_probs).tolist(),
        "marker": {"color": [word.colour for word in words for _ in range(word.first, word.last + 1)]},
        "texttemplate": "%{y:.0%}",
        "hovertext": rivals,
        "hoverinfo": "text",
        "xaxis": "x2",
        "yaxis": "y4",
    }


def network(trace: Trace) -> Chart:
    if trace.attention is not None:
        raise InputError(
            "This picture is of a network with one vector c. With attention, each step has its own."
        )
    source, target = trace.encoder.tokens, trace.decoder.tokens
    left = (1 - _GAP) * min(max(len(source) / (len(source) + len(target)), 0.3), 0.7)
    middle, lower = left + _GAP / 2, [0, 0.76]
    share: Json = {"range": [0, 1], "showgrid": False, "tickformat": ".0%"}
    note = {"xref": "paper", "yref": "paper", "showarrow": False, "yanchor": "bottom", "xanchor": "left"}
    drawn = figure(
        [
            *_bands(trace, "encoder", {}),
            _context(trace),
            *_bands(trace, "decoder", {"xaxis": "x2", "yaxis": "y2"}),
            _choices(trace),
        ],
        400,
        margin={"l": 8, "r": 8, "t": 24, "b": 8},
        xaxis=token_axis(labels(source), domain=[0, left]),
        yaxis=axis("Share of the state written at each word", domain=lower, **share),
        xaxis2=token_axis(labels(target), domain=[left + _GAP, 1], anchor="y2"),
        yaxis2=axis(domain=lower, anchor="x2", visible=False, **share),
        xaxis3=axis(domain=[middle - 0.04, middle + 0.04], anchor="y3", visible=False),
        yaxis3=axis(domain=lower, anchor="x3", visible=False, autorange="reversed"),
        yaxis4=axis(domain=[0.8, 1], anchor="x2", visible=False, **share),
        annotations=[
            note | {"x": 0, "y": lower[1], "text": "<b>Encoder</b> reads"},
            note | {"x": middle, "y": lower[1], "xanchor": "center", "text": "<b><i>c</i></b>"}
            | {"font": {"size": 22, "color": YOURS}},
            note | {"x": middle, "y": 0, "xanchor": "center", "yanchor": "top", "font": {"color": MUTED}}
            | {"text": f"{len(trace.context):,}<br>numbers"},
            note | {"x": left + _GAP, "y": 1, "text": "<b>Decoder</b> writes, with these probabilities"},
        ],
    )  # fmt: skip
    return Chart(
        "network", "From words to c to words", drawn, river.table(trace), f"{trace.source} → {trace.target}"
    )
