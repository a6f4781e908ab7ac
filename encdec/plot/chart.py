"""What every chart is made of.

Figures are plain dictionaries in Plotly's schema, since building `graph_objects` would cost more than translating.
Colours are CSS variables, which the page resolves for its theme.
A trace's `meta.click` names the settings that a click on it sets. "$index" and "$x" stand for the point.

The page's maps have a form of their own: see map_charts.py.
"""

import base64
import html
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from encdec.export import Table
from encdec.plot.palette import PALETTE

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

INK, MUTED, LINE, PAPER = "var(--ed-ink)", "var(--ed-muted)", "var(--ed-line)", "var(--ed-card)"
UPDATE, RESET, YOURS, ACCENT = "var(--ed-z)", "var(--ed-r)", "var(--ed-yours)", "var(--ed-accent)"
DIVERGING = [[0, "var(--ed-negative)"], [0.5, "var(--ed-zero)"], [1, "var(--ed-positive)"]]
UNTRAINED = "#e69f00"  # a control that lies among the trained network's marks
CLEAR = "rgba(0,0,0,0)"
_UNMEASURED = {"ticklabeloverflow": "allow"}  # or Plotly lays the page out again for each label

Json = dict[str, Any]
# The widget that draws a chart in the page: see modules/entries/page.js.
Kind = Literal["plotly", "heatmaps", "map"]


@dataclass(frozen=True)
class Chart:
    name: str  # unique in its view, and the stem of its downloads
    title: str
    figure: Json
    table: Table  # the plotted numbers
    source: str = ""  # the phrase that it is about, if the title does not say
    _: KW_ONLY
    kind: Kind = "plotly"
    min_width: int = 0  # in pixels. With less room, it scrolls sideways
    tokens: Sequence[str] = ()  # along the top of heatmaps

    def payload(self) -> Json:
        """All that the chart's widget is sent. The headings are for a saved picture."""
        common = self.figure | self._headings()
        if self.kind == "map":
            return common
        if self.kind == "heatmaps":
            return common | {"min_width": self.min_width, "tokens": list(self.tokens)}
        return common | {"min_width": self.min_width}

    def _headings(self) -> dict[str, str]:
        return {"title": text(self.title), "subtitle": text(shorten(self.source, 90))}

    def to_plotly(self) -> "Figure":
        """A figure that stands alone: titled, and in the light colours."""
        from plotly.graph_objects import Figure

        drawn, headings = _coloured(self.figure), self._headings()
        layout, room = drawn["layout"], 56 if self.source else 36
        if self.kind == "heatmaps":
            for trace in drawn["data"]:
                if trace["type"] == "heatmap":
                    trace["customdata"] = [[row] * trace["meta"]["columns"] for row in trace["meta"]["rows"]]
        elif layout.get("xaxis", {}).get("side") == "top":  # its labels may be turned
            room += round(max(map(width_of, layout["xaxis"]["ticktext"])))
        title = {"text": headings["title"], "subtitle": {"text": headings["subtitle"]}}
        layout |= {
            "title": title | {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}, "font": {"size": 15}},
            "margin": layout["margin"] | {"t": layout["margin"]["t"] + room + 20 * layout["showlegend"]},
            "height": layout["height"] + room,
            "paper_bgcolor": PALETTE["card"][0],
            "template": "none",
        }
        return Figure(drawn)


def _coloured(value: Any, key: str = "") -> Any:
    if key in ("text", "hovertext", "ticktext", "customdata", "meta"):  # anyone's text, never a colour
        return value
    if isinstance(value, dict):
        if "bdata" in value:
            shape = [int(size) for size in value["shape"].split(",")]
            return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape)
        return {key: _coloured(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_coloured(item) for item in value]
    return PALETTE[value[9:-1]][0] if isinstance(value, str) and value.startswith("var(--ed-") else value


def text(value: str) -> str:
    """Plotly reads tags in labels and hover text, `%{…}` in templates, and in a notebook `$…$` as TeX."""
    return html.escape(value, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def shorten(value: str, most: int) -> str:
    return value if len(value) <= most else value[: most - 1].rstrip() + "…"


def width_of(label: str, size: float = 12) -> float:
    """A generous guess at a label's width in pixels."""
    return size * sum(
        1.05 if ord(c) > 0x2E7F else 0.9 if c in "mwMW" else 0.7 if c.isupper() else 0.56 for c in label
    )


def encoded(values: np.ndarray) -> str:
    """An array's bytes in base 64, which the page reads with modules/core/arrays.js."""
    return base64.b64encode(values.tobytes()).decode()


def typed(values: ArrayLike) -> Json:
    """A float32 array in Plotly's compact form."""
    array = np.ascontiguousarray(values, dtype="<f4")
    return {
        "dtype": "f4",
        "bdata": encoded(array),
        "shape": ", ".join(map(str, array.shape)),
    }


def axis(title: str = "", **options: Any) -> Json:
    style = {"gridcolor": LINE, "linecolor": LINE, "zeroline": False, "automargin": True, "fixedrange": True}
    style |= {"ticks": "", "ticklabelstandoff": 4, **_UNMEASURED}
    return style | {"title": {"text": title, "standoff": 8, "font": {"size": 12, "color": MUTED}}} | options


def token_axis(labels: list[str], **options: Any) -> Json:
    # Integer positions, because Plotly merges columns whose labels repeat ("the … the").
    written = [text(label).replace("\n", "<br>") for label in labels]
    ticks: Json = {"tickvals": list(range(len(labels))), "ticktext": written}
    style: Json = {"range": [-0.5, len(labels) - 0.5], "showgrid": False, "autotickangles": [0, -90]}
    return axis("", **ticks | style | options)


def colour_bar(**options: Any) -> Json:
    return (
        {"thickness": 8, "outlinewidth": 0, "xpad": 6, "ypad": 6, "tickfont": {"size": 12}}
        | _UNMEASURED
        | options
    )


def figure(traces: list[Json], height: int, **layout: Any) -> Json:
    defaults = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"family": "var(--ed-font)", "size": 12, "color": INK},
        "hoverlabel": {
            "bgcolor": PAPER,
            "bordercolor": MUTED,
            "font": {"color": INK, "size": 13},
            "align": "left",
        },
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": defaults | layout}
