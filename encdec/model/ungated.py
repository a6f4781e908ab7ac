"""The 2014 network with plain tanh units in place of its gated cells. All else is as in cho.py."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from encdec.config import ModelConfig
from encdec.model import cho
from encdec.model.clamp import FREE, Clamp
from encdec.model.layers import LinearMap, reused


class Step(NamedTuple):
    hidden: Tensor


@dataclass(frozen=True)
class EncoderCell:
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Tensor, h: Tensor) -> Step:
        return Step(self.clamp.state(torch.tanh(from_input + self.U(h))))  # h = tanh(W e + U h)


@dataclass(frozen=True)
class DecoderCell:
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Tensor, from_context: Tensor, h: Tensor) -> Step:
        h = torch.tanh(from_input + self.U(h) + from_context)  # h' = tanh(W' e + U' h' + C c)
        return Step(self.clamp.state(h))


class Encoder(cho.Encoder):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__(config, dropout)
        self.W = nn.Linear(config.embedding_size, config.hidden_size)
        del self.U_zr

    def cell(self, clamp: Clamp = FREE) -> Any:
        return EncoderCell(reused(self.U), clamp)


class Decoder(cho.Decoder):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__(config, dropout)
        E, H = config.embedding_size, config.hidden_size
        self.W = nn.Linear(E, H)
        self.U = nn.Linear(H, H, bias=False)
        self.C = nn.Linear(H, H, bias=False)

    def cell(self, clamp: Clamp = FREE) -> Any:
        return DecoderCell(reused(self.U), clamp)


class Ungated(cho.EncoderDecoder):
    sides = Encoder, Decoder

    def letters(self) -> dict[str, str]:
        """Each stack keeps its last block, the one that is not a gate's."""
        stacks = super().letters().items()
        return {names.split()[-1]: path for names, path in stacks if path != "encoder.U_zr.weight"}
