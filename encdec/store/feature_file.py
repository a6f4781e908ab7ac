"""The features of c, as a sparse autoencoder found them, and the file that ties them to one set of weights.

The file holds numbers and names. It quotes no sentence.
Axes: N vectors, F features, K features of one vector, H hidden.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from encdec.base.errors import InputError, pasteable
from encdec.base.results import Array
from encdec.store import arrayfile

FILE = "features.safetensors"
SPARE = 1.5  # times as many features as a vector may have are weighed for it
RIDGE = 0.01  # keeps two features of nearly one direction from cancelling each other
_BLOCK = 64  # vectors


class Rounded(NamedTuple):
    """A matrix as int8, with a scale for each row."""

    values: NDArray[np.int8]  # (F, H)
    scales: Array  # (F, 1)

    def rows(self, chosen: Any = slice(None)) -> Array:
        """As float32."""
        return self.values[chosen] * self.scales[chosen]


class Code(NamedTuple):
    """The features of some vectors. Each array is (N, K), strongest first, and a feature of no strength is not used."""

    features: NDArray[np.intp]
    strengths: Array  # c ≈ centre + Σ strength × direction


class Scores(NamedTuple):
    """How a fit does on phrases that it never saw."""

    explained: float  # the share of the variance of c
    words_with_part: float  # the share of content words that have a part of their name
    names_holding: float  # the share of the parts shown whose name is true of their phrase
    named: int  # features
    names: int  # distinct ones


@dataclass(frozen=True, eq=False, repr=False)
class Dictionary:
    """The arithmetic of the features: from c to a few of them, and back."""

    centre: Array  # (H,) the c that has no feature
    readers: Rounded  # a feature's response is reader · (c − centre) + bias
    biases: Array  # (F,)
    directions: Rounded  # each of unit length
    most: int  # features in one vector

    @cached_property
    def _expanded(self) -> dict[str, Array]:
        return {}

    def product(self, x: Array, matrix: str) -> Array:
        """Each row of x times each of the "readers" or the "directions", (N, F). An engine may do it its own way."""
        if matrix not in self._expanded:
            self._expanded[matrix] = getattr(self, matrix).rows()
        return x @ self._expanded[matrix].T

    def inner_products(self, directions: Array) -> Array:
        """Of every two rows in each of a stack of matrices. An engine may do it its own way."""
        return directions @ directions.transpose(0, 2, 1)

    def encode(self, vectors: ArrayLike) -> Code:
        """The features of each row. The readers propose, and least squares chooses and sets the strengths."""
        x = np.asarray(vectors, dtype=np.float32)
        if x.ndim != 2 or x.shape[1] != len(self.centre) or not len(x) or not np.isfinite(x).all():
            raise InputError(f"Expected rows of {len(self.centre)} finite numbers, as `embed` gives.")
        blocks = [self._encode(x[i : i + _BLOCK] - self.centre) for i in range(0, len(x), _BLOCK)]
        return Code(*map(np.concatenate, zip(*blocks, strict=True)))

    def _encode(self, x: Array) -> Code:
        responses = self.product(x, "readers") + self.biases
        count = min(round(SPARE * self.most), len(self.biases))
        proposed = np.argpartition(-responses, count - 1, axis=1)[:, :count]
        directions = self.directions.rows(proposed)
        inner, along = self.inner_products(directions), np.einsum("nkh,nh->nk", directions, x)
        inner += RIDGE * np.eye(count, dtype=np.float32)
        rows = np.arange(len(x))[:, None]
        kept = np.argsort(-_solve(inner, along), axis=1)[:, : self.most]
        strengths = _solve(inner[rows[:, :, None], kept[:, :, None], kept[:, None]], along[rows, kept])
        order = np.argsort(-strengths, axis=1)
        return Code(proposed[rows, kept[rows, order]], strengths[rows, order].clip(min=0))

    def decode(self, code: Code) -> Array:
        """The vectors that these features add up to, (N, H)."""
        pairs = zip(code.features, code.strengths, strict=True)
        return self.centre + np.array([np.einsum("k,kh->h", a, self.directions.rows(i)) for i, a in pairs])


@dataclass(frozen=True, eq=False, repr=False)
class FeatureSet(Dictionary):
    """A dictionary with its names and scores."""

    frequencies: Array  # (F,) the share of phrases in which each fires strongly
    usual: Array  # (F,) its strength there
    names: list[str]  # "" where no name passed the check
    details: list[str]  # where it mostly fires, such as "as the last word", or ""
    thresholds: Array  # (F,) a name is shown once the strengths of its features add up to this
    checks: NDArray[
        np.int32
    ]  # (F, 2) on other phrases than chose it: how often it was true, and how often shown
    phrases: int  # that it was fitted on
    fingerprint: str  # of the weights
    scores: Scores | None = None
    untrained_scores: Scores | None = None  # of the same fit on an untrained network's c
    untrained_names: tuple[str, ...] = ()  # those that this fit found too

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<FeatureSet: {len(self):,} features, {sum(map(bool, self.names)):,} of them named>"

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """Each name's features, the one that fires most often first."""
        found: dict[str, list[int]] = {}
        for index in np.argsort(-self.frequencies, kind="stable").tolist():
            if self.names[index]:
                found.setdefault(self.names[index], []).append(index)
        return found

    def arrays(self) -> dict[str, np.ndarray]:
        """As plain arrays, for `numpy.savez`."""
        plain = {name: np.asarray(getattr(self, name)) for name in _PLAIN}
        return plain | {"readers": self.readers.rows(), "directions": self.directions.rows()}

    def save(self, folder: Path | str) -> None:
        """Make these the features of the model in `folder`."""
        stored = {field.name: getattr(self, field.name) for field in fields(FeatureSet)}
        for name in ("readers", "directions"):
            stored[name], stored[f"{name}_scales"] = stored[name]
        arrayfile.save(Path(folder) / FILE, stored)

    @classmethod
    def load(cls, folder: Path | str, fingerprint: str | None = None) -> "FeatureSet":
        """Open the features in `folder`. Given a translator's `fingerprint`, refuse those of other weights."""
        path, command = Path(folder) / FILE, f"encdec features PHRASES --model {pasteable(folder)}"
        if not path.is_file():
            raise InputError(f"{folder} has no features. Fit them with: {command}")
        found = arrayfile.read(_build, path, f"Fit them again with: {command} --overwrite")
        if fingerprint not in (None, found.fingerprint):
            raise InputError(
                f"{path} was made for other weights. Delete it, or fit them again with: {command} --overwrite"
            )
        return found


def _solve(matrices: Array, vectors: Array) -> Array:
    return np.linalg.solve(matrices, vectors[..., None])[..., 0]


_PLAIN = ("centre", "biases", "most", "frequencies", "usual", "names", "details", "thresholds", "checks")


def _build(**stored: Any) -> FeatureSet:
    for name in ("readers", "directions"):
        stored[name] = Rounded(stored[name], stored.pop(f"{name}_scales"))
    for name in ("scores", "untrained_scores"):
        stored[name] = stored[name] and Scores(*stored[name])
    stored["untrained_names"] = tuple(stored["untrained_names"])
    found = FeatureSet(**stored)
    if {found.readers.values.shape, found.directions.values.shape} != {(len(found), len(found.centre))}:
        raise ValueError("its arrays differ in size")
    return found
