"""The gradient of the encoder's last state by its inputs. The weights stay as they are stored, int8 or not."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from autograd import make_vjp
from autograd.extend import defvjp, primitive

from encdec.engines.browser.derivatives import DifferentiableOperations, part
from encdec.engines.browser.operations import Linear, Matrix
from encdec.model import cho
from encdec.model.operations import Values
from encdec.model.seam import before_step

DIRECTIONS_AT_ONCE = 12  # every step's values are kept for each, and a browser never gives memory back


def _transposed(weight: Matrix) -> Matrix:
    """Without its rows' scales, which then belong to the inputs."""
    flipped = Matrix(weight.shape[::-1])
    flipped.values = np.ascontiguousarray(weight.values.T)
    if weight.scale is not None:
        flipped.scale = np.ones((len(flipped), 1), np.float32)
    return flipped


@primitive
def _through(x: np.ndarray, layer: Linear, transposed: Matrix) -> np.ndarray:
    """The rows differ only on the way back, so one is computed for all."""
    return np.repeat(layer(x[:1]), len(x), axis=0)


def _back_through(g: np.ndarray, layer: Linear, transposed: Matrix) -> np.ndarray:
    before_step.get()()
    scale = layer.weight.scale
    return layer.product(g if scale is None else g * scale.T, transposed)


defvjp(_through, lambda y, x, layer, transposed: lambda g: _back_through(g, layer, transposed))


def input_gradient(encoder: cho.Encoder, source: Sequence[int], directions: np.ndarray) -> np.ndarray:
    """For each direction d, the gradient of d · h_S by each token's embedding: (S, directions, E)."""
    traced: Any = copy(encoder)
    traced.ops = DifferentiableOperations()
    for name in {"W", "U_zr", "U"} & vars(encoder).keys():
        layer = getattr(encoder, name)
        setattr(traced, name, partial(_through, layer=layer, transposed=_transposed(layer.weight)))

    def last_state(e: Values) -> Values:
        cell, h = traced.cell(), np.zeros((e.shape[1], encoder.size), np.float32)
        for t in range(len(source)):
            before_step.get()()
            h = cell(traced.W(part(e, t)), h).hidden
        return h

    embedded, found = encoder.embed(np.array(source)), []
    for start in range(0, len(directions), DIRECTIONS_AT_ONCE):
        some = directions[start : start + DIRECTIONS_AT_ONCE].astype(np.float32)
        backward, _ = make_vjp(last_state)(np.repeat(embedded[:, None], len(some), axis=1))
        found.append(backward(some))
    return np.concatenate(found, axis=1)
