"""Pictures of what an experiment changed."""

from typing import TYPE_CHECKING

import numpy as np

from encdec.plot.chart import (
    ACCENT,
    DIVERGING,
    Chart,
    Json,
    axis,
    colour_bar,
    figure,
    shorten,
    text,
    token_axis,
)
from encdec.plot.pieces import labels, number

if TYPE_CHECKING:
    from encdec.experiments import Effect, Occlusion


def token_probabilities(effect: "Effect", source: str = "") -> Chart:
    ticks = labels(effect.original.tokens)
    before, after = (np.exp(h.token_log_probs).tolist() for h in (effect.original, effect.replayed))
    traces = [
        {"type": "bar", "name": name, "y": values, "marker": {"color": colour, "cornerradius": 3}}
        | {"hovertemplate": f"{name}: %{{y:.2%}}<extra></extra>"}
        for name, values, colour in (
            ("untouched", before, "var(--ed-faint)"),
            ("with your change", after, ACCENT),
        )
    ]
    drawn = figure(
        traces,
        230,
        showlegend=True,
        xaxis=token_axis(ticks, tickfont={"size": 13}),
        yaxis=axis("Probability", range=[0, 1.02], tickformat=".0%"),
    )
    table: Json = {"position": range(1, len(ticks) + 1), "token": ticks}
    table |= {"probability_untouched": before, "probability_changed": after}
    return Chart(
        "intervention",
        "The original translation, token by token",
        drawn,
        table,
        source,
        min_width=22 * len(ticks) + 70,
    )


def occlusion(result: "Occlusion", source: str = "") -> Chart:
    ticks, change = labels(result.target.tokens), result.change
    reach = max(float(np.abs(change).max()), 1.0)
    trace = {
        "type": "heatmap",
        "z": change.tolist(),
        "zmin": -reach,
        "zmax": reach,
        "colorscale": DIVERGING,
        "xgap": 2,
        "ygap": 2,
        "text": [[number(value, 1) if abs(value) >= 0.5 else "" for value in row] for row in change.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "hovertext": [
            [f"without {text(word)}, log p({text(tick)})" for tick in ticks] for word in result.words
        ],
        "hovertemplate": "%{hovertext} changes by %{z:.2f}<extra></extra>",
        "colorbar": colour_bar(),
    }
    rows = [shorten(word, 16) for word in result.words]
    drawn = figure(
        [trace],
        max(28 * len(rows), 120) + 70,
        xaxis=token_axis(ticks, side="top", tickfont={"size": 13}),
        yaxis=token_axis(rows, range=[len(rows) - 0.5, -0.5], tickfont={"size": 13})
        | {"title": axis("Word dropped")["title"]},
    )
    table: Json = {
        "word_position": np.arange(1, len(rows) + 1).repeat(len(ticks)),
        "dropped": [word for word in result.words for _ in ticks],
        "token_position": np.tile(np.arange(1, len(ticks) + 1), len(rows)),
        "token": ticks * len(result.words),
        "change_in_log_prob": change.ravel(),
    }
    return Chart(
        "occlusion",
        "Occlusion: change in each token's log-probability",
        drawn,
        table,
        source,
        min_width=38 * len(ticks) + 130,
    )
