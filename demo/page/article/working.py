"""Working out an equation from its notation, with a network's weights and the vectors of one step.

What is printed is thus what is computed, and tests/demo/test_article.py holds both against the network's own trace.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from encdec import Trace
from encdec.model.seam import Network

from .mathml import SYMBOL

Vectors = Mapping[str, np.ndarray]  # by their notation
ALL = slice(None)

_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "σ": lambda x: 0.5 + 0.5 * np.tanh(x / 2),
    "tanh": np.tanh,
}
_TOKEN = re.compile(rf"σ|tanh|e\([^)]*\)|{SYMBOL}|\S")


class Node(NamedTuple):
    kind: str  # "vector", "bias", "one", "product", "+", "−", "⊙", or a function's name
    notation: str
    parts: tuple["Node", ...] = ()
    weight: str = ""  # the name of a product's matrix, or of a bias

    def terms(self) -> Iterator["Node"]:
        """Its vectors, biases and products with a matrix, from left to right."""
        if self.kind in ("vector", "bias", "product"):
            yield self
        else:
            for part in self.parts:
                yield from part.terms()


class _Parser:
    def __init__(self, notation: str) -> None:
        self._notation, self._tokens, self._at = notation, list(_TOKEN.finditer(notation)), 0

    def sum(self) -> Node:
        return self._joined(("+", "−"), lambda: self._joined(("⊙",), self._factor))

    def _joined(self, signs: tuple[str, ...], read: Callable[[], Node]) -> Node:
        first, parts, sign = self._at, [read()], ""
        while self._at < len(self._tokens) and self._tokens[self._at][0] in signs:
            sign = self._take()
            parts.append(read())
        return Node(sign, self._since(first), tuple(parts)) if sign else parts[0]

    def _factor(self) -> Node:
        first, token = self._at, self._take()
        name = re.sub("[{}]", "", token)
        if token == "(":
            inner = self.sum()
            self._take()
            return inner._replace(notation=self._since(first)) if inner.kind in ("+", "−", "⊙") else inner
        if token in _FUNCTIONS or token[0].isupper():
            parts = (self._factor(),)
            if token in _FUNCTIONS:
                return Node(token, self._since(first), parts)
            return Node("product", self._since(first), parts, name)
        if token[0] == "b":
            return Node("bias", token, weight=name)
        return Node("one" if token == "1" else "vector", token)

    def _take(self) -> str:
        self._at += 1
        return self._tokens[self._at - 1][0]

    def _since(self, first: int) -> str:
        return self._notation[self._tokens[first].start() : self._tokens[self._at - 1].end()]


@cache
def parse(notation: str) -> Node:
    """The right side of an equation, as a tree."""
    return _Parser(notation).sum()


def combine(kind: str, values: list[np.ndarray]) -> np.ndarray:
    """The result of a sum, a difference, an element-wise product or a function."""
    if kind == "+":
        return np.sum(values, axis=0)
    if kind == "−":
        return values[0] - values[1]
    if kind == "⊙":
        return values[0] * values[1]
    return _FUNCTIONS[kind](values[0])


def value(node: Node, network: Network, vectors: Vectors, rows: slice = ALL) -> np.ndarray:
    """Only these `rows` of it, for which a large model need not unpack whole matrices."""
    if node.kind == "one":
        return np.ones(1)
    if node.kind == "vector":
        return vectors[node.notation][rows]
    if node.kind == "bias":
        return network.weight(node.weight, rows)
    if node.kind == "product":
        return network.weight(node.weight, rows) @ value(node.parts[0], network, vectors)
    return combine(node.kind, [value(part, network, vectors, rows) for part in node.parts])


def encoder_vectors(trace: Trace, step: int, gated: bool = True) -> Vectors:
    """What the encoder's equations name, at one step from 0."""
    seen = trace.encoder
    found = {
        "e(x_t)": seen.embedding[step],
        "h_{t−1}": seen.hidden[step - 1] if step else seen.initial,
        "h_t": seen.hidden[step],
    }
    if gated:
        found |= {"z_t": seen.update[step], "r_t": seen.reset[step], "h̃_t": seen.candidate[step]}
    return found


def context_vectors(trace: Trace) -> Vectors:
    """What stands between the encoder and the decoder."""
    return {"h_S": trace.encoder.hidden[-1], "c": trace.context, "h'_0": trace.decoder.initial}


def decoder_vectors(trace: Trace, step: int, gated: bool = True) -> Vectors:
    """What the equations of the decoder and the output layer name, at one step from 0."""
    seen = trace.decoder
    found = {
        "e(y_{t−1})": seen.embedding[step],
        "h'_{t−1}": seen.hidden[step - 1] if step else seen.initial,
        "c": trace.context,
        "h'_t": seen.hidden[step],
        "s_t": trace.maxout[step],
    }
    if gated:
        found |= {"z'_t": seen.update[step], "r'_t": seen.reset[step], "h̃'_t": seen.candidate[step]}
    if trace.attention is not None:
        found["c_t"] = trace.attention[step] @ trace.encoder.hidden
    return found
