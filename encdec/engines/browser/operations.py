"""The equations' operations, in NumPy. Weights stay as they are stored, so int8 ones take a quarter of the memory."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from encdec.model.operations import LinearMap
from encdec.store.model_files import expand


@dataclass(eq=False)
class Matrix:
    shape: tuple[int, int]
    values: np.ndarray = field(init=False)
    scale: np.ndarray | None = None  # (rows, 1), for int8 values

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> np.ndarray:
        return expand(self.values[rows], None if self.scale is None else self.scale[rows])


Product = Callable[[np.ndarray, Matrix], np.ndarray]  # x · Wᵀ, for x of (rows, inputs)


def plain_product(x: np.ndarray, weight: Matrix) -> np.ndarray:
    # A browser's NumPy has no BLAS, and there einsum is three times as fast as the @ operator.
    product = np.einsum("mk,nk->mn", x, weight.values.astype(np.float32, copy=False))
    return product if weight.scale is None else product * weight.scale.T


@dataclass(eq=False)
class Linear:
    weight: Matrix
    bias: np.ndarray | None
    product: Product

    def __call__(self, x: np.ndarray) -> np.ndarray:
        y = self.product(x.reshape(-1, x.shape[-1]), self.weight).reshape(*x.shape[:-1], -1)
        return y if self.bias is None else y + self.bias


@dataclass(eq=False)
class Embedding:
    weight: Matrix

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        return self.weight[tokens]


@dataclass(frozen=True)
class NumpyOperations:
    product: Product = plain_product

    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Linear:
        return Linear(
            Matrix((outputs, inputs)), np.zeros(outputs, np.float32) if bias else None, self.product
        )

    def embedding(self, tokens: int, size: int) -> Embedding:
        return Embedding(Matrix((tokens, size)))

    def dropout(self, share: float) -> LinearMap:
        return np.asarray  # nothing trains with these

    def reused(self, layer: Linear) -> LinearMap:
        return layer

    def tanh(self, x: np.ndarray) -> np.ndarray:
        return np.tanh(x)

    def sigmoid(self, x: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(np.minimum(-x, 80)))

    def softmax(self, x: np.ndarray) -> np.ndarray:
        return np.exp(self.log_softmax(x))

    def log_softmax(self, x: np.ndarray) -> np.ndarray:
        x = x - x.max(-1, keepdims=True)
        return x - np.log(np.exp(x).sum(-1, keepdims=True))

    def lerp(self, start: np.ndarray, end: np.ndarray, share: np.ndarray) -> np.ndarray:
        return share * end + (1 - share) * start

    def pair_max(self, x: np.ndarray) -> np.ndarray:
        return np.maximum(x[:, 0::2], x[:, 1::2])

    def best(self, x: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        # The k-th largest of some stretches' maxima is no better than the k-th best, so only a few need be sorted.
        starts = np.arange(0, x.shape[1], max(x.shape[1] // (10 * k), 1))
        floor = np.sort(np.maximum.reduceat(x, starts, axis=1))[:, -k, None]
        rows, columns = np.divmod(np.flatnonzero(x >= floor), x.shape[1])
        order = np.lexsort((-x[rows, columns], rows))
        columns = columns[order[rows.searchsorted(np.arange(len(x)))[:, None] + np.arange(k)]]
        return np.take_along_axis(x, columns, 1), columns

    def split(self, x: np.ndarray, size: int) -> Sequence[np.ndarray]:
        return [x[:, start : start + size] for start in range(0, x.shape[1], size)]

    def concatenate(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(parts)

    def take(self, x: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return x[rows]

    def fill(self, x: np.ndarray, mask: np.ndarray, value: float) -> np.ndarray:
        return np.where(mask, np.float32(value), x)

    def where(self, mask: np.ndarray, chosen: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.where(mask, chosen, other)

    def from_numpy(self, x: np.ndarray, layer: object) -> np.ndarray:
        return x

    def to_numpy(self, x: np.ndarray) -> np.ndarray:
        return x

    def without_gradients(self) -> AbstractContextManager[Any]:
        return nullcontext()
