"""Features that are read with the int8 product, in a quarter of the memory and a fraction of the time."""

from dataclasses import dataclass, fields

import numpy as np

from encdec.base.results import Array
from encdec.engines.browser.operations import Matrix, Product
from encdec.store.feature_file import FeatureSet, Rounded
from encdec.store.phrase_map import rounded


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CompactFeatures(FeatureSet):
    multiply: Product

    @classmethod
    def of(cls, stored: FeatureSet, product: Product) -> "CompactFeatures":
        """The same features, which share the stored arrays."""
        return cls(**{one.name: getattr(stored, one.name) for one in fields(stored)}, multiply=product)

    def product(self, x: Array, matrix: str) -> Array:
        return self.multiply(x, _matrix(getattr(self, matrix)))

    def inner_products(self, directions: Array) -> Array:
        return np.array([self.multiply(rows, _matrix(Rounded(*rounded(rows)))) for rows in directions])


def _matrix(stored: Rounded) -> Matrix:
    matrix = Matrix(stored.values.shape, np.ascontiguousarray(stored.scales))
    matrix.values = stored.values
    return matrix
