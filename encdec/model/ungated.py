"""The 2014 network with plain tanh units in place of its gated cells. All else is as in cho.py."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from encdec.base.config import ModelConfig
from encdec.model import cho
from encdec.model.clamp import FREE, Clamp
from encdec.model.operations import LinearMap, Operations, Values

# Each stack keeps its last block, the one that is not a gate's.
LETTERS = {names.split()[-1]: path for names, path in cho.LETTERS.items() if path != "encoder.U_zr.weight"}


class Step(NamedTuple):
    hidden: Values


@dataclass(frozen=True)
class EncoderCell:
    ops: Operations
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Values, h: Values) -> Step:
        h = self.ops.tanh(from_input + self.U(h))  # h = tanh(W e + U h)
        return Step(self.clamp.state(self.ops, h))


@dataclass(frozen=True)
class DecoderCell:
    ops: Operations
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Values, from_context: Values, h: Values) -> Step:
        h = self.ops.tanh(from_input + self.U(h) + from_context)  # h' = tanh(W' e + U' h' + C c)
        return Step(self.clamp.state(self.ops, h))


class Encoder(cho.Encoder):
    def __init__(self, config: ModelConfig, ops: Operations, dropout: float = 0.0) -> None:
        super().__init__(config, ops, dropout)
        self.W = ops.linear(config.embedding_size, config.hidden_size)
        del self.U_zr

    def cell(self) -> Any:
        return EncoderCell(self.ops, self.ops.reused(self.U))


class Decoder(cho.Decoder):
    def __init__(self, config: ModelConfig, ops: Operations, dropout: float = 0.0) -> None:
        super().__init__(config, ops, dropout)
        E, H = config.embedding_size, config.hidden_size
        self.W = ops.linear(E, H)
        self.U = ops.linear(H, H, bias=False)
        self.C = ops.linear(H, H, bias=False)

    def cell(self) -> Any:
        return DecoderCell(self.ops, self.ops.reused(self.U))
