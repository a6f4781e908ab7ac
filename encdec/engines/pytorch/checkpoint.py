"""A PyTorch module with its vocabularies, to and from a model's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from encdec.engines.pytorch.modules import EncoderDecoder, assemble
from encdec.engines.pytorch.network import TorchNetwork
from encdec.model.tokenizer import Tokenizer, tokenizers
from encdec.store.disk import write_files
from encdec.store.model_files import expand, mismatch, model_contents, read_model
from encdec.translator import Translator

Precision = Literal["float32", "float16", "int8"]


@dataclass(frozen=True)
class Checkpoint:
    model: EncoderDecoder
    source: Tokenizer
    target: Tokenizer
    fingerprint: str = ""  # SHA-256 of the stored weights; empty until they are stored

    def translator(self, folder: Path | None = None) -> Translator:
        """On the device where the module is."""
        return Translator(TorchNetwork(self.model), self.source, self.target, self.fingerprint, folder)


def save(checkpoint: Checkpoint, folder: Path, precision: Precision = "float16") -> None:
    tensors: dict[str, Tensor] = {}
    for name, parameter in checkpoint.model.named_parameters():  # a shared G is listed once
        weight = parameter.detach().cpu()
        if precision == "int8" and weight.dim() == 2:
            scale = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            tensors[name], tensors[f"{name}.scale"] = (weight / scale).round().to(torch.int8), scale
        else:
            tensors[name] = weight.float() if precision == "float32" else weight.half()
    arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
    vocabularies = checkpoint.source.model, checkpoint.target.model
    write_files(folder, model_contents(checkpoint.model.config, arrays, *vocabularies))


def load(folder: Path) -> Checkpoint:
    config, arrays, source, target, stored = read_model(folder)
    weights = {
        name: expand(values, arrays.get(f"{name}.scale"))
        for name, values in arrays.items()
        if not name.endswith(".scale")
    }
    try:
        model = assemble(config, weights)
    except RuntimeError as error:
        raise mismatch(folder) from error
    return Checkpoint(model, *tokenizers(config, source, target), stored)
