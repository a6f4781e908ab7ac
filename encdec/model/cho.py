"""The RNN Encoder-Decoder of Cho et al. (2014), in the paper's letters. Training and every engine run these.

Axes: B batch, E embedding, H hidden, M maxout, K vocabulary.
Matrices that act on the same vector are stacked, in the order z, r, candidate.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from encdec.base.config import ModelConfig
from encdec.model.clamp import FREE, Clamp
from encdec.model.operations import LinearMap, Operations, Values
from encdec.model.seam import START

# The paper's names for the blocks of each stored array. A bias is named after its sum.
LETTERS = {
    "source_embedding": "encoder.embedding.weight",
    "W_z W_r W": "encoder.W.weight",
    "b_z b_r b": "encoder.W.bias",
    "U_z U_r": "encoder.U_zr.weight",
    "U": "encoder.U.weight",
    "V": "encoder.V.weight",
    "b_V": "encoder.V.bias",
    "target_embedding": "decoder.embedding.weight",
    "V'": "decoder.V.weight",
    "b_V'": "decoder.V.bias",
    "W'_z W'_r W'": "decoder.W.weight",
    "b'_z b'_r b'": "decoder.W.bias",
    "U'_z U'_r U'": "decoder.U.weight",
    "C_z C_r C": "decoder.C.weight",
    "O_h": "decoder.O_h.weight",
    "O_y": "decoder.O_y.weight",
    "O_c": "decoder.O_c.weight",
    "b_O": "decoder.O_c.bias",
    "G": "decoder.G.weight",
    "b_G": "decoder.G.bias",
}


class Step(NamedTuple):
    hidden: Values
    update: Values
    reset: Values
    candidate: Values


@dataclass(frozen=True)
class EncoderCell:
    ops: Operations
    U_zr: LinearMap
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Values, h: Values) -> Step:
        """Advance one token. `from_input` is [W_z; W_r; W] e(x_t), shape (B, 3H)."""
        ops, H = self.ops, h.shape[-1]
        x_gates, x_candidate = ops.split(from_input, 2 * H)
        z, r = self.clamp.gates(ops, *ops.split(ops.sigmoid(x_gates + self.U_zr(h)), H))
        candidate = ops.tanh(x_candidate + self.U(r * h))  # h̃ = tanh(W e + U(r ⊙ h))
        h = ops.lerp(candidate, h, z)  # z ⊙ h + (1 − z) ⊙ h̃
        return Step(self.clamp.state(ops, h), z, r, candidate)


@dataclass(frozen=True)
class DecoderCell:
    ops: Operations
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Values, from_context: Values, h: Values) -> Step:
        """Advance one token, given [W'_z; W'_r; W'] e(y_{t-1}) and [C_z; C_r; C] c, each (B, 3H)."""
        ops, H = self.ops, h.shape[-1]
        x_gates, x_candidate = ops.split(from_input, 2 * H)
        h_gates, h_candidate = ops.split(self.U(h) + from_context, 2 * H)
        z, r = self.clamp.gates(ops, *ops.split(ops.sigmoid(x_gates + h_gates), H))
        candidate = ops.tanh(x_candidate + r * h_candidate)  # h̃ = tanh(W' e + r ⊙ (U' h + C c))
        h = ops.lerp(candidate, h, z)  # z ⊙ h + (1 − z) ⊙ h̃
        return Step(self.clamp.state(ops, h), z, r, candidate)


class Encoder:
    def __init__(self, config: ModelConfig, ops: Operations, dropout: float = 0.0) -> None:
        super().__init__()
        E, H = config.embedding_size, config.hidden_size
        self.ops, self.size, self.scale = ops, H, config.embedding_scale
        self.embedding = ops.embedding(config.source_vocabulary_size, E)
        self.W = ops.linear(E, 3 * H)  # [W_z; W_r; W] and the three biases
        self.U_zr = ops.linear(H, 2 * H, bias=False)
        self.U = ops.linear(H, H, bias=False)
        self.V = ops.linear(H, H)
        self.dropout = ops.dropout(dropout)

    def embed(self, tokens: Values) -> Values:
        return self.dropout(self.embedding(tokens) * self.scale)

    def project(self, tokens: Values) -> tuple[Values]:
        return (self.W(self.embed(tokens)),)  # [W_z; W_r; W] e(x)

    def cell(self) -> Any:
        return EncoderCell(self.ops, self.ops.reused(self.U_zr), self.ops.reused(self.U))

    def summarise(self, h: Values) -> Values:
        return self.ops.tanh(self.V(h))  # c = tanh(V h_S)


class Decoder:
    def __init__(self, config: ModelConfig, ops: Operations, dropout: float = 0.0) -> None:
        super().__init__()
        E, H, M = config.embedding_size, config.hidden_size, config.maxout_size
        self.ops, self.scale = ops, config.embedding_scale
        self.embedding = ops.embedding(config.target_vocabulary_size, E)
        self.V = ops.linear(H, H)
        self.W = ops.linear(E, 3 * H)  # [W'_z; W'_r; W'] and the three biases, all outside the product with r
        self.U = ops.linear(H, 3 * H, bias=False)
        self.C = ops.linear(H, 3 * H, bias=False)
        self.O_h = ops.linear(H, 2 * M, bias=False)
        self.O_y = ops.linear(E, 2 * M, bias=False)
        self.O_c = ops.linear(H, 2 * M)
        self.G = ops.linear(M, config.target_vocabulary_size)
        if config.share_output:
            self.G.weight = self.embedding.weight
        self.dropout = ops.dropout(dropout)

    def embed(self, tokens: Values) -> Values:
        e = self.embedding(tokens.clip(min=0)) * self.scale
        return self.dropout(self.ops.fill(e, (tokens == START)[:, None], 0.0))  # e(y_0) = 0

    def project(self, tokens: Values) -> tuple[Values, Values]:
        e = self.embed(tokens)
        return self.W(e), self.O_y(e)  # [W'_z; W'_r; W'] e(y) and O_y e(y)

    def cell(self) -> Any:
        return DecoderCell(self.ops, self.ops.reused(self.U))

    def start(self, c: Values, clamp: Clamp = FREE) -> Values:
        return clamp.state(self.ops, self.ops.tanh(self.V(c)))  # h'_0 = tanh(V' c)

    def maxout(self, h: Values, from_previous: Values, from_context: Values) -> Values:
        """s_t, (B, M), given O_y e(y_{t-1}) and O_c c. The logits are G s_t."""
        return self.ops.pair_max(self.O_h(self.dropout(h)) + from_previous + from_context)
