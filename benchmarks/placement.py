"""How faithful the map is, and how near its neighbours a new phrase is placed."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from sklearn.manifold import trustworthiness

import encdec
from encdec.base.results import Array
from encdec.mapping.projection import Pca, UmapSettings
from encdec.store.phrase_map import PhraseMap

from .inputs import sources
from .report import Rows


def _kept(fixed: PhraseMap, vectors: Array, points: Array) -> list[str]:
    true = np.array([[n.index for n in fixed.nearest(vector)] for vector in vectors])
    shown = KDTree(fixed.points).query(points, 50)[1]
    apart = np.linalg.norm(fixed.points[true] - points[:, None], axis=-1) / np.linalg.norm(
        np.ptp(fixed.points, axis=0)
    )
    return [f"{(true[..., None] == shown[:, None]).any(axis=-1).mean():.0%}", f"{np.median(apart):.1%}"]


def measure(data: Path) -> Rows:
    import umap

    translator, settings = encdec.load(), UmapSettings()
    fixed, held_out = translator.phrase_map, translator.embed(sources(data, 1000))
    vectors = fixed.vectors.astype(np.float32)
    pca = Pca.fit(vectors)
    # No reducer is stored, so `transform` needs a fit of its own. Both placements are then judged on that map.
    with warnings.catch_warnings(action="ignore"):
        reducer = umap.UMAP(
            n_neighbors=settings.neighbours, min_dist=settings.min_distance, metric="cosine", random_state=0
        ).fit(vectors)
    refitted = replace(fixed, points=reducer.embedding_)
    cases = [
        ("The bundled UMAP", "its neighbours", fixed, fixed.locate_all(held_out)),
        ("A second UMAP fit", "its neighbours", refitted, refitted.locate_all(held_out)),
        ("The same second fit", "UMAP's `transform`", refitted, reducer.transform(held_out)),
        ("PCA", "projection", replace(fixed, points=pca(vectors)), pca(held_out)),
    ]
    return [
        ["Map", "Trustworthiness", "New phrase placed by", "Neighbours kept", "Distance to them"],
        *(
            [
                name,
                f"{trustworthiness(vectors, m.points, n_neighbors=10, metric='cosine'):.3f}",
                by,
                *_kept(m, held_out, points),
            ]
            for name, by, m, points in cases
        ),
    ]
