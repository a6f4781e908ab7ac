"""The equations as an ordinary module, for `Translator.to_torch`: standard layers, padded batches and no shortcuts.

Axes: B batch, S source length, T target length, H hidden, K vocabulary.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from encdec.base.config import ModelConfig
from encdec.base.errors import InputError
from encdec.engines.pytorch.operations import TorchOperations
from encdec.model import attention, cho, ungated
from encdec.model.architectures import PARTS
from encdec.model.operations import Layer, LinearMap
from encdec.model.seam import START

PADDING = -100  # the target that PyTorch's losses ignore


class PlainOperations(TorchOperations):
    """With none of training's faster layers, which hooks and second derivatives would not reach."""

    embedding: Any = nn.Embedding
    dropout: Any = nn.Dropout

    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Layer:
        return nn.Linear(inputs, outputs, bias)

    def reused(self, layer: Layer) -> LinearMap:
        return layer


class Encoder(cho.Encoder, nn.Module):
    def forward(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """Every h_t, (B, S, H), and c, (B, H). Over padding, a row's state stays as it is."""
        cell, states = self.cell(), []
        h = self.embedding.weight.new_zeros(len(source), self.size)
        for x in source.T:
            (from_input,) = self.project(x.masked_fill(x == PADDING, 0))
            h = torch.where((x == PADDING)[:, None], h, cell(from_input, h).hidden)
            states.append(h)
        return torch.stack(states, dim=1), self.summarise(h)


class Decoder(cho.Decoder, nn.Module):
    def forward(self, target: Tensor, c: Tensor, memory: attention.Memory | None = None) -> Tensor:
        """The logits for each target token, given the tokens before it: (B, T, K). Attention needs `memory`."""
        cell, h, logits = self.cell(), self.start(c), []
        previous = target.new_full((len(target),), START)
        for y in target.T:
            if isinstance(self, attention.Decoder) and memory:
                _, c = self.attend(h, memory)
            from_input, from_previous = self.project(previous)
            h = cell(from_input, self.C(c), h).hidden
            logits.append(self.G(self.maxout(h, from_previous, self.O_c(c))))
            previous = y.masked_fill(y == PADDING, 0)
        return torch.stack(logits, dim=1)


class UngatedEncoder(ungated.Encoder, Encoder): ...


class UngatedDecoder(ungated.Decoder, Decoder): ...


class AttendingDecoder(attention.Decoder, Decoder): ...


_SIDES: dict[str, tuple[type[Encoder], type[Decoder]]] = {
    "cho": (Encoder, Decoder),
    "ungated": (UngatedEncoder, UngatedDecoder),
    "attention": (Encoder, AttendingDecoder),
}


class PlainEncoderDecoder(nn.Module):
    """It takes token ids that end in end-of-sequence, one sequence to a row, padded with −100."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        encoder, decoder = _SIDES[config.architecture]
        ops: Any = PlainOperations()
        self.config = config
        self.encoder, self.decoder = encoder(config, ops), decoder(config, ops)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """log p(y_t | y_<t, X) over the vocabulary at each place of the target, (B, T, K)."""
        is_batch = all(isinstance(ids, Tensor) and ids.dim() == 2 for ids in (source, target))
        if not is_batch or len(source) != len(target):
            raise InputError(
                "Give a tensor of ids for each side, with one row for each pair. `pad` makes one."
            )
        states, c = self.encoder(source)
        memory = None
        if isinstance(self.decoder, attention.Decoder):
            memory = self.decoder.remember(states, source == PADDING)
        return self.decoder(target, c, memory).log_softmax(dim=-1)

    def pad(self, sequences: Iterable[Sequence[int]]) -> Tensor:
        """Lists of ids, as a tokenizer's `encode_all` gives them, as one tensor on the module's device."""
        rows = [torch.tensor(ids, device=self.encoder.embedding.weight.device) for ids in sequences]
        return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PADDING)

    def weights(self) -> dict[str, np.ndarray]:
        """Copies of the weights as they now are, in the form that `Translator.with_weights` takes."""
        blocks = PARTS[self.config.architecture].blocks(self.get_parameter)
        scale = self.config.embedding_scale
        return {
            name: (weight * (scale if name.endswith("embedding") else 1)).float().numpy(force=True)
            for name, weight in blocks.items()
        }
