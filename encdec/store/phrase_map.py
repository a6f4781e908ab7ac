"""A fixed two-dimensional map of context vectors, stored as plain arrays and tied to one set of weights."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from encdec.base.config import check_integer, check_number
from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.store import arrayfile, origins

FILE = "phrase_map.safetensors"

PLACING_NEIGHBOURS = 10
SAME_ISLAND = 0.03  # of the map's diagonal
SAME_PHRASE = 1e-4  # cosine distance; int8 storage moves a vector by about 2e-5
AGREEING = 0.6  # the share of a firm placement's neighbours that lie in its part of the map, …
SAME_PART = 0.08  # … which is within this share of the diagonal
FAR = 0.05  # the share of the map's own phrases whose nearest is as far as a loose one's
BLENDED = 6  # phrases, in the vector of a spot on the map

EMPHASIS = 1.2  # the length of a phrase's leading components beside its whole direction, if a map has them

_TEXTS = ("phrases", "categories", "translations", "words", "method")
_ARRAYS = ("vectors", "points", "confidence", "word_points")


class Neighbour(NamedTuple):
    phrase: str
    similarity: float
    index: int  # type: ignore[assignment]  # hides tuple.index


class Placement(NamedTuple):
    point: Array
    neighbours: list[Neighbour]
    far: bool  # even its nearest phrase is unlike it
    scattered: bool  # its neighbours lie in different parts of the map

    @property
    def loose(self) -> bool:
        return self.far or self.scattered


class Blend(NamedTuple):
    vector: Array
    rows: list[int]  # the phrases in it, the largest share first
    shares: list[float]  # which add up to 1


def unit_length(vectors: ArrayLike) -> Array:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True, eq=False)
class PhraseMap:
    phrases: list[str]
    categories: list[str]
    translations: list[str]  # the model's best candidate for each phrase
    confidence: Array  # (N,) geometric mean of that candidate's token probabilities
    vectors: NDArray[np.float16]  # (N, H) c
    points: Array  # (N, 2)
    words: list[str]  # whole words of the source vocabulary …
    word_points: Array  # … and a map of their embeddings
    method: str  # "UMAP", or "PCA" for a handful of phrases
    fingerprint: str  # of the weights that made it
    columns: dict[str, list[str]] = field(
        default_factory=dict
    )  # all those of the file that the phrases came from

    leading: Array | None = (
        None  # (1 + K, H) the mean direction and the principal axes that its layout stressed
    )
    origin: str = origins.UNKNOWN  # of its phrases

    def __len__(self) -> int:
        return len(self.phrases)

    def __repr__(self) -> str:
        return f"<PhraseMap: {len(self):,} phrases and {len(self.words):,} words, by {self.method}>"

    @cached_property
    def _directions(self) -> Array:
        return unit_length(self.vectors)

    def similarities(self, directions: Array) -> Array:
        """The cosine of each row of unit length with each phrase."""
        return directions @ self._directions.T

    @cached_property
    def _leads(self) -> Array:
        assert self.leading is not None
        return unit_length(self.similarities(self.leading[1:]).T - self.leading[1:] @ self.leading[0])

    def _as_laid_out(self, directions: Array, cosines: Array | None = None) -> Array:
        """The similarity by which the layout was fitted, and so by which a new phrase is placed."""
        cosines = self.similarities(directions) if cosines is None else cosines
        if self.leading is None:
            return cosines
        leads = np.einsum("mk,nk->mn", along(directions, self.leading), self._leads)
        return (cosines + EMPHASIS**2 * leads) / (1 + EMPHASIS**2)

    @cached_property
    def _far(self) -> float:
        sample = unit_length(self.vectors[np.linspace(0, len(self) - 1, min(len(self), 100)).astype(int)])
        others = np.where((found := self.similarities(sample)) < 1 - SAME_PHRASE, found, -1)
        return float(np.quantile(others.max(axis=1), FAR))

    def nearest(self, vector: ArrayLike, k: int = 10) -> list[Neighbour]:
        """The `k` most similar phrases by cosine in the full space of c, best first."""
        k = check_integer("k", k, 1, 10**9)
        return self._neighbours(self.similarities(self._checked(vector, 1)[None])[0], k)

    def locate(self, vector: ArrayLike) -> Array:
        """Where a vector belongs on the map, (2,). It is placed by its neighbours; nothing is refitted."""
        return self.locate_all(self._checked(vector, 1)[None])[0]

    def locate_all(self, vectors: ArrayLike) -> Array:
        """`locate` for each row, (N, 2)."""
        return place_among(self.points, self._checked(vectors, 2), self._as_laid_out)

    def placement(self, vector: ArrayLike) -> Placement:
        """`locate` and `nearest`, with whether the place can be trusted."""
        cosines = self.similarities(direction := self._checked(vector, 1)[None])
        similarity, diagonal = self._as_laid_out(direction, cosines)[0], _diagonal(self.points)
        point, near = (
            _place(self.points, similarity, diagonal),
            self._neighbours(cosines[0], PLACING_NEIGHBOURS),
        )
        if near[0].similarity > 1 - SAME_PHRASE:
            return Placement(point, near, False, False)
        apart = (
            np.linalg.norm(self.points[_largest(similarity, PLACING_NEIGHBOURS)] - point, axis=1) / diagonal
        )
        return Placement(
            point, near, near[0].similarity < self._far, bool((apart <= SAME_PART).mean() < AGREEING)
        )

    def vector_at(self, x: float, y: float) -> Array:
        """A vector for any spot, (H,), to decode. The map has no inverse, so it is a blend of the phrases around."""
        return self.blend_at(x, y).vector

    def blend_at(self, x: float, y: float) -> Blend:
        """`vector_at`, with the phrases that it is made of."""
        return blend_among(self.points, self.vectors, x, y)

    def _neighbours(self, similarity: Array, k: int) -> list[Neighbour]:
        return [
            Neighbour(self.phrases[i], min(float(similarity[i]), 1.0), int(i))
            for i in _largest(similarity, k)
        ]

    def _checked(self, vectors: ArrayLike, axes: int) -> Array:
        array, size = np.asarray(vectors), self.vectors.shape[1]
        if array.dtype.kind not in "fiu" or array.ndim != axes or array.shape[-1] != size:
            raise InputError(
                f"Expected {size} numbers for each vector, as `embed` gives; got shape {array.shape}."
            )
        if not np.isfinite(array).all():
            raise InputError("The vector holds NaN or infinity. Pass finite numbers.")
        return unit_length(array)

    def save(self, folder: Path | str, compact: bool = False) -> None:
        """`compact` stores the vectors as int8 with a scale per row, in half the room."""
        fields = {name: getattr(self, name) for name in (*_ARRAYS, *_TEXTS, "fingerprint")}
        newer: dict[str, Any] = {"columns": self.columns} if self.columns else {}
        newer |= {} if self.leading is None else {"leading": self.leading}
        if compact:
            newer["vectors"], newer["scales"] = rounded(self.vectors)
        version = 2 if newer else 1
        if self.origin != origins.UNKNOWN:
            newer["origin"], version = self.origin, 3
        arrayfile.save(Path(folder) / FILE, fields | newer, version)

    @classmethod
    def load(
        cls, folder: Path | str, fingerprint: str | None = None, model: Path | str = "MODEL"
    ) -> "PhraseMap":
        """Open the map in `folder`. Given a translator's `fingerprint`, refuse a map made for other weights."""

        def build(vectors: np.ndarray, scales: Array | None = None, **fields: Any) -> "PhraseMap":
            whole = (
                vectors
                if scales is None
                else np.multiply(vectors, scales, out=np.empty(vectors.shape, np.float16))
            )
            return cls(vectors=whole, **fields)

        return arrayfile.load(build, Path(folder) / FILE, "phrase map", fingerprint, model)


def along(directions: Array, leading: Array) -> Array:
    """Their leading components, at unit length."""
    return unit_length(np.einsum("mh,kh->mk", directions - leading[0], leading[1:]))


def rounded(vectors: np.ndarray) -> tuple[NDArray[np.int8], Array]:
    """As int8, and the scale of each row, (N, 1)."""
    values, scales = np.empty(vectors.shape, np.int8), np.empty((len(vectors), 1), np.float32)
    for rows in (slice(i, i + 1024) for i in range(0, len(vectors), 1024)):
        block = vectors[rows].astype(np.float32)
        scales[rows] = np.maximum(np.abs(block).max(axis=1, keepdims=True), 1e-12) / 127
        values[rows] = np.rint(block / scales[rows])
    return values, scales


def place_among(points: Array, directions: Array, similarities: Callable[[Array], Array]) -> Array:
    """For each direction, a place among the points whose vectors are most like it."""
    blocks, diagonal = (directions[i : i + 256] for i in range(0, len(directions), 256)), _diagonal(points)
    placed = [_place(points, row, diagonal) for block in blocks for row in similarities(block)]
    return np.array(placed, dtype=np.float32).reshape(-1, 2)


def blend_among(points: Array, vectors: np.ndarray, x: float, y: float) -> Blend:
    """The mean of the nearest points' vectors, weighted by nearness. On a point, it is that point's own."""
    spot = [check_number(name, value, -1e6, 1e6) for name, value in (("x", x), ("y", y))]
    distances = np.linalg.norm(points.astype(np.float64) - spot, axis=1)
    rows = _largest(-distances, BLENDED + 1)
    # A weight falls to nothing at the next nearest point, so the blend does not jump as the spot moves.
    reach = distances[rows[BLENDED]] if len(rows) > BLENDED else np.inf
    rows = rows[:BLENDED]
    weights = np.square(1 / np.maximum(distances[rows], 1e-12) - 1 / max(reach, 1e-12))
    if not weights.any():  # all are equally far
        weights = np.ones(len(rows))
    shares, parts = weights / weights.sum(), vectors[rows].astype(np.float64)
    # A mean is shorter than its parts, and the decoder has met only vectors of their length.
    length = float(shares @ np.linalg.norm(parts, axis=1))
    return Blend(unit_length(shares @ parts) * np.float32(length), rows.tolist(), shares.tolist())


def _diagonal(points: Array) -> float:
    return max(float(np.hypot(np.ptp(points[:, 0]), np.ptp(points[:, 1]))), 1e-9)


def _place(points: Array, similarity: Array, diagonal: float) -> Array:
    near = _largest(similarity, PLACING_NEIGHBOURS)
    distance, points = 1 - similarity[near].astype(np.float64), points[near]
    if distance[0] < SAME_PHRASE:
        return points[0].copy()
    # A plain mean would strand a point between islands, so average only around the weighted medoid.
    weights = (distance[0] / distance) ** 4
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    island = apart[np.argmin(apart @ weights)] <= SAME_ISLAND * diagonal
    return np.average(points[island], axis=0, weights=weights[island]).astype(np.float32)


def _largest(values: Array, k: int) -> NDArray[np.intp]:
    chosen = np.argpartition(-values, k)[:k] if k < len(values) else np.arange(len(values))
    return chosen[np.lexsort((chosen, -values[chosen]))]
