"""A phrase map that finds neighbours with the int8 product, in a quarter of the memory and a fraction of the time."""

from dataclasses import dataclass, fields

import numpy as np

from encdec.base.results import Array
from encdec.engines.browser.operations import Matrix, Product
from encdec.store.phrase_map import PhraseMap, rounded


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CompactMap(PhraseMap):
    matrix: Matrix
    product: Product

    @classmethod
    def of(cls, stored: PhraseMap, product: Product) -> "CompactMap":
        matrix = Matrix((len(stored), stored.vectors.shape[1]))
        matrix.values = rounded(stored.vectors)[0]
        squares = np.einsum("nk,nk->n", matrix.values, matrix.values, dtype=np.float32)
        matrix.scale = 1 / np.sqrt(np.maximum(squares, 1))[:, None]
        return cls(
            **{one.name: getattr(stored, one.name) for one in fields(stored)}, matrix=matrix, product=product
        )

    def similarities(self, directions: Array) -> Array:
        return self.product(directions, self.matrix)
