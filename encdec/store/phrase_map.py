"""A fixed two-dimensional map of context vectors, stored as plain arrays and tied to one set of weights."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from encdec.base.config import check_integer
from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.store import arrayfile

FILE = "phrase_map.safetensors"

PLACING_NEIGHBOURS = 10
SAME_ISLAND = 0.03  # of the map's diagonal
SAME_PHRASE = 1e-5  # cosine distance; float16 storage moves a vector by about 1e-7

_TEXTS = ("phrases", "categories", "translations", "words", "method")
_ARRAYS = ("vectors", "points", "confidence", "word_points")


class Neighbour(NamedTuple):
    phrase: str
    similarity: float
    index: int  # type: ignore[assignment]  # hides tuple.index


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

    def __len__(self) -> int:
        return len(self.phrases)

    def __repr__(self) -> str:
        return f"<PhraseMap: {len(self):,} phrases and {len(self.words):,} words, by {self.method}>"

    @cached_property
    def _directions(self) -> Array:
        return unit_length(self.vectors)

    @cached_property
    def _diagonal(self) -> float:
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    def nearest(self, vector: ArrayLike, k: int = 10) -> list[Neighbour]:
        """The `k` most similar phrases by cosine in the full space of c, best first."""
        k = check_integer("k", k, 1, 10**9)
        similarity = self._directions @ self._checked(vector, 1)
        return [
            Neighbour(self.phrases[i], min(float(similarity[i]), 1.0), int(i))
            for i in _largest(similarity, k)
        ]

    def locate(self, vector: ArrayLike) -> Array:
        """Where a vector belongs on the map, (2,). It is placed by its neighbours; nothing is refitted."""
        return self._place(self._directions @ self._checked(vector, 1))

    def locate_all(self, vectors: ArrayLike) -> Array:
        """`locate` for each row, (N, 2)."""
        directions = self._checked(vectors, 2)
        blocks = (directions[i : i + 256] @ self._directions.T for i in range(0, len(directions), 256))
        return np.array([self._place(row) for block in blocks for row in block], dtype=np.float32).reshape(
            -1, 2
        )

    def _place(self, similarity: Array) -> Array:
        near = _largest(similarity, PLACING_NEIGHBOURS)
        distance, points = 1 - similarity[near].astype(np.float64), self.points[near]
        if distance[0] < SAME_PHRASE:
            return points[0].copy()
        # A plain mean would strand a point between islands, so average only around the weighted medoid.
        weights = (distance[0] / distance) ** 4
        apart = np.linalg.norm(points[:, None] - points, axis=-1)
        island = apart[np.argmin(apart @ weights)] <= SAME_ISLAND * self._diagonal
        return np.average(points[island], axis=0, weights=weights[island]).astype(np.float32)

    def _checked(self, vectors: ArrayLike, axes: int) -> Array:
        array, size = np.asarray(vectors), self.vectors.shape[1]
        if array.dtype.kind not in "fiu" or array.ndim != axes or array.shape[-1] != size:
            raise InputError(
                f"Expected {size} numbers for each vector, as `embed` gives; got shape {array.shape}."
            )
        if not np.isfinite(array).all():
            raise InputError("The vector holds NaN or infinity. Pass finite numbers.")
        return unit_length(array)

    def save(self, folder: Path | str) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        texts = {name: getattr(self, name) for name in _TEXTS}
        arrayfile.save(Path(folder) / FILE, arrays | texts | {"fingerprint": self.fingerprint})

    @classmethod
    def load(
        cls, folder: Path | str, fingerprint: str | None = None, model: Path | str = "MODEL"
    ) -> "PhraseMap":
        """Open the map in `folder`. Given a translator's `fingerprint`, refuse a map made for other weights."""
        return arrayfile.load(cls, Path(folder) / FILE, "phrase map", fingerprint, model)


def _largest(values: Array, k: int) -> NDArray[np.intp]:
    chosen = np.argpartition(-values, k)[:k] if k < len(values) else np.arange(len(values))
    return chosen[np.lexsort((chosen, -values[chosen]))]
