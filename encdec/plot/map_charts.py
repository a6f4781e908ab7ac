"""Maps: a cloud of points, how they look, and the marks laid over them.

The page draws `map_figure` on a canvas (modules/widgets/map/), and a notebook gets the same cloud from notebook_map.py.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.lazy import lazy
from encdec.base.results import Array
from encdec.base.text import word_spans
from encdec.mapping.lookup import Lookup
from encdec.mapping.regions import Region, find_regions
from encdec.mapping.shapes import SHAPES, shapes
from encdec.plot.chart import (
    ACCENT,
    INK,
    YOURS,
    Json,
    encoded,
    shorten,
    typed,
)
from encdec.store.concept_file import Concept
from encdec.store.phrase_map import PhraseMap

# Paul Tol's and Okabe and Ito's hues, less the magenta that marks the visitor's phrase. The last is grey.
HUES = [
    "#4477aa", "#e69f00", "#009e73", "#cc6677", "#56b4e9",
    "#999933", "#8c6bd1", "#d55e00", "#96704f", "#7f8c99",
]  # fmt: skip
MOST_GROUPS = 60  # that a legend names
FAINT = "var(--ed-faint)"
SEQUENTIAL = ("#6a51a3", "#3b7fb8", "#1fa187", "#73c056", "#e0b000")  # viridis, within what both themes show
LEVELS = 24  # of a shade
FILLING = 0  # in place of a height: as much as the window has

LabelKind = Literal["strong", "yours", "chosen", "blend"]


class Shade(NamedTuple):
    """A number for each point, shown along a ramp of colours."""

    title: str
    values: Array
    low: float
    high: float
    ramp: Sequence[str] = SEQUENTIAL

    @property
    def ends(self) -> list[str]:
        beyond = "+" if self.values.max() > self.high else ""
        return [f"{self.low:.3g}".replace("-", "−"), f"{self.high:.3g}{beyond}"]


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Sequence[str]  # each point's
    hues: Sequence[str]
    order: Sequence[str] = ()  # by default the largest group is first

    @lazy
    def sizes(self) -> dict[str, int]:
        counts = Counter(self.labels)
        return {name: counts[name] for name in self.order if name in counts} or dict(counts.most_common())

    @lazy
    def styles(self) -> list[Json]:
        """Once the hues run out, the smaller groups share the last. Those past MOST_GROUPS share a name too."""
        rest = [f"{len(self.sizes) - MOST_GROUPS:,} smaller"] * (len(self.sizes) > MOST_GROUPS)
        names = [*list(self.sizes)[:MOST_GROUPS], *rest]
        return [
            {"name": name, "colour": self.hues[min(i, len(self.hues) - 1)]} for i, name in enumerate(names)
        ]

    @lazy
    def index(self) -> list[int]:
        """Each point's group, as a place in `sizes`."""
        places = {group: i for i, group in enumerate(self.sizes)}
        return [places[label] for label in self.labels]


@dataclass(frozen=True, eq=False)
class Cloud:
    names: Sequence[str]
    points: Array
    groups: Sequence[str]  # the categories
    details: Sequence[str]  # a second line of hover text
    vectors: np.ndarray | None = None  # c, if the points are phrases
    confidence: Array | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # those of a user's file
    hues: Sequence[str] = tuple(HUES)

    @lazy
    def groupings(self) -> dict[str, Grouping]:
        """The first is the default: the categories, unless they are too many to colour and are no user's own."""
        found = {"category": Grouping(self.groups, self.hues)}
        if self.vectors is None or not (kinds := [one.kind for one in shapes(self.names)]):
            return found
        shape = {"shape": Grouping(kinds, HUES, SHAPES)}
        return (
            shape | found
            if len(found["category"].sizes) > len(HUES) and self.confidence is not None
            else found | shape
        )

    def grouping(self, by: str = "") -> Grouping:
        return self.groupings.get(by) or next(iter(self.groupings.values()))

    def members(self, group: str) -> list[int]:
        """Of a category or a shape."""
        groupings = [self.groupings["category"], *self.groupings.values()]
        labels = next((one.labels for one in groupings if group and group in one.sizes), ())
        return [i for i, label in enumerate(labels) if label == group]

    @lazy
    def regions(self) -> list[Region]:
        return [] if self.vectors is None else find_regions(self.names, self.points, self.groups)

    @lazy
    def _other_columns(self) -> dict[str, Sequence[str]]:
        """Those of a user's file that hold neither the phrases nor their labels, such as an id."""
        return {name: cells for name, cells in self.columns.items() if cells not in (self.names, self.groups)}

    def row(self, index: int) -> str:
        """What the other columns of a user's file say of a point."""
        cells = ((name, column[index]) for name, column in self._other_columns.items())
        return " · ".join(f"{shorten(name, 40)}: {cell}" for name, cell in cells if cell)

    @lazy
    def _lookup(self) -> Lookup:
        return Lookup(self.names, self.details, *self._other_columns.values())

    def find(self, query: str) -> list[int]:
        return self._lookup(query) if query else []

    @lazy
    def frame(self) -> list[float]:
        return box(self.points, 0.03 if len(self.names) > 200 else 0.12)

    def packed(self) -> Json:
        """All that never changes, which a browser fetches once."""
        regions = [label(r.name, r.centre) | {"kind": "region", "zoom": r.zoom} for r in self.regions]
        groupings = {by: {"styles": one.styles, "index": one.index} for by, one in self.groupings.items()}
        categories = self.groupings["category"]
        texts = {"names": list(self.names), "details": list(self.details), "groups": list(categories.sizes)}
        doubts = {} if self.confidence is None else {"doubts": (9 - 9 * self.confidence).astype(int).tolist()}
        if self._other_columns:
            texts["rows"] = [self.row(index) for index in range(len(self.names))]
        return (
            texts
            | doubts
            | places(self.points)
            | {"group": categories.index, "groupings": groupings, "regions": regions}
        )


def places(points: Array) -> Json:
    return {axis: typed(values)["bdata"] for axis, values in zip("xy", points.T, strict=True)}


def cloud(
    names: Sequence[str],
    points: Array,
    groups: Sequence[str] = (),
    details: Sequence[str] = (),
    vectors: np.ndarray | None = None,
    confidence: Array | None = None,
) -> Cloud:
    return Cloud(
        names, points, groups or [""] * len(names), details or [""] * len(names), vectors, confidence
    )


def phrase_cloud(fixed: PhraseMap, points: Array | None = None) -> Cloud:
    points = fixed.points if points is None else points
    return Cloud(
        fixed.phrases,
        points,
        fixed.categories,
        fixed.translations,
        fixed.vectors,
        fixed.confidence,
        fixed.columns,
    )


def by_length(phrases: Sequence[str]) -> Shade:
    words = np.array([len(word_spans(phrase)) for phrase in phrases], dtype=np.float32)
    low, high = np.quantile(words, [0, 0.99], method="higher").tolist()
    return Shade("Words", words, low, max(high, low + 1))


def by_confidence(confidence: Array) -> Shade:
    return Shade("Mean token probability (geometric)", confidence, 0, 1)


def by_concept(concept: Concept, vectors: ArrayLike) -> Shade:
    title = f"The probe's probability of {shorten(concept.name, 30)}"
    return Shade(title, concept.read(vectors), 0, 1, (FAINT, "var(--ed-positive)"))


def by_unit(unit: int, values: Array) -> Shade:
    ramp = ("var(--ed-negative)", FAINT, "var(--ed-positive)")
    return Shade(f"Encoder unit {unit} after the last token", values, -1, 1, ramp)


def box(points: Array, margin: float) -> list[float]:
    """Left, right, bottom and top, with a margin that is a share of the size."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high - low > 1e-6, margin * (high - low), 1.0)
    return np.stack([low - room, high + room], axis=1).ravel().tolist()


def label(words: str, point: ArrayLike, kind: LabelKind = "chosen") -> Json:
    x, y = np.asarray(point).tolist()
    return {"text": shorten(words, 56), "x": x, "y": y, "kind": kind}


def _mark(kind: str, name: str, points: ArrayLike, colour: str, size: float) -> Json:
    places = np.asarray(points).reshape(-1, 2).tolist()
    return {"kind": kind, "name": name, "points": places, "colour": colour, "size": size}


def dots(points: ArrayLike, name: str) -> Json:
    return _mark("dots", name, points, YOURS, 4.5)


def rings(points: ArrayLike, name: str, colour: str = INK, size: float = 4.5) -> Json:
    return _mark("rings", name, points, colour, size)


def spokes(centre: Array, ends: Array, colour: str) -> list[Json]:
    """Lines from a point to its neighbours, wherever the map has put them."""
    return [_mark("spokes", "spokes", [centre, *ends], colour, 0), rings(ends, "neighbours", colour)]


def chosen(point: Array, neighbours: Array, name: str) -> list[Json]:
    """A point that was picked. Like the star, it is pointed to from the edge when it is out of sight."""
    return [*spokes(point, neighbours, INK), rings(point, "chosen", size=8) | {"cue": shorten(name, 24)}]


def blend(spot: ArrayLike, parts: Array) -> list[Json]:
    """A spot between the points, joined to those that its vector is made of."""
    return [
        _mark("spokes", "blend", np.vstack([spot, parts]), ACCENT, 0),
        rings(parts, "blended", ACCENT),
        rings(spot, "blend", ACCENT, size=9),
    ]


def trail(points: Array, names: Sequence[str]) -> Json:
    return _mark("trail", "path", points, YOURS, 3.5) | {"names": list(names)}


def star(point: Array, loose: bool = False) -> Json:
    return _mark("star", "yours", point, YOURS, 10) | {
        "cue": "★ Your phrase",
        "glides": True,
        "hollow": loose,
    }


def map_figure(
    drawn: Cloud,
    marks: Sequence[Json] = (),
    revision: str = "map",
    labels: Sequence[Json] = (),
    *,
    address: str = "",
    shade: Shade | None = None,
    lit: Sequence[int] | None = None,
    selected: Sequence[int] = (),
    focus: Array | None = None,
    select: str = "",
    height: int = FILLING,
    by: str = "",
    **options: object,
) -> Json:
    """Zoom is kept while `revision` stays the same, and goes to the points in `focus` when they change.

    `address` is where `drawn.packed()` is served; without one the figure holds it. All points but the `lit` are
    dimmed, and the `selected` are outlined. A lasso sets the setting `select`. modules/widgets/map/picture.js
    lists the options, such as `click`, the setting that a point's index goes to.
    """
    spec: Json = {
        "height": height,
        "select": select,
        "cloud": address or drawn.packed(),
        "by": by if by in drawn.groupings else next(iter(drawn.groupings)),
        "frame": drawn.frame,
        "revision": revision,
        "marks": list(marks),
        "labels": list(labels),
    }
    if shade:
        share = np.clip((shade.values - shade.low) / (shade.high - shade.low), 0, 1)
        levels = encoded((share * (LEVELS - 1)).round().astype(np.uint8))
        spec["shade"] = {
            "title": shade.title,
            "ends": shade.ends,
            "ramp": shade.ramp,
            "count": LEVELS,
            "levels": levels,
        }
    if lit is not None:
        spec["lit"] = _bits(drawn, lit)
    if selected:
        spec["selected"] = _bits(drawn, selected)
    if focus is not None:
        spec["focus"] = box(focus, 0.25)
    return spec | options


def _bits(drawn: Cloud, rows: Sequence[int]) -> str:
    return encoded(np.packbits(np.isin(np.arange(len(drawn.names)), rows)))
