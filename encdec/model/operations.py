"""What the equations ask of an engine, besides arithmetic operators, indexing and `sum`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import numpy as np

Values = Any  # an engine's own array: a torch tensor or a NumPy array
Layer = Any  # Values → Values, with a `weight`
LinearMap = Callable[[Values], Values]


class Operations(Protocol):
    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Layer: ...
    def embedding(self, tokens: int, size: int) -> Layer: ...
    def dropout(self, share: float) -> LinearMap: ...
    def reused(self, layer: Layer) -> LinearMap:
        """A bias-free layer, ready to be applied at every step of one batch."""

    def tanh(self, x: Values) -> Values: ...
    def sigmoid(self, x: Values) -> Values: ...
    def softmax(self, x: Values) -> Values: ...
    def log_softmax(self, x: Values) -> Values:
        """It may overwrite `x`."""

    def lerp(self, start: Values, end: Values, share: Values) -> Values: ...
    def pair_max(self, x: Values) -> Values:
        """The larger of each two adjacent columns."""

    def best(self, x: Values, k: int) -> tuple[Values, Values]:
        """Each row's k largest, in order, and their columns."""

    def split(self, x: Values, size: int) -> Sequence[Values]:
        """Into blocks of so many columns. The last may have fewer."""

    def concatenate(self, parts: Sequence[Values]) -> Values: ...
    def take(self, x: Values, rows: Values) -> Values: ...
    def fill(self, x: Values, mask: Values, value: float) -> Values: ...
    def where(self, mask: Values, chosen: Values, other: Values) -> Values: ...
    def from_numpy(self, x: np.ndarray, layer: Layer) -> Values:
        """Where the layer computes, and with floats as precise as its own."""

    def to_numpy(self, x: Values) -> np.ndarray: ...
    def without_gradients(self) -> AbstractContextManager[Any]: ...
