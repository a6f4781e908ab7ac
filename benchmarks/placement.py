"""How many true neighbours the map keeps near, and how far a new phrase's place can be trusted."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import encdec
from encdec.base.results import Array
from encdec.mapping import collection
from encdec.mapping.projection import Pca, exact_neighbours, project
from encdec.store.phrase_map import PhraseMap, unit_length

from .inputs import sources
from .report import Rows


def kept(points: Array, true: np.ndarray, places: Array) -> float:
    """The share of the `true` neighbours that are among the 50 dots nearest to each place."""
    scale = np.ptp(points, axis=0) / [2, 1]  # as on a screen
    shown = KDTree(points / scale).query(places / scale, 50)[1]
    return float((true[..., None] == shown[:, None]).any(axis=-1).mean())


def _row(name: str, fixed: PhraseMap, held_out: Array, places: Array | None = None) -> list[str]:
    placed = [fixed.placement(vector) for vector in held_out]
    true = np.array([[n.index for n in one.neighbours] for one in placed])
    return [
        name,
        f"{len(fixed):,}",
        f"{kept(fixed.points, exact_neighbours(fixed.vectors, 11)[0][:, 1:], fixed.points):.0%}",
        f"{np.median([one.neighbours[0].similarity for one in placed]):.3f}",
        f"{kept(fixed.points, true, np.array([one.point for one in placed]) if places is None else places):.0%}",
        f"{np.mean([one.loose for one in placed]):.0%}" if places is None else "",
    ]


def measure(data: Path) -> Rows:
    translator = encdec.load()
    fixed, held_out = translator.phrase_map, translator.embed(sources(data, 1000))
    plain, pca = replace(fixed, points=project(fixed.vectors)[0], leading=None), Pca.fit(fixed.vectors)
    few = len(collection(["free", "families"]).phrases)
    vectors = unit_length(fixed.vectors[:few]).astype(np.float16)
    smaller = replace(plain, phrases=fixed.phrases[:few], vectors=vectors, points=project(vectors)[0])
    return [
        ["Map", "Phrases", "Neighbours kept", "New phrase: nearest cosine", "Its neighbours kept", "Loose"],
        _row("The bundled one", fixed, held_out),
        _row("By the default fit", plain, held_out),
        _row("That, without `topics.tsv`", smaller, held_out),
        _row("PCA", replace(plain, points=pca(fixed.vectors)), held_out, pca(held_out)),
    ]
