"""The equations' operations with their derivatives, so that `autograd` can differentiate the cells over NumPy.

autograd has derivatives of its own for NumPy's functions. These take one step where those take several, and at small
sizes the number of steps is most of the cost.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd.extend import SparseObject, defvjp, defvjp_argnum, primitive, vspace

from encdec.engines.browser.operations import NumpyOperations
from encdec.model.operations import LinearMap, Values

_PLAIN = NumpyOperations()
Backward = Callable[[np.ndarray], Any]  # from the gradient of a result to that of one argument


def _times_transposed(x: np.ndarray, w: np.ndarray) -> np.ndarray:
    if sys.platform != "emscripten":
        return x @ w.T
    # A browser's NumPy has no BLAS, and there einsum over contiguous rows is the fastest form.
    return np.einsum("mk,nk->mn", np.ascontiguousarray(x), np.ascontiguousarray(w))


@primitive
def affine(x: np.ndarray, w: np.ndarray, b: np.ndarray | None) -> np.ndarray:
    """x · Wᵀ + b, for x of (rows, inputs)."""
    y = _times_transposed(x, w)
    return y if b is None else y + b


defvjp(
    affine,
    lambda y, x, w, b: lambda g: _times_transposed(g, w.T),
    lambda y, x, w, b: lambda g: _times_transposed(g.T, x.T),
    lambda y, x, w, b: lambda g: g.sum(axis=0),
)


@primitive
def part(x: np.ndarray, where: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """x[where], in another shape if one is given. `where` must name no place twice."""
    return x[where] if shape is None else x[where].reshape(shape)


def _into_whole(y: np.ndarray, x: np.ndarray, where: Any, shape: tuple[int, ...] | None = None) -> Backward:
    def backward(g: np.ndarray) -> SparseObject:
        def add_to(whole: np.ndarray) -> np.ndarray:
            whole[where] += g if shape is None else g.ravel()
            return whole

        return SparseObject(vspace(x), add_to)

    return backward


defvjp(part, _into_whole)


@primitive
def stack(*parts: np.ndarray) -> np.ndarray:
    """Arrays of one shape, (rows, columns), one below the other."""
    return np.concatenate(parts)


defvjp_argnum(stack, lambda i, y, parts, _: lambda g: g[i * len(parts[0]) : (i + 1) * len(parts[0])])


@primitive
def weighted_loss(logits: np.ndarray, wanted: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The sum over rows of −log p(wanted), each times its share."""
    return -(_PLAIN.log_softmax(logits)[np.arange(len(wanted)), wanted] * shares).sum()


def _loss_backward(loss: np.ndarray, logits: np.ndarray, wanted: np.ndarray, shares: np.ndarray) -> Backward:
    error = _PLAIN.softmax(logits)
    error[np.arange(len(wanted)), wanted] -= 1
    return lambda g: error * (g * shares)[:, None]


defvjp(weighted_loss, _loss_backward)

tanh = primitive(lambda x: np.tanh(x))
defvjp(tanh, lambda y, x: lambda g: g * (1 - y * y))

sigmoid = primitive(_PLAIN.sigmoid)
defvjp(sigmoid, lambda y, x: lambda g: g * y * (1 - y))

softmax = primitive(_PLAIN.softmax)
defvjp(softmax, lambda y, x: lambda g: y * (g - (g * y).sum(axis=-1, keepdims=True)))

lerp = primitive(lambda start, end, share: start + share * (end - start))
defvjp(
    lerp,
    lambda y, start, end, share: lambda g: g * (1 - share),
    lambda y, start, end, share: lambda g: g * share,
    lambda y, start, end, share: lambda g: g * (end - start),
)

fill = primitive(_PLAIN.fill)
defvjp(fill, lambda y, x, mask, value: lambda g: g * ~mask)


def _to_the_larger(y: np.ndarray, x: np.ndarray) -> Backward:
    def backward(g: np.ndarray) -> np.ndarray:
        whole = np.empty_like(x)
        whole[:, 0::2] = g * (x[:, 0::2] == y)
        whole[:, 1::2] = g - whole[:, 0::2]
        return whole

    return backward


pair_max = primitive(_PLAIN.pair_max)
defvjp(pair_max, _to_the_larger)


@dataclass(eq=False)
class Dense:
    """Whoever builds a network puts its `weight` and `bias` in place."""

    weight: Values = None
    bias: Values = None

    def __call__(self, x: Values) -> Values:
        if x.ndim == 2:
            return affine(x, self.weight, self.bias)
        rows = anp.reshape(x, (-1, x.shape[-1]))
        return anp.reshape(affine(rows, self.weight, self.bias), (*x.shape[:-1], -1))


@dataclass(eq=False)
class Lookup:
    weight: Values = None

    def __call__(self, tokens: np.ndarray) -> Values:
        return self.weight[tokens]


class DifferentiableOperations:
    """Those of `Operations` that the cells use. A search needs others, and no gradient."""

    tanh, sigmoid, softmax = staticmethod(tanh), staticmethod(sigmoid), staticmethod(softmax)
    lerp, fill, pair_max = staticmethod(lerp), staticmethod(fill), staticmethod(pair_max)

    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Dense:
        return Dense()

    def embedding(self, tokens: int, size: int) -> Lookup:
        return Lookup()

    def dropout(self, share: float) -> LinearMap:
        return lambda x: x

    def reused(self, layer: Dense) -> LinearMap:
        return layer

    def split(self, x: Values, size: int) -> Sequence[Values]:
        return [part(x, np.s_[:, start : start + size]) for start in range(0, x.shape[1], size)]
