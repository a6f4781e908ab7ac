"""Names for the parts of a map: the category or the shape that most phrases there share. A mixed part gets none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from encdec.base.results import Array
from encdec.mapping.shapes import ASKING, COUNTED, FRAGMENT, NOUN, YES_NO, Shape, shapes

# For each level: the zoom from which it shows, and the fewest phrases of a region, as a share of them all.
LEVELS = ((1.0, 0.006), (2.2, 0.002), (5.0, 0.0008))
FEWEST = 8
CELLS = 20  # down the screen at any level, and twice as many across
SHARE = 0.7  # of the phrases in and around a cell
_RENAMED = {NOUN: "a noun as the subject", FRAGMENT: ""}  # away from a legend, "other" names nothing
# For an island on which several shapes mix.
_BROAD = {YES_NO: "questions", ASKING: "questions", COUNTED: "fragments", FRAGMENT: "fragments"}
_AROUND = list(product((-1, 0, 1), repeat=2))


class Region(NamedTuple):
    name: str
    is_category: bool  # otherwise it is a shape
    centre: tuple[float, float]
    zoom: float
    members: list[int]


def find_regions(phrases: Sequence[str], points: Array, categories: Sequence[str] = ()) -> list[Region]:
    """Level by level, the largest first. Further in, a name adds whatever else the phrases share."""
    shaped = shapes(phrases) or [Shape("", "", "")] * len(phrases)
    kinds = [_RENAMED.get(one.kind, one.kind) for one in shaped]
    openings, traits = [one.opening for one in shaped], [one.trait for one in shaped]
    facets = [
        np.unique(x, return_inverse=True)
        for x in (categories or [""] * len(phrases), openings, kinds, traits)
    ]
    broad = np.unique([_BROAD.get(one.kind, "") for one in shaped], return_inverse=True)
    scaled, regions = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9), []
    for zoom, least in LEVELS:
        rows = round(min(CELLS * zoom, len(phrases) ** 0.5 * zoom / 3) + 1)
        cells = (scaled * [2 * rows - 1, rows - 1]).round().astype(int)
        shared = [_shared(cells, *facet) for facet in facets]
        names = [_name(parts, zoom > 1) for parts in zip(*shared, strict=True)]
        # A wide region is named again in each screenful.
        tiles = (scaled * zoom * 0.999).astype(int).tolist()
        fewest = max(FEWEST, least * len(phrases))
        found = [(part, False) for part in _connected(cells, names, tiles) if len(part) >= fewest]
        named, broad_names = {i for part, _ in found for i in part}, _shared(cells, *broad)
        for part in _connected(cells, broad_names, tiles):
            unnamed = [i for i in part if i not in named]
            if len(unnamed) >= max(fewest, len(part) / 2):
                found.append((unnamed, True))
        for members, is_broad in sorted(found, key=lambda part: len(part[0]), reverse=True):
            middle = members[
                np.linalg.norm(scaled[members] - np.median(scaled[members], axis=0), axis=1).argmin()
            ]
            x, y = points[middle].tolist()
            name = broad_names[middle] if is_broad else names[middle]
            regions.append(Region(name, bool(shared[0][middle]) and not is_broad, (x, y), zoom, members))
    return regions


def _shared(cells: np.ndarray, labels: np.ndarray, which: np.ndarray) -> list[str]:
    """For each phrase, its own label if most around it have that too, and not by chance; or else ""."""
    place = (cells[:, 0] + 1) * (height := cells[:, 1].max() + 3) + cells[:, 1] + 1
    steps = [across * height + down for across, down in _AROUND]

    def around(keys: np.ndarray) -> np.ndarray:
        ordered = np.sort(keys)
        return np.sum(
            [ordered.searchsorted(keys + n, "right") - ordered.searchsorted(keys + n) for n in steps], axis=0
        )

    alike = around(place + which.astype(np.int64) * (place.max() + height + 2))
    by_chance = (np.bincount(which) / len(which))[which] ** alike > 1e-3
    return np.where((alike >= SHARE * around(place)) & ~by_chance, labels[which], "").tolist()


def _name(parts: Sequence[str], whole: bool) -> str:
    category, opening, kind, trait = parts
    shape = opening or kind
    if not whole:
        return category or shape
    return ", ".join(
        filter(None, [category, opening if category else shape, trait * bool(shape and not category)])
    )


def _connected(cells: np.ndarray, names: list[str], tiles: list[list[int]]) -> Iterator[list[int]]:
    """The phrases of each stretch of touching cells that has one name."""
    left = defaultdict(list)
    for i, (name, tile, (x, y)) in enumerate(zip(names, tiles, cells.tolist(), strict=True)):
        if name:
            left[(name, *tile), x, y].append(i)
    while left:
        members, waiting = [], [next(iter(left))]
        for key, x, y in waiting:
            if (key, x, y) in left:
                members += left.pop((key, x, y))
                waiting += [(key, x + across, y + down) for across, down in _AROUND]
        yield members
