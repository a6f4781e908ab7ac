"""Maps: a cloud of points, and what is laid over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from encdec.plot.chart import INK, PAPER, YOURS, Json, colour_bar, figure, shorten, text, typed
from encdec.results import Array

# Paul Tol's and Okabe and Ito's hues, less the magenta that marks the visitor's phrase. No palette tells
# dozens of categories apart, so the clusters are also labelled.
PALETTE = [
    "#4477aa", "#e69f00", "#009e73", "#cc6677", "#56b4e9", "#999933", "#8c6bd1",
    "#d55e00", "#44aa99", "#a6761d", "#6a8fe8", "#66a61e", "#8d99a6",
]  # fmt: skip
MOST_GROUPS = 60  # labelled on the map


@dataclass(frozen=True, eq=False)
class Cloud:
    names: Sequence[str]
    points: Array
    groups: Sequence[str]
    details: Sequence[str]  # a second line of hover text

    @cached_property
    def colours(self) -> dict[str, str]:
        return {group: PALETTE[i % len(PALETTE)] for i, group in enumerate(dict.fromkeys(self.groups))}

    @cached_property
    def group_labels(self) -> list[Json]:
        """Each group's name where its points are densest, the largest groups first."""
        members: dict[str, list[int]] = {}
        for i, group in enumerate(self.groups):
            members.setdefault(group, []).append(i)
        labels = []
        for group in (
            sorted(members, key=lambda group: -len(members[group]))[:MOST_GROUPS] if len(members) > 1 else []
        ):
            points = self.points[members[group][:: len(members[group]) // 300 + 1]]
            apart = np.sort(np.linalg.norm(points[:, None] - points, axis=-1), axis=1)
            labels.append(label(shorten(group, 28), points[apart[:, len(points) // 4].argmin()]))
        return labels

    def trace(self, click: str = "", shade: tuple[str, ArrayLike] | None = None) -> Json:
        """Coloured by group, or by `shade`: a title and a value for each point."""
        size = 4.5 if len(self.names) > 1000 else 7 if len(self.names) > 50 else 11
        marker: Json = {"size": size, "opacity": 0.8}
        if shade:
            title = {"text": shade[0], "side": "right"}
            marker |= {
                "color": typed(shade[1]),
                "colorscale": "Viridis",
                "colorbar": colour_bar(title=title, len=0.6),
            }
        else:
            marker["color"] = [self.colours[group] for group in self.groups]
        lines = zip(self.names, self.details, self.groups, strict=True)
        return dots(self.points, marker) | {
            "name": "cloud",
            "hovertext": [_hover(*parts) for parts in lines],
            "hoverinfo": "text",
            "unselected": {"marker": {"opacity": 0.12}},
            "meta": {"selectable": True} | ({"click": {click: "$index"}} if click else {}),
        }


def cloud(
    names: Sequence[str], points: Array, groups: Sequence[str] = (), details: Sequence[str] = ()
) -> Cloud:
    return Cloud(names, points, groups or [""] * len(names), details or [""] * len(names))


def _hover(name: str, detail: str, group: str) -> str:
    lines = [("<b>{}</b>", name), ("{}", detail), ("<i>{}</i>", group)]
    return "<br>".join(style.format(text(shorten(line, 70))) for style, line in lines if line)


def label(words: str, point: Array, **style: bool) -> Json:
    return {"text": words, "x": float(point[0]), "y": float(point[1]), **style}


def dots(points: ArrayLike, marker: Json) -> Json:
    """Everything on a map is WebGL, which would cover any SVG trace."""
    x, y = np.asarray(points).reshape(-1, 2).T
    place = {"x": typed(x), "y": typed(y)} if len(x) > 100 else {"x": x.tolist(), "y": y.tolist()}
    overlay = {"hoverinfo": "skip", "unselected": {"marker": {"opacity": 1}}}
    return {"type": "scattergl", "mode": "markers", "marker": marker} | place | overlay


def rings(points: ArrayLike, name: str, colour: str = INK, size: int = 9) -> Json:
    return dots(points, {"size": size, "symbol": "circle-open", "color": colour, "line": {"width": 1.5}}) | {
        "name": name
    }


def spokes(centre: Array, ends: Array, colour: str) -> list[Json]:
    """Lines from a point to its neighbours, wherever the map has put them."""
    x, y = ([value for end in ends.tolist() for value in (float(centre[i]), end[i], None)] for i in (0, 1))
    lines = {"type": "scattergl", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip", "opacity": 0.55}
    return [lines | {"line": {"color": colour, "width": 1}}, rings(ends, "neighbours", colour)]


def trail(points: Array, names: Sequence[str], name: str = "path") -> Json:
    return dots(points, {"size": 8, "color": YOURS, "line": {"color": PAPER, "width": 1}}) | {
        "name": name,
        "mode": "lines+markers",
        "line": {"color": YOURS, "width": 1.5, "dash": "dot"},
        "hovertext": [text(shorten(step, 70)) for step in names],
        "hoverinfo": "text",
    }


def star(point: Array) -> Json:
    return dots(
        point, {"size": 19, "symbol": "star", "color": YOURS, "line": {"color": PAPER, "width": 1}}
    ) | {"name": "yours"}


def map_figure(
    under: Cloud,
    traces: list[Json],
    revision: str,
    labels: Sequence[Json] = (),
    also: Array | None = None,
    **meta: object,
) -> Json:
    """Zoom is kept while `revision` stays the same. The frame holds the cloud, and the points in `also`."""
    points = under.points if also is None else np.vstack([under.points, also])
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high - low > 1e-6, 0.06 * (high - low), 1.0)
    x, y = (
        {"visible": False, "range": [float(low[i] - margin[i]), float(high[i] + margin[i])]} for i in (0, 1)
    )
    return figure(
        traces,
        470,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=x,
        yaxis=y,
        uirevision=revision,
        meta={"labels": [*labels, *under.group_labels], **meta},
    )
