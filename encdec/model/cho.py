"""The RNN Encoder-Decoder of Cho et al. (2014), in the paper's letters.

Axes: B batch, E embedding, H hidden, M maxout, K vocabulary, N all the tokens of a batch.
Matrices that act on the same vector are stacked, in the order z, r, candidate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from encdec.config import SIDES, Intervention, ModelConfig
from encdec.model.batch import Batch
from encdec.model.clamp import FREE, Clamp, clamp_for
from encdec.model.layers import Dropout, Embedding, LinearMap, reused
from encdec.model.rows import Rows, read_rows
from encdec.model.seam import START, Arrays


class Step(NamedTuple):
    hidden: Tensor
    update: Tensor
    reset: Tensor
    candidate: Tensor


@dataclass(frozen=True)
class EncoderCell:
    U_zr: LinearMap
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Tensor, h: Tensor) -> Step:
        """Advance one token. `from_input` is [W_z; W_r; W] e(x_t), shape (B, 3H)."""
        x_gates, x_candidate = from_input.split(2 * h.shape[-1], dim=-1)
        z, r = self.clamp.gates(*torch.sigmoid(x_gates + self.U_zr(h)).chunk(2, dim=-1))
        candidate = torch.tanh(x_candidate + self.U(r * h))  # h̃ = tanh(W e + U(r ⊙ h))
        h = torch.lerp(candidate, h, z)  # z ⊙ h + (1 − z) ⊙ h̃
        return Step(self.clamp.state(h), z, r, candidate)


@dataclass(frozen=True)
class DecoderCell:
    U: LinearMap
    clamp: Clamp = FREE

    def __call__(self, from_input: Tensor, from_context: Tensor, h: Tensor) -> Step:
        """Advance one token, given [W'_z; W'_r; W'] e(y_{t-1}) and [C_z; C_r; C] c, each (B, 3H)."""
        x_gates, x_candidate = from_input.split(2 * h.shape[-1], dim=-1)
        h_gates, h_candidate = (self.U(h) + from_context).split(2 * h.shape[-1], dim=-1)
        z, r = self.clamp.gates(*torch.sigmoid(x_gates + h_gates).chunk(2, dim=-1))
        candidate = torch.tanh(x_candidate + r * h_candidate)  # h̃ = tanh(W' e + r ⊙ (U' h + C c))
        h = torch.lerp(candidate, h, z)  # z ⊙ h + (1 − z) ⊙ h̃
        return Step(self.clamp.state(h), z, r, candidate)


def _first(x: Tensor, n: int) -> Tensor:
    # Even a slice of everything costs a copy in the backward pass.
    return x if len(x) == n else x[:n]


class Encoder(nn.Module):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        E, H = config.embedding_size, config.hidden_size
        self.size, self.scale = H, config.embedding_scale
        self.embedding = Embedding(config.source_vocabulary_size, E)
        self.W = nn.Linear(E, 3 * H)  # [W_z; W_r; W] and the three biases
        self.U_zr = nn.Linear(H, 2 * H, bias=False)
        self.U = nn.Linear(H, H, bias=False)
        self.V = nn.Linear(H, H)
        self.dropout = Dropout(dropout)

    def embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.embedding(tokens) * self.scale)

    def project(self, tokens: Tensor) -> tuple[Tensor]:
        return (self.W(self.embed(tokens)),)  # [W_z; W_r; W] e(x)

    def cell(self, clamp: Clamp = FREE) -> EncoderCell:
        return EncoderCell(reused(self.U_zr), reused(self.U), clamp)

    def steps(self, source: Batch) -> Iterator[Step]:
        distinct, where = source.tokens.unique(return_inverse=True)  # W e(x) once per distinct token
        from_input = self.project(distinct)[0].index_select(0, where)
        cell = self.cell()
        h = from_input.new_zeros(source.sizes[0], self.size)
        for x in from_input.split(source.sizes):
            step = cell(x, _first(h, len(x)))
            h = step.hidden
            yield step

    def states(self, source: Batch) -> Tensor:
        """h_t for each source token, (N, H)."""
        return torch.cat([step.hidden for step in self.steps(source)])

    def summarise(self, h: Tensor) -> Tensor:
        return torch.tanh(self.V(h))  # c = tanh(V h_S)

    def forward(self, source: Batch) -> Tensor:
        """The context vectors c, (B, H)."""
        return self.summarise(self.states(source).index_select(0, source.last))


class Decoder(nn.Module):
    def __init__(self, config: ModelConfig, dropout: float) -> None:
        super().__init__()
        E, H, M = config.embedding_size, config.hidden_size, config.maxout_size
        self.scale = config.embedding_scale
        self.embedding = Embedding(config.target_vocabulary_size, E)
        self.V = nn.Linear(H, H)
        self.W = nn.Linear(E, 3 * H)  # [W'_z; W'_r; W'] and the three biases, all outside the product with r
        self.U = nn.Linear(H, 3 * H, bias=False)
        self.C = nn.Linear(H, 3 * H, bias=False)
        self.O_h = nn.Linear(H, 2 * M, bias=False)
        self.O_y = nn.Linear(E, 2 * M, bias=False)
        self.O_c = nn.Linear(H, 2 * M)
        self.G = nn.Linear(M, config.target_vocabulary_size)
        if config.share_output:
            self.G.weight = self.embedding.weight
        self.dropout = Dropout(dropout)

    def embed(self, tokens: Tensor) -> Tensor:
        e = self.embedding(tokens.clamp(min=0)) * self.scale
        return self.dropout(e.masked_fill((tokens == START)[:, None], 0.0))  # e(y_0) = 0

    def project(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        e = self.embed(tokens)
        return self.W(e), self.O_y(e)  # [W'_z; W'_r; W'] e(y) and O_y e(y)

    def cell(self, clamp: Clamp = FREE) -> DecoderCell:
        return DecoderCell(reused(self.U), clamp)

    def start(self, c: Tensor, clamp: Clamp = FREE) -> Tensor:
        return clamp.state(torch.tanh(self.V(c)))  # h'_0 = tanh(V' c)

    def maxout(self, h: Tensor, from_previous: Tensor, from_context: Tensor) -> Tensor:
        """s_t, (B, M), given O_y e(y_{t-1}) and O_c c. The logits are G s_t."""
        s = self.O_h(self.dropout(h)) + from_previous + from_context
        return nn.functional.max_pool1d(s[:, None], 2)[:, 0]  # over adjacent pairs

    def inputs(self, target: Batch) -> list[Tensor]:
        """`project` of the token before each of the target's, computed once per distinct token."""
        distinct, where = target.previous.unique(return_inverse=True)
        return [x.index_select(0, where) for x in self.project(distinct)]

    def forward(self, c: Tensor, target: Batch) -> tuple[Tensor, list[Step]]:
        """Replay given targets: s_t for each of their tokens, (N, M), and every step."""
        from_input, from_previous = self.inputs(target)
        c = self.dropout(c)
        longest_first = c.index_select(0, target.rows[: len(c)])
        h, from_context = self.start(longest_first), self.C(longest_first)
        cell, steps = self.cell(), []
        for x in from_input.split(target.sizes):
            from_context = _first(from_context, len(x))
            steps.append(cell(x, from_context, _first(h, len(x))))
            h = steps[-1].hidden
        hidden = torch.cat([step.hidden for step in steps])
        return self.maxout(hidden, from_previous, self.O_c(c).index_select(0, target.rows)), steps


class EncoderDecoder(nn.Module):
    # What another architecture may replace.
    sides: tuple[type[Encoder], type[Decoder]] = Encoder, Decoder
    rows = Rows
    looks_back = False  # whether the decoder needs every state of the encoder

    def __init__(self, config: ModelConfig, dropout: float = 0.0) -> None:
        super().__init__()
        self.config = config
        self.encoder = self.sides[0](config, dropout)
        self.decoder = self.sides[1](config, dropout)

    @property
    def device(self) -> torch.device:
        return self.encoder.embedding.weight.device

    def write(self, hidden: Tensor, source: Batch, target: Batch) -> tuple[Tensor, list[Step]]:
        """As the decoder's `forward`, given the encoder's `states`."""
        return self.decoder(self.encoder.summarise(hidden.index_select(0, source.last)), target)

    def forward(self, source: Batch, target: Batch) -> Tensor:
        """log p(y_t | y_<t, X) over the vocabulary for each target token, (N, K)."""
        s, _ = self.write(self.encoder.states(source), source, target)
        return self.decoder.G(s).log_softmax(dim=-1)

    def begin(
        self, sources: Sequence[Sequence[int]], intervention: Intervention | None = None, record: bool = False
    ) -> tuple[Rows, Arrays]:
        """The way into the seam: read the sources, and stand ready to write."""
        reading, writing = (clamp_for(side, intervention, self.config, self.device) for side in SIDES)
        read = read_rows(self.encoder, sources, reading, record or self.looks_back)
        state = self.rows(self.decoder, read, writing, record)
        return state, read | {"start": state.h}

    def begin_from(self, c: Tensor) -> Rows:
        """As `begin`, from any context vectors."""
        return self.rows(self.decoder, {"context": c})

    def letters(self) -> dict[str, str]:
        """The paper's names for the blocks of each parameter. A bias is named after its sum."""
        return {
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

    def named_weights(self) -> dict[str, Tensor]:
        """Views of every weight under the paper's names."""
        weights: dict[str, Tensor] = {}
        for stack, path in self.letters().items():
            names = stack.split()
            weights |= zip(names, self.get_parameter(path).detach().chunk(len(names)), strict=True)
        return weights

    def initialise(self, seed: int, paper: bool = False) -> "EncoderDecoder":
        """Orthogonal recurrent blocks. The rest is Gaussian: std 0.01 in the paper, else 1/√fan-in."""
        generator = torch.Generator().manual_seed(seed)
        for name, weight in self.named_weights().items():
            if weight.dim() == 1:
                # The encoder starts out keeping most of its state, so that early words reach c.
                weight.fill_(1.0 if name == "b_z" and not paper else 0.0)
            elif name.startswith("U"):
                nn.init.orthogonal_(weight, generator=generator)
            else:
                weight.normal_(std=0.01 if paper else weight.shape[1] ** -0.5, generator=generator)
        return self
