"""The 2014 network with the additive attention of Bahdanau, Cho and Bengio (2015), arXiv 1409.0473.

The cells and h'_0 = tanh(V' c) are those of cho.py. Everywhere else, c becomes a c_t made for that step.
The encoder still reads in one direction, so that attention is the only difference. S is the source length.
"""

import math
from typing import NamedTuple

from encdec.base.config import ModelConfig
from encdec.model import cho
from encdec.model.operations import Operations, Values

LETTERS = (
    cho.LETTERS
    | {name: f"decoder.{name}.weight" for name in ("W_a", "U_a", "v")}
    | {"b_a": "decoder.U_a.bias"}
)


class Memory(NamedTuple):
    """What the decoder can look back at."""

    states: Values  # h_j, (B, S, H)
    keys: Values  # U_a h_j, (B, S, H)
    padding: Values  # (B, S)


class Decoder(cho.Decoder):
    def __init__(self, config: ModelConfig, ops: Operations, dropout: float = 0.0) -> None:
        super().__init__(config, ops, dropout)
        H = config.hidden_size
        self.W_a = ops.linear(H, H, bias=False)
        self.U_a = ops.linear(H, H)
        self.v = ops.linear(H, 1, bias=False)

    def remember(self, states: Values, padding: Values) -> Memory:
        return Memory(states, self.U_a(states), padding)

    def attend(self, h: Values, memory: Memory) -> tuple[Values, Values]:
        """a_t, (B, S), and c_t, (B, H), given h'_{t-1}."""
        fit = self.v(self.ops.tanh(self.W_a(h)[:, None] + memory.keys))[..., 0]  # v · tanh(W_a h' + U_a h_j)
        a = self.ops.softmax(self.ops.fill(fit, memory.padding, -math.inf))
        return a, (a[..., None] * memory.states).sum(1)  # c_t = Σ_j a_j h_j
