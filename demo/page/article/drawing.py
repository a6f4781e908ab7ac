"""The article's small pictures, as SVG that needs no script."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from ..markup import tag

SHADES = 10
_COLUMNS_HEIGHT = 150


def squares(values: np.ndarray, columns: int, colour: str = "", marked: int | None = None) -> Markup:
    """A square for each number from −1 to 1, in rows. Without a `colour`, purple is below zero and green above."""
    rows = -(-len(values) // columns)
    paths: dict[int, str] = defaultdict(
        str
    )  # one for each shade, so that a thousand squares are few elements
    for place, shade in enumerate(np.rint(values * SHADES).astype(int).tolist()):
        paths[shade] += f"M{place % columns} {place // columns}h.9v.9h-.9z"
    drawn = []
    for shade, path in sorted(paths.items()):
        css = f"{colour or ('negative' if shade < 0 else 'positive')}-shade"
        drawn.append(tag("path", d=path, css=css, style=f"--shade:{abs(shade) / SHADES:.0%}"))
    if marked is not None:
        drawn.append(tag("path", d=f"M{marked} 0h.9v.9h-.9z", css="ring"))
    return tag(
        "svg",
        *drawn,
        viewBox=f"0 0 {columns} {rows}",
        preserveAspectRatio="none",
        css="squares",
        aria_hidden="true",
    )


def columns(heights: Sequence[float], above: Sequence[str], below: Sequence[Sequence[str]]) -> Markup:
    """A bar chart as wide as its place, with a label above each bar and lines of labels below."""
    width, tallest, base = 1 / len(heights), max(*heights, 1e-9), _COLUMNS_HEIGHT + 22
    drawn = []
    for place, (height, label, lines) in enumerate(zip(heights, above, below, strict=True)):
        tall, middle = _COLUMNS_HEIGHT * height / tallest, f"{(place + 0.5) * width:.2%}"
        left, top = f"{(place + 0.14) * width:.2%}", base - tall
        drawn += [
            tag("rect", x=left, y=f"{top:.1f}", width=f"{0.72 * width:.2%}", height=f"{tall:.1f}", rx=4),
            tag("text", label, x=middle, y=f"{top - 6:.1f}", css="height"),
            *(tag("text", line, x=middle, y=base + 18 * row) for row, line in enumerate(lines, 1)),
        ]
    return tag("svg", *drawn, width="100%", height=base + 18 * len(below[0]) + 6, css="columns")
