"""Names for the parts of a map, taken from the phrases that lie there."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from encdec.base.results import Array
from encdec.base.text import word_spans

# For each level: the zoom from which it shows, its most regions, and the fewest phrases that one should hold.
LEVELS = ((1.0, 28, 25), (1.7, 80, 12), (3.2, 220, 8))
MOST_READ = 6000
LONGEST = 3  # words in a name
REACH = 0.08  # of a category's region, as a share of the map's height
CATEGORY_SHARE = 0.8
WORDS_SHARE = 0.25
COMMON, COMMON_SHARE = 0.03, 0.6  # a word in this share of all phrases must be in that share of a region's


class Region(NamedTuple):
    name: str
    is_category: bool  # otherwise it is words that its phrases share
    centre: tuple[float, float]
    zoom: float
    members: list[int]


def find_regions(phrases: Sequence[str], points: Array, categories: Sequence[str] = ()) -> list[Region]:
    """Categories, then the parts that k-means finds at three scales. A part with nothing in common gets no name."""
    read = np.random.default_rng(0).permutation(len(phrases))[:MOST_READ]
    scaled = (points[read] / np.maximum(np.ptp(points, axis=0), 1e-9) * [2, 1]).astype(
        float
    )  # as on a screen
    runs = {i: _runs(phrases[i]) for i in read.tolist()}
    everywhere = Counter(run for found in runs.values() for run in found)
    regions = _category_regions(categories, points, read, scaled) if len(set(categories)) > 1 else []
    for zoom, most, fewest in LEVELS:
        if (count := min(most, len(read) // fewest)) < 2:
            continue
        centres, cluster = _k_means(scaled, count)
        for k in np.argsort(-np.bincount(cluster), kind="stable"):
            members = read[cluster == k].tolist()
            if name := _shared_words([runs[i] for i in members], everywhere, len(read)):
                x, y = points[
                    members[np.linalg.norm(scaled[cluster == k] - centres[k], axis=1).argmin()]
                ].tolist()
                regions.append(Region(name, False, (x, y), zoom, members))
    return regions


def _k_means(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and each point's cluster. A browser has no SciPy."""
    centres, (x, y) = points[:count].copy(), points.T[..., None]
    for _ in range(15):
        cluster = ((x - centres[:, 0]) ** 2 + (y - centres[:, 1]) ** 2).argmin(axis=1)
        for k in np.unique(cluster):
            centres[k] = points[cluster == k].mean(axis=0)
    return centres, cluster


def _category_regions(
    categories: Sequence[str], points: Array, read: np.ndarray, scaled: np.ndarray
) -> list[Region]:
    """Each category where most of it lies with little else around. One that is scattered has no such place."""
    labels, found = np.array(categories)[read], dict[str, tuple[int, np.ndarray]]()
    (x, y), sizes = scaled.T, Counter(labels)
    for i in range(min(len(read), 1500)):
        near = np.flatnonzero((x - x[i]) ** 2 + (y - y[i]) ** 2 <= REACH**2)
        alike = near[labels[near] == labels[i]]
        by_chance = (sizes[labels[i]] / len(labels)) ** len(alike) > 1e-6
        if not by_chance and len(alike) >= max(
            CATEGORY_SHARE * len(near), len(found.get(labels[i], (0, ()))[1]) + 1
        ):
            found[str(labels[i])] = i, alike
    regions = [
        Region(name, True, tuple(points[read[i]].tolist()), 1.0, read[alike].tolist())
        for name, (i, alike) in found.items()
    ]
    return sorted(regions, key=lambda region: -len(region.members))


def _runs(phrase: str) -> dict[str, str]:
    """Every run of a few words, by its lower case."""
    spans = word_spans(phrase)[:30]
    found = (phrase[start:end] for i, (start, _) in enumerate(spans) for _, end in spans[i : i + LONGEST])
    return {run.lower(): run for run in found}


def _shared_words(phrases: list[dict[str, str]], everywhere: Counter[str], total: int) -> str:
    """The run of words that is both common here and rare elsewhere, and a second if it leaves many out."""
    names, left = list[str](), phrases
    while len(names) < 2 and len(left) > 0.5 * len(phrases):
        here = Counter(run for found in left for run in found)
        shares = {
            run: n / len(phrases)
            for run, n in here.items()
            if n >= max(3, len(phrases) * (COMMON_SHARE if everywhere[run] > COMMON * total else WORDS_SHARE))
        }
        worth = {
            run: share * math.log(share * total / everywhere[run] / 2.5) for run, share in shares.items()
        }
        best = max(worth, key=lambda run: (round(worth[run], 6), len(run)), default="")
        if worth.get(best, 0) <= 0:
            break
        names.append(Counter(found[best] for found in left if best in found).most_common(1)[0][0])
        left = [found for found in left if best not in found]
    return " · ".join(names)
