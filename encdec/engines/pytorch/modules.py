"""The equations as PyTorch modules that run whole batches of known pairs, as training does. N is a batch's tokens."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from encdec.base.config import ModelConfig
from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.layers import reused
from encdec.engines.pytorch.operations import TorchOperations
from encdec.model import attention, cho, ungated
from encdec.model.architectures import PARTS
from encdec.model.cho import Step


def _first(x: Tensor, n: int) -> Tensor:
    # Even a slice of everything costs a copy in the backward pass.
    return x if len(x) == n else x[:n]


class Encoder(cho.Encoder, nn.Module):
    def steps(self, source: Batch) -> Iterator[Step]:
        (from_input,) = source.each(self.project, source.tokens)
        cell = self.cell()
        h = from_input.new_zeros(source.sizes[0], self.size)
        for x in from_input.split(source.sizes):
            step = cell(x, _first(h, len(x)))
            h = step.hidden
            yield step

    def states(self, source: Batch) -> Tensor:
        """h_t for each source token, (N, H)."""
        return torch.cat([step.hidden for step in self.steps(source)])

    def forward(self, source: Batch) -> Tensor:
        """The context vectors c, (B, H)."""
        return self.summarise(self.states(source).index_select(0, source.last))


class Decoder(cho.Decoder, nn.Module):
    def forward(self, c: Tensor, target: Batch) -> tuple[Tensor, list[Step]]:
        """Replay given targets: s_t for each of their tokens, (N, M), and every step."""
        from_input, from_previous = target.each(self.project, target.previous)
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
    def __init__(self, config: ModelConfig, dropout: float = 0.0) -> None:
        super().__init__()
        encoder, decoder = _SIDES[config.architecture]
        ops: Any = TorchOperations()
        self.config, self.encoder, self.decoder = (
            config,
            encoder(config, ops, dropout),
            decoder(config, ops, dropout),
        )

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

    def named_weights(self) -> dict[str, Tensor]:
        """Views of every weight under the paper's names."""
        return PARTS[self.config.architecture].blocks(lambda path: self.get_parameter(path).detach())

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


class UngatedEncoder(ungated.Encoder, Encoder): ...


class UngatedDecoder(ungated.Decoder, Decoder): ...


class AttendingDecoder(attention.Decoder, Decoder): ...


class Attending(EncoderDecoder):
    decoder: AttendingDecoder

    def write(self, hidden: Tensor, source: Batch, target: Batch) -> tuple[Tensor, list[Step]]:
        decoder, longest_first = self.decoder, target.rows[: len(source.last)]
        places = source.places()[longest_first]
        read = hidden.index_select(0, places.flatten() % len(hidden)).unflatten(0, places.shape)
        memory = decoder.remember(read, places < 0)
        h = decoder.start(
            decoder.dropout(self.encoder.summarise(hidden.index_select(0, source.last[longest_first])))
        )
        from_input, from_previous = target.each(decoder.project, target.previous)
        cell, C, steps, contexts = decoder.cell(), reused(decoder.C), [], []
        for x in from_input.split(target.sizes):
            h, memory = h[: len(x)], attention.Memory(*(part[: len(x)] for part in memory))
            contexts.append(decoder.dropout(decoder.attend(h, memory)[1]))
            steps.append(cell(x, C(contexts[-1]), h))
            h = steps[-1].hidden
        states = torch.cat([step.hidden for step in steps])
        return decoder.maxout(states, from_previous, decoder.O_c(torch.cat(contexts))), steps


_SIDES: dict[str, tuple[type[Encoder], type[Decoder]]] = {
    "cho": (Encoder, Decoder),
    "ungated": (UngatedEncoder, UngatedDecoder),
    "attention": (Encoder, AttendingDecoder),
}


def build(config: ModelConfig, dropout: float = 0.0) -> EncoderDecoder:
    """The architecture that the config names. Its weights are yet to be initialised or loaded."""
    return (Attending if config.looks_back else EncoderDecoder)(config, dropout)


def assemble(config: ModelConfig, arrays: dict[str, np.ndarray]) -> EncoderDecoder:
    """With these float32 weights, by their paths. Raises RuntimeError if they are not those of this config."""
    weights = {path: nn.Parameter(torch.from_numpy(values)) for path, values in arrays.items()}
    if config.share_output:
        weights.setdefault("decoder.G.weight", weights["decoder.embedding.weight"])
    with torch.device("meta"):
        model = build(config)
    model.load_state_dict(weights, assign=True)
    return model.eval()
