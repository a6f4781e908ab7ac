"""Names for the parts of a map, taken from the phrases that lie there."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from encdec.results import Array
from encdec.text import word_spans

# For each level: the zoom from which it shows, its most regions, and the fewest phrases that one should hold.
LEVELS = ((1.0, 28, 25), (1.7, 80, 12), (3.2, 220, 8))
MOST_READ = 6000
LONGEST = 3  # words in a name
CATEGORY_SHARE = 0.8
WORDS_SHARE = 0.25


class Region(NamedTuple):
    name: str
    is_category: bool  # otherwise it is words that its phrases share
    centre: tuple[float, float]
    zoom: float
    members: list[int]


def find_regions(phrases: Sequence[str], points: Array, categories: Sequence[str] = ()) -> list[Region]:
    """Cut the map up by k-means at three scales, the coarsest first. A part with nothing in common gets no name."""
    from scipy.cluster.vq import kmeans2

    read = np.random.default_rng(0).permutation(len(phrases))[:MOST_READ]
    scaled = (points[read] / np.maximum(np.ptp(points, axis=0), 1e-9) * [2, 1]).astype(
        float
    )  # as on a screen
    runs = {i: _runs(phrases[i]) for i in read.tolist()}
    everywhere = Counter(run for found in runs.values() for run in found)
    by_category = len(set(categories)) > 1
    regions: list[Region] = []
    for zoom, most, fewest in LEVELS:
        if (count := min(most, len(read) // fewest)) < 2:
            continue
        with warnings.catch_warnings(action="ignore"):  # of a cluster left empty
            centres, cluster = kmeans2(scaled, scaled[:count], iter=15, minit="matrix")
        for k in np.argsort(-np.bincount(cluster), kind="stable"):
            if len(members := read[cluster == k].tolist()) < 4:
                continue
            x, y = points[
                members[np.linalg.norm(scaled[cluster == k] - centres[k], axis=1).argmin()]
            ].tolist()
            name, size = Counter(categories[i] if by_category else "" for i in members).most_common(1)[0]
            is_category = by_category and zoom == 1 and size >= CATEGORY_SHARE * len(members)
            if not is_category or any(region.name == name for region in regions):
                is_category, name = False, _shared_words([runs[i] for i in members], everywhere, len(read))
            if name:
                regions.append(Region(name, is_category, (x, y), zoom, members))
    return regions


def _runs(phrase: str) -> dict[str, str]:
    """Every run of a few words, by its lower case."""
    spans = word_spans(phrase)[:30]
    found = (phrase[start:end] for i, (start, _) in enumerate(spans) for _, end in spans[i : i + LONGEST])
    return {run.lower(): run for run in found}


def _shared_words(phrases: list[dict[str, str]], everywhere: Counter[str], total: int) -> str:
    """The run of words that is both common here and rare elsewhere, and a second if it leaves many out."""
    names, left = [], phrases
    while len(names) < 2 and len(left) > 0.5 * len(phrases):
        here = Counter(run for found in left for run in found)
        shares = {run: n / len(phrases) for run, n in here.items() if n >= max(3, WORDS_SHARE * len(phrases))}
        worth = {run: share * math.log(share * total / everywhere[run] / 2) for run, share in shares.items()}
        best = max(worth, key=lambda run: (round(worth[run], 6), len(run)), default="")
        if worth.get(best, 0) <= 0:
            break
        names.append(Counter(found[best] for found in left if best in found).most_common(1)[0][0])
        left = [found for found in left if best not in found]
    return " · ".join(names)
