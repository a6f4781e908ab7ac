"""How many numbers a phrase needs: c along only the directions in which phrases differ most."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.config import check_integer
from encdec.base.errors import InputError
from encdec.base.results import Array, Translation
from encdec.translator import Translator, intake


@dataclass(frozen=True)
class Components:
    """The principal components of some phrases' vectors."""

    mean: Array  # (H,)
    axes: np.ndarray  # (H, H) as float16, a direction to a row, that of most variance first
    explained: Array  # (H + 1,) the share of the variance that the first k hold

    @classmethod
    def fit(cls, vectors: ArrayLike) -> "Components":
        rows = np.array(vectors, dtype=np.float32)
        if rows.ndim != 2 or not np.isfinite(rows).all() or not (rows != rows[:1]).any():
            raise InputError("Principal components need the vectors of two or more different phrases.")
        rows -= (mean := rows.mean(axis=0))
        variances, basis = np.linalg.eigh(rows.T @ rows)
        held = np.cumsum([0, *variances[::-1].clip(0)])
        return cls(mean, basis.T[::-1].astype(np.float16), (held / held[-1]).astype(np.float32))

    def keep(self, c: ArrayLike, k: int) -> Array:
        """c with its first k components, and the average phrase's in place of the rest."""
        c, k = intake.check_vector(c, len(self.mean)), check_integer("k", k, 0, len(self.mean))
        if k == len(c):
            return c
        axes = self.axes[:k].astype(np.float32)
        return self.mean + np.einsum("k,kh->h", np.einsum("kh,h->k", axes, c - self.mean), axes)


def squeeze(
    translator: Translator,
    source: str,
    components: Components,
    counts: Iterable[int],
    beam_size: int = 5,
    length_penalty: float | None = None,
    *,
    n_best: int | None = None,
) -> list[Translation]:
    """The translation from the first k components of c, for each k in `counts`."""
    (c,) = translator.embed([source])
    vectors = [components.keep(c, k) for k in intake.as_list(counts, "count")]
    sources = [source] * len(vectors)
    return translator.decode_batch(vectors, beam_size, length_penalty, sources=sources, n_best=n_best)
