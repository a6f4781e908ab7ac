"""x · Wᵀ for int8 weights, by kernel.wat. It runs in Pyodide alone, which loads it as a shared library."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np

from encdec.engines.browser.operations import Matrix, plain_product

AT_ONCE = 16  # inputs


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_suffix(".wasm")))


def product(x: np.ndarray, weight: Matrix) -> np.ndarray:
    """Each row of x is rounded to 16 bits, so that eight products take one instruction."""
    (outputs, inputs), rows = weight.shape, len(x)
    if weight.scale is None or outputs < 4 or not rows:
        return plain_product(x, weight)
    # The kernel reads past the end of a row of W, and there it must meet zeros in x.
    whole = np.zeros((rows, -(-inputs // AT_ONCE) * AT_ONCE), np.int16)
    largest = min(2**15 - 1, 2**31 // (32 * whole.shape[1]) - 1)  # a quarter of a row is summed in 32 bits
    scales = np.maximum(np.abs(x).max(axis=1, keepdims=True), 1e-30).astype(np.float32) / largest
    whole[:, :inputs] = np.rint(x / scales)
    y = np.empty((rows, outputs), np.float32)
    _library().product(
        *(whole.ctypes.data, scales.ctypes.data, rows, whole.strides[0]),
        *(weight.values.ctypes.data, weight.scale.ctypes.data, outputs, inputs),
        y.ctypes.data,
    )
    return y
