"""The phrase map as a Plotly figure, for a notebook."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.plot.chart import PAPER, YOURS, Chart, Json, colour_bar, figure, shorten, text, typed
from encdec.plot.map_charts import (
    MOST_GROUPS,
    Cloud,
    Grouping,
    Shade,
    by_concept,
    by_confidence,
    by_length,
    phrase_cloud,
)
from encdec.store.concept_file import Concept
from encdec.store.phrase_map import PhraseMap

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def phrase_map(
    fixed: PhraseMap, colour: str | Concept | ArrayLike = "", star: ArrayLike | None = None
) -> "Figure":
    """Coloured by "shape", "category", "length", "confidence", a concept, or a number for each phrase.

    `star` is a vector c, or several, to mark where it belongs.
    """
    if not isinstance(fixed, PhraseMap):
        raise InputError(f"Expected a phrase map, such as `t.phrase_map`, not {type(fixed).__name__}.")
    starred = None if star is None else fixed.locate_all(np.atleast_2d(star))
    title = f"{len(fixed):,} phrases, by {fixed.method}"
    drawn = phrase_cloud(fixed)
    grouped = isinstance(colour, str) and colour in ("", *drawn.groupings)
    look = drawn.grouping(str(colour)) if grouped else _shade(fixed, colour)
    return _plotly_chart(drawn, title, look, starred).to_plotly()


def _shade(fixed: PhraseMap, colour: str | Concept | ArrayLike) -> Shade:
    if isinstance(colour, Concept):
        return by_concept(colour, fixed.vectors)
    if isinstance(colour, str) and colour in ("length", "confidence"):
        return by_length(fixed.phrases) if colour == "length" else by_confidence(fixed.confidence)
    values = np.asarray(colour)
    if values.dtype.kind not in "biuf" or values.shape != (len(fixed),):
        raise InputError(
            'Colour by "shape" (of English), "category", "length", "confidence", a concept, '
            "or one number for each phrase."
        )
    values = values.astype(np.float32)
    return Shade("", values, np.nanmin(values), np.nanmax(values))


def _plotly_chart(drawn: Cloud, title: str, look: Shade | Grouping, starred: Array | None) -> Chart:
    """The cloud in Plotly's schema, with a legend or a colour bar, and names on its largest regions."""

    def trace(rows: Sequence[int], marker: Json, name: str = "") -> Json:
        hover = [_hover(drawn.names[i], drawn.details[i], drawn.groups[i]) for i in rows]
        x, y = map(typed, drawn.points[rows].T)
        size = {"size": 4 if len(drawn.names) > 1000 else 9, "opacity": 0.85}
        style = {"type": "scattergl", "mode": "markers", "hoverinfo": "text", "showlegend": bool(name)}
        return style | {"x": x, "y": y, "marker": size | marker, "hovertext": hover, "name": text(name)}

    if isinstance(look, Shade):
        shade = look
        scale = [[i / (len(shade.ramp) - 1), colour] for i, colour in enumerate(shade.ramp)]
        bar = colour_bar(title={"text": text(shade.title), "side": "right"})
        colours = {"color": typed(shade.values), "cmin": float(shade.low), "cmax": float(shade.high)}
        traces = [trace(list(range(len(drawn.names))), colours | {"colorscale": scale, "colorbar": bar})]
    else:
        looks = np.minimum(look.index, MOST_GROUPS)
        traces = [
            trace(np.flatnonzero(looks == i).tolist(), {"color": s["colour"]}, s["name"])
            for i, s in enumerate(look.styles)
        ]
    if starred is not None:
        marker = {"size": 18, "symbol": "star", "color": YOURS, "line": {"color": PAPER, "width": 1}}
        x, y = starred.reshape(-1, 2).T.tolist()
        traces.append(
            {"type": "scattergl", "mode": "markers", "x": x, "y": y, "marker": marker, "name": "yours"}
        )
    names = [
        {
            "text": text(r.name),
            "x": r.centre[0],
            "y": r.centre[1],
            "showarrow": False,
        }
        | {"bgcolor": "var(--ed-veil)"}
        for r in drawn.regions
        if r.zoom == 1
    ]
    hidden = {"visible": False}
    layout = {
        "xaxis": hidden,
        "yaxis": hidden,
        "annotations": names,
        "dragmode": "pan",
        "showlegend": isinstance(look, Grouping),
    }
    return Chart("map", title, figure(traces, 560, legend={"itemsizing": "constant"}, **layout), {})


def _hover(name: str, detail: str, group: str) -> str:
    lines = [("<b>{}</b>", name), ("{}", detail), ("<i>{}</i>", group)]
    return "<br>".join(style.format(text(shorten(line, 70))) for style, line in lines if line)
