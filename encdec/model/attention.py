"""The 2014 network with the additive attention of Bahdanau, Cho and Bengio (2015), arXiv 1409.0473.

The cells and h'_0 = tanh(V' c) are those of cho.py. Everywhere else, c becomes a c_t made for that step.
The encoder still reads in one direction, so that attention is the only difference. S is the source length.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from encdec.config import ModelConfig
from encdec.errors import InputError
from encdec.model import cho
from encdec.model.batch import Batch
from encdec.model.layers import reused
from encdec.model.rows import Rows
from encdec.model.seam import Arrays


class Memory(NamedTuple):
    """What the decoder can look back at."""

    states: Tensor  # h_j, (B, S, H)
    keys: Tensor  # U_a h_j, (B, S, H)
    padding: Tensor  # (B, S)


class Decoder(cho.Decoder):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__(config, dropout)
        H = config.hidden_size
        self.W_a = nn.Linear(H, H, bias=False)
        self.U_a = nn.Linear(H, H)
        self.v = nn.Linear(H, 1, bias=False)

    def remember(self, states: Tensor, padding: Tensor) -> Memory:
        return Memory(states, self.U_a(states), padding)

    def attend(self, h: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """a_t, (B, S), and c_t, (B, H), given h'_{t-1}."""
        # Sums, since a processor would compile a bfloat16 product afresh for each B and S.
        mixed = torch.tanh(self.W_a(h)[:, None] + memory.keys)
        fit = (self.v.weight.to(mixed.dtype) * mixed).sum(dim=-1)  # v · tanh(W_a h' + U_a h_j)
        a = fit.masked_fill(memory.padding, -torch.inf).softmax(dim=-1)
        return a, (a[..., None] * memory.states).sum(dim=1)  # c_t = Σ_j a_j h_j


class AttendingRows(Rows):
    decoder: Decoder

    def prepare(self, read: Arrays) -> None:
        if "hidden" not in read:
            raise InputError(
                "A model with attention makes a new c at every step, so it cannot decode one vector."
            )
        self.memory = self.decoder.remember(read["hidden"], read["padding"])

    def context(self, h: Tensor, phrases: Tensor) -> tuple[Tensor, Tensor, Arrays]:
        a, c = self.decoder.attend(h, Memory(*(x if len(x) == 1 else x[phrases] for x in self.memory)))
        return self.decoder.C(c), self.decoder.O_c(c), {"attention": a}


class Attending(cho.EncoderDecoder):
    decoder: Decoder
    sides, rows, looks_back = (cho.Encoder, Decoder), AttendingRows, True

    def write(self, hidden: Tensor, source: Batch, target: Batch) -> tuple[Tensor, list[cho.Step]]:
        decoder, longest_first = self.decoder, target.rows[: len(source.last)]
        places = source.places()[longest_first]
        memory = decoder.remember(hidden[places], places < 0)
        h = decoder.start(decoder.dropout(self.encoder.summarise(hidden[source.last[longest_first]])))
        from_input, from_previous = decoder.inputs(target)
        cell, C, steps, contexts = decoder.cell(), reused(decoder.C), [], []
        for x in from_input.split(target.sizes):
            h, memory = h[: len(x)], Memory(*(part[: len(x)] for part in memory))
            contexts.append(decoder.dropout(decoder.attend(h, memory)[1]))
            steps.append(cell(x, C(contexts[-1]), h))
            h = steps[-1].hidden
        states = torch.cat([step.hidden for step in steps])
        return decoder.maxout(states, from_previous, decoder.O_c(torch.cat(contexts))), steps

    def letters(self) -> dict[str, str]:
        own = {name: f"decoder.{name}.weight" for name in ("W_a", "U_a", "v")}
        return super().letters() | own | {"b_a": "decoder.U_a.bias"}
