"""From many dimensions to two. umap is imported only when a fit starts, since that can take a minute."""

import os
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from encdec.base.config import check_integer, check_number
from encdec.base.results import Array
from encdec.store.phrase_map import EMPHASIS, along, unit_length

FEWEST_FOR_UMAP = 10
MOST_FOR_EXACT_NEIGHBOURS = 60_000  # beyond this, UMAP's approximate search is worth its compile time
STAGES = ("Finding neighbours", "Loading UMAP", "Laying out the points")
LANCZOS_STEPS = 48
GRID = 40
LEADING = 40
EVENNESS = 0.75  # 0 would leave a layout as it is, and 1 give every strip of it equally many points


@dataclass(frozen=True)
class UmapSettings:
    neighbours: int = 15
    min_distance: float = 0.25
    seed: int = 0
    # For thousands of unrelated phrases, whose plain fit is one blur: stress what they differ in most, and push harder.
    crowded: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "neighbours", check_integer("The number of neighbours", self.neighbours, 2, 200)
        )
        object.__setattr__(self, "seed", check_integer("The seed", self.seed, 0, 2**32 - 1))
        check_number("The minimum distance", self.min_distance, 0, 1)


class Fitting(ABC):
    """A fit that runs beside its caller. Read `status`, `stage` and, when done, `points`."""

    remark = ""  # for whoever waits

    def __init__(self, settings: UmapSettings) -> None:
        self.settings, self.method, self.started = settings, "", time.monotonic()
        self.status: Literal["running", "done", "cancelled", "failed"] = "running"
        self.stage = "Starting"  # then each of STAGES, or why it failed
        self.points: Array = np.zeros((0, 2), dtype=np.float32)

    @abstractmethod
    def cancel(self) -> None:
        """One that has ended stays as it is."""


@dataclass(frozen=True)
class Pca:
    """The two directions of most variance among vectors scaled to unit length."""

    mean: Array
    axes: Array  # (2, H)
    explained: float  # their share of the variance

    @classmethod
    def fit(cls, vectors: ArrayLike) -> "Pca":
        directions = unit_length(vectors)
        mean = directions.mean(axis=0)
        centred = directions - mean
        variances, basis = _strongest_directions(centred)
        axes = np.zeros((2, len(mean)), dtype=np.float32)
        for i, axis in enumerate(basis.T[::-1][:2]):
            if variances[-1 - i] > 1e-6 * max(variances[-1], 1e-3):  # otherwise it is rounding noise
                axes[i] = axis * np.sign(axis[np.abs(axis).argmax()])
        return cls(mean, axes, float(variances[-2:].sum() / max(np.square(centred).sum(dtype=float), 1e-12)))

    def __call__(self, vectors: ArrayLike) -> Array:
        return (unit_length(vectors) - self.mean) @ self.axes.T


def _strongest_directions(centred: Array) -> tuple[np.ndarray, np.ndarray]:
    """As `eigh` of centredᵀ centred, but exact only at the top. By Lanczos, since a browser has no BLAS."""
    size = centred.shape[1]
    noise = np.random.default_rng(0).standard_normal((min(size, LANCZOS_STEPS), size))
    basis, images = np.zeros_like(noise), np.zeros_like(noise)
    for i, jitter in enumerate(noise):
        new = images[i - 1] + 1e-9 * jitter  # with which it goes on when the data have few directions
        for _ in range(2):
            new -= basis @ new @ basis
        basis[i] = new / np.linalg.norm(new)
        images[i] = np.einsum("nk,n->k", centred, np.einsum("nk,k->n", centred, basis[i].astype(np.float32)))
    variances, within = np.linalg.eigh(images @ basis.T)
    return variances, basis.T @ within


def leading(vectors: ArrayLike, count: int) -> Array:
    """Coordinates along the first `count` principal components of vectors scaled to unit length."""
    directions = unit_length(vectors)
    centred = directions - directions.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -count:]


def leading_axes(vectors: ArrayLike) -> Array:
    """The mean direction, and then the first `LEADING` principal axes."""
    directions = unit_length(vectors)
    centred = directions - (mean := directions.mean(axis=0))
    return np.vstack([mean, np.linalg.eigh(centred.T @ centred)[1].T[-LEADING:]])


def stressed(vectors: ArrayLike, axes: Array) -> Array:
    """Each direction, with its leading components once more beside it."""
    return np.hstack([unit_length(vectors), EMPHASIS * along(unit_length(vectors), axes)])


def exact_neighbours(vectors: ArrayLike, k: int) -> tuple[NDArray[np.intp], Array]:
    """For each vector, the `k` nearest by cosine, itself first, and their distances."""
    directions = unit_length(vectors)
    indices, distances = [], []
    for start in range(0, len(directions), 512):
        distance = np.maximum(1 - directions[start : start + 512] @ directions.T, 0)
        rows = np.arange(len(distance))
        distance[rows, start + rows] = -1
        near = np.argpartition(distance, k - 1, axis=1)[:, :k]
        near = np.take_along_axis(near, np.take_along_axis(distance, near, 1).argsort(axis=1), 1)
        indices.append(near)
        distances.append(np.maximum(np.take_along_axis(distance, near, 1), 0))
    return np.concatenate(indices), np.concatenate(distances)


def spread(points: Array) -> Array:
    """Turn a layout to lie level, then narrow its empty strips and widen its crowded ones, keeping their order.

    UMAP flings a few islands far out, which leaves the rest a fifth of the frame. Those gaps mean nothing.
    """
    centred = points - points.mean(axis=0)
    axes = []
    for values in (centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]).T:
        counts, edges = np.histogram(values, GRID)
        widths = np.cumsum([0, *(counts + 1) ** EVENNESS])
        axes.append(np.interp(values, edges, widths / widths[-1] * np.ptp(values)))
    return np.stack(axes, axis=1).astype(np.float32)


def compiled_cache() -> Path:
    """Where UMAP's compiled code is kept: with the Hugging Face cache, which hosts keep between runs."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(HF_ASSETS_CACHE, "encdec", "numba"))))


def distinct_rows(vectors: ArrayLike) -> tuple[Array, NDArray[np.intp]]:
    """Each different vector once, and every row's place among them. UMAP would spread identical ones apart."""
    rounded, seen = np.asarray(vectors, dtype=np.float16), dict[bytes, int]()
    place = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rounded])
    return rounded[np.unique(place, return_index=True)[1]].astype(np.float32), place


def project(
    vectors: ArrayLike,
    settings: UmapSettings | None = None,
    report: Callable[[str], None] = lambda stage: None,
) -> tuple[Array, str]:
    """Points for the vectors, and the method: "UMAP", or "PCA" for fewer than ten distinct ones."""
    settings, (distinct, place) = settings or UmapSettings(), distinct_rows(vectors)
    if len(distinct) < FEWEST_FOR_UMAP:
        return Pca.fit(distinct)(distinct)[place], "PCA"

    report(STAGES[0])
    k = min(settings.neighbours, len(distinct) - 1)
    known = exact_neighbours(distinct, k) if len(distinct) <= MOST_FOR_EXACT_NEIGHBOURS else (None, None)
    report(STAGES[1])
    compiled_cache()  # numba reads the variable as it is imported
    with warnings.catch_warnings(action="ignore"):
        import umap

        report(STAGES[2])
        reducer = umap.UMAP(
            n_neighbors=k,
            min_dist=settings.min_distance,
            metric="cosine",
            random_state=settings.seed,
            precomputed_knn=(*known, None),
            force_approximation_algorithm=True,  # or a small set would have its neighbours found again
            **(
                {"repulsion_strength": 4, "negative_sample_rate": 10, "n_epochs": 400}
                if settings.crowded
                else {}
            ),
        )
        return spread(reducer.fit_transform(distinct))[place], "UMAP"
