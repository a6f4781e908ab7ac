"""The Playground's reference: the same cells under autograd, in an untuned loop that draws nothing.

It sorts five digits with 32 units, in batches of one length. benchmarks/playground.py runs it in Pyodide too.
"""

import time
from collections.abc import Callable
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from autograd.extend import defvjp, primitive

from encdec.base.config import ModelConfig
from encdec.model import cho

END, K, H, LONGEST, BATCH, RATE = 11, 12, 32, 5, 32, 0.015


def _times(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("mk,nk->mn", np.ascontiguousarray(a), np.ascontiguousarray(b))


def _spread(g: np.ndarray, x: np.ndarray, where: slice) -> np.ndarray:
    whole = np.zeros_like(x)
    whole[:, where] = g
    return whole


product = primitive(_times)
defvjp(product, lambda y, x, w: lambda g: _times(g, w.T), lambda y, x, w: lambda g: _times(g.T, x.T))
sigmoid = primitive(lambda x: 1 / (1 + np.exp(-x)))
defvjp(sigmoid, lambda y, x: lambda g: g * y * (1 - y))
tanh = primitive(lambda x: np.tanh(x))
defvjp(tanh, lambda y, x: lambda g: g * (1 - y * y))
lerp = primitive(lambda a, b, z: a + z * (b - a))
defvjp(
    lerp,
    lambda y, a, b, z: lambda g: g * (1 - z),
    lambda y, a, b, z: lambda g: g * z,
    lambda y, a, b, z: lambda g: g * (b - a),
)
columns = primitive(lambda x, where: x[:, where])
defvjp(columns, lambda y, x, where: lambda g: _spread(g, x, where))


class Operations:
    tanh, sigmoid, lerp = staticmethod(tanh), staticmethod(sigmoid), staticmethod(lerp)

    def __init__(self) -> None:
        self.random, self.weights = np.random.default_rng(0), list[Any]()

    def _new(self, *shape: int, spread: float) -> int:
        self.weights.append((spread * self.random.standard_normal(shape)).astype(np.float32))
        return len(self.weights) - 1

    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Callable[[Any], Any]:
        w = self._new(outputs, inputs, spread=inputs**-0.5)
        if not bias:
            return lambda x: product(x, self.weights[w])
        b = self._new(outputs, spread=0)
        return lambda x: product(x, self.weights[w]) + self.weights[b]

    def embedding(self, tokens: int, size: int) -> Callable[[Any], Any]:
        w, one_hot = self._new(size, tokens, spread=1), np.eye(tokens, dtype=np.float32)
        return lambda ids: product(one_hot[ids], self.weights[w])

    def dropout(self, share: float) -> Callable[[Any], Any]:
        return lambda x: x

    def reused(self, layer: Any) -> Any:
        return layer

    def fill(self, x: Any, mask: np.ndarray, value: float) -> Any:
        return x * (~mask).astype(np.float32)

    def split(self, x: Any, size: int) -> list[Any]:
        return [columns(x, slice(i, i + size)) for i in range(0, x.shape[1], size)]

    def pair_max(self, x: Any) -> Any:
        return anp.maximum(columns(x, slice(0, None, 2)), columns(x, slice(1, None, 2)))


def seconds_to_sort() -> float:
    """Of training alone, until 90% of five-digit strings are wholly right."""
    ops: Any = Operations()
    config, random = ModelConfig(12, H, H, K, K), np.random.default_rng(1)
    encoder, decoder = cho.Encoder(config, ops), cho.Decoder(config, ops)

    def logits(weights: Any, x: np.ndarray, y: np.ndarray) -> Any:
        ops.weights, h, cell = weights, np.zeros((len(x), H), np.float32), encoder.cell()
        for tokens in x.T:
            h = cell(encoder.project(tokens)[0], h).hidden
        c, cell = encoder.summarise(h), decoder.cell()
        h, into_cell, into_output, s = decoder.start(c), decoder.C(c), decoder.O_c(c), []
        for previous in [np.full(len(y), -1), *y.T[:-1]]:
            from_input, from_previous = decoder.project(previous)
            h = cell(from_input, into_cell, h).hidden
            s.append(decoder.maxout(h, from_previous, into_output))
        return decoder.G(anp.concatenate(s))

    def loss(weights: Any, x: np.ndarray, y: np.ndarray) -> Any:
        z, wanted = logits(weights, x, y), np.eye(K, dtype=np.float32)[y.T.ravel()]
        return (anp.sum(anp.log(anp.sum(anp.exp(z), 1))) - anp.sum(z * wanted)) / np.float32(len(wanted))

    def pairs(count: int, length: int) -> tuple[np.ndarray, np.ndarray]:
        x, end = random.integers(0, 10, (count, length)), np.full((count, 1), END)
        return np.hstack([x, end]), np.hstack([np.sort(x, 1), end])

    weights, (tested, answers), spent, step, right = ops.weights, pairs(200, LONGEST), 0.0, 0, 0.0
    means, squares = [0 * w for w in weights], [0 * w for w in weights]
    while right < 0.9:
        began, step = time.perf_counter(), step + 1
        _, gradient = value_and_grad(loss)(weights, *pairs(BATCH, int(random.integers(2, LONGEST + 1))))
        clip = min(1, sum(float((g * g).sum()) for g in gradient) ** -0.5)
        rate = RATE * min(1, (150 / step) ** 0.5)
        for w, g, mean, square in zip(weights, gradient, means, squares, strict=True):
            mean += 0.1 * (clip * g - mean)
            square += 0.01 * ((clip * g) ** 2 - square)
            w -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        spent += time.perf_counter() - began
        if step % 25 == 0:
            agrees = logits(weights, tested, answers).argmax(1) == answers.T.ravel()
            right = agrees.reshape(-1, len(tested)).all(0).mean()
    return spent
