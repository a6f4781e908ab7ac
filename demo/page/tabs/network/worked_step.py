"""One step of a small network as a list of operations, each simple enough to do by hand."""

from typing import NamedTuple

import numpy as np

from encdec import Trace
from encdec.model.seam import Network

from ...article import equations, working
from ...article.equations import Equation
from ...article.working import Node, Vectors

DECIMALS = 3
MOST_TOKENS = 64  # of a larger vocabulary, only the likeliest are listed
LIKELIEST = 12


class Quantity(NamedTuple):
    notation: str
    values: np.ndarray
    is_given: bool = False  # or else it is worked out in this step


class Operation(NamedTuple):
    kind: str  # that of a `Node`, or "max", "− largest", "exp", "÷ total" or "÷"
    operands: tuple[Quantity, ...]
    result: Quantity


class WorkedStep:
    """The step at a position of the Network view, which has the encoder's steps, then c, then the decoder's.

    With `as_by_hand`, every number is rounded as it is printed before it is used.
    """

    def __init__(self, trace: Trace, network: Network, position: int, as_by_hand: bool = False) -> None:
        self._network, self._as_by_hand = network, as_by_hand
        self._found: dict[str, Quantity] = {}
        self.operations: dict[Equation, list[Operation]] = {}
        self.tokens: list[int] = []  # those that the softmax's rows stand for
        self.write = position - len(trace.encoder.tokens) - 1  # the decoder's step, from 0
        if self.write < -1:
            self._work_out(equations.ENCODER, working.encoder_vectors(trace, position))
        elif self.write == -1:
            self._work_out((equations.CONTEXT, equations.START), working.context_vectors(trace))
        else:
            self._work_out(
                (*equations.DECODER, equations.GATHERED), working.decoder_vectors(trace, self.write)
            )
            self._choose(trace.log_probs[self.write])

    @property
    def results(self) -> list[np.ndarray]:
        """Every number that is worked out, in order."""
        return [one.result.values for operations in self.operations.values() for one in operations]

    def _work_out(self, lines: tuple[Equation, ...], vectors: Vectors) -> None:
        self._vectors = vectors
        for equation in lines:
            self.operations[equation] = []
            self._found[equation.left] = self._evaluate(working.parse(equation.right), equation.left)

    def _evaluate(self, node: Node, name: str = "") -> Quantity:
        if node.kind == "one":
            return self._given("", np.ones(self._network.config.hidden_size))
        if node.kind == "vector":
            return self._found.get(node.notation) or self._given(node.notation, self._vectors[node.notation])
        if node.kind == "bias":
            return self._given(node.notation, self._network.weight(node.weight))
        if node.kind == "product":
            return self._multiply(node.weight, self._evaluate(node.parts[0]), node.notation)
        is_function = len(node.parts) == 1
        operands = [self._evaluate(part, "sum" if is_function else "") for part in node.parts]
        values = working.combine(node.kind, [operand.values for operand in operands])
        return self._record(node.kind, operands, name or node.notation, values)

    def _choose(self, log_probs: np.ndarray) -> None:
        """Maxout and the softmax. Taking the largest score from all leaves the same shares, in smaller numbers."""
        self.operations[equations.MAXOUT] = []
        gathered = self._found[equations.GATHERED.left]
        s = self._record("max", [gathered], "s_t", gathered.values.reshape(-1, 2).max(axis=1))

        self.operations[equations.SOFTMAX] = []
        is_whole = len(log_probs) <= MOST_TOKENS
        self.tokens = list(range(len(log_probs))) if is_whole else np.argsort(-log_probs)[:LIKELIEST].tolist()
        product = self._multiply("G", s, "G s_t", self.tokens)
        bias = self._given("b_G", self._network.weight("b_G", self.tokens))
        scores = self._record("+", [product, bias], "score", product.values + bias.values)
        shifted = self._record("− largest", [scores], "", scores.values - scores.values.max())
        powers = self._record("exp", [shifted], "power", np.exp(shifted.values))
        if is_whole:
            self._record("÷ total", [powers], "p", powers.values / powers.values.sum())
        else:
            total = self._given("total", np.exp(-log_probs.max(keepdims=True)))
            self._record("÷", [powers, total], "p", powers.values / total.values)

    def _multiply(
        self, matrix: str, vector: Quantity, notation: str, rows: list[int] | slice = working.ALL
    ) -> Quantity:
        weights = self._given(matrix, self._network.weight(matrix, rows))
        return self._record("product", [weights, vector], notation, weights.values @ vector.values)

    def _given(self, notation: str, values: np.ndarray) -> Quantity:
        return Quantity(notation, self._kept(values), is_given=True)

    def _record(self, kind: str, operands: list[Quantity], notation: str, values: np.ndarray) -> Quantity:
        """As the next operation of the equation in hand."""
        result = Quantity(notation, self._kept(values))
        next(reversed(self.operations.values())).append(Operation(kind, tuple(operands), result))
        return result

    def _kept(self, values: np.ndarray) -> np.ndarray:
        exact = values.astype(float)
        return exact.round(DECIMALS) if self._as_by_hand else exact
