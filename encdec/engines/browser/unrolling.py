"""The cells, run over a batch of known pairs with NumPy alone, and the gradient of their loss.

Axes: B batch, S source length, T target length, H hidden, K vocabulary.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad

from encdec.base.config import END, ModelConfig
from encdec.engines.browser.derivatives import DifferentiableOperations, part, stack, weighted_loss
from encdec.engines.browser.operations import NumpyOperations
from encdec.model import attention, cho
from encdec.model.architectures import PARTS
from encdec.model.operations import Values
from encdec.model.seam import START, before_step


class Padded(NamedTuple):
    """Sequences side by side, step by step. A short one repeats end-of-sequence, which counts for nothing."""

    tokens: np.ndarray  # (steps, B)
    lengths: np.ndarray  # (B,)

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> "Padded":
        lengths = [len(ids) for ids in sequences]
        longest = max(lengths)
        rows = [[*ids, *[END] * (longest - len(ids))] for ids in sequences]
        return cls(np.array(rows).T, np.array(lengths))

    @property
    def padding(self) -> np.ndarray:
        """(steps, B)"""
        return np.arange(len(self.tokens))[:, None] >= self.lengths


class Unrolled(NamedTuple):
    loss: Values  # the mean −log p of the targets' tokens
    logits: Values  # (T × B, K)
    c: Values  # (B, H)


class Unrolling:
    """A network whose weights are one vector, so that an optimiser moves them all in one sum. None may be shared."""

    def __init__(self, config: ModelConfig) -> None:
        self.config, self._parts = config, PARTS[config.architecture]
        self._places: dict[str, tuple[slice, tuple[int, ...]]] = {}
        self.size = 0
        sides = self._sides(NumpyOperations())
        for path in self._parts.letters.values():
            shape = getattr(*_layer(sides, path)).shape
            self._places[path] = slice(self.size, self.size + math.prod(shape)), shape
            self.size += math.prod(shape)

    def arrays(self, weights: Values) -> dict[str, Values]:
        """Views of the vector, by their paths, such as "encoder.W.weight"."""
        return {path: part(weights, where, shape) for path, (where, shape) in self._places.items()}

    def gradient(self, weights: np.ndarray, sources: Padded, targets: Padded) -> tuple[float, np.ndarray]:
        """The loss and its gradient. As in all our training, that is shortened to a length of at most 1."""
        loss, gradient = value_and_grad(lambda given: self.run(given, sources, targets).loss)(weights)
        gradient /= max(math.sqrt(np.square(gradient).sum(dtype=float)), 1.0)
        return float(loss), gradient

    def run(self, weights: Values, sources: Padded, targets: Padded) -> Unrolled:
        """Read the sources, and feed the decoder the right token at each step."""
        sides = self._sides(DifferentiableOperations())
        for path, values in self.arrays(weights).items():
            setattr(*_layer(sides, path), values)
        encoder, decoder = sides["encoder"], sides["decoder"]

        states, (S, B) = _read(encoder, sources), sources.tokens.shape
        c = encoder.summarise(part(states, (sources.lengths - 1) * B + np.arange(B)))
        memory = None
        if self.config.looks_back:
            by_source = anp.swapaxes(anp.reshape(states, (S, B, -1)), 0, 1)
            memory = decoder.remember(by_source, sources.padding.T)
        logits = decoder.G(_write(decoder, c, memory, targets))

        counted = (~targets.padding).ravel().astype(np.float32)
        return Unrolled(weighted_loss(logits, targets.tokens.ravel(), counted / counted.sum()), logits, c)

    def _sides(self, ops: Any) -> dict[str, Any]:
        return {
            "encoder": self._parts.encoder(self.config, ops),
            "decoder": self._parts.decoder(self.config, ops),
        }


def _layer(sides: dict[str, Any], path: str) -> tuple[Any, str]:
    side, name, array = path.split(".")
    return getattr(sides[side], name), array


def _steps(x: Values, count: int) -> list[Values]:
    """Rows that were projected together, parted into their steps."""
    rows = len(x) // count
    return [part(x, slice(t * rows, (t + 1) * rows)) for t in range(count)]


def _read(encoder: cho.Encoder, sources: Padded) -> Values:
    """Every h_t, (S × B, H)."""
    (from_input,) = encoder.project(sources.tokens.ravel())
    cell, h, states = encoder.cell(), np.zeros((len(sources.lengths), encoder.size), np.float32), []
    for x in _steps(from_input, len(sources.tokens)):
        before_step.get()()
        h = cell(x, h).hidden
        states.append(h)
    return stack(*states)


def _write(decoder: Any, c: Values, memory: attention.Memory | None, targets: Padded) -> Values:
    """Every s_t, (T × B, M). With a memory to look back at, each step has a c of its own."""
    previous = np.vstack([np.full(len(targets.lengths), START), targets.tokens[:-1]])
    from_input, from_previous = decoder.project(previous.ravel())
    cell, h, states, contexts = decoder.cell(), decoder.start(c), [], []
    into_cell = decoder.C(c) if memory is None else None
    for x in _steps(from_input, len(previous)):
        before_step.get()()
        if memory is not None:
            _, c = decoder.attend(h, memory)
            into_cell = decoder.C(c)
        h = cell(x, into_cell, h).hidden
        states.append(h)
        contexts.append(c)
    into_output = stack(*[decoder.O_c(c)] * len(states)) if memory is None else decoder.O_c(stack(*contexts))
    return decoder.maxout(stack(*states), from_previous, into_output)
