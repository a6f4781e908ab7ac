"""The equations' operations, in PyTorch."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from encdec.engines.pytorch import layers
from encdec.model.operations import Layer, LinearMap

_MANY_ROWS, _GROUP = 16, 16


class TorchOperations:
    embedding, dropout = layers.Embedding, layers.Dropout
    tanh, sigmoid, lerp = staticmethod(torch.tanh), staticmethod(torch.sigmoid), staticmethod(torch.lerp)
    where = staticmethod(torch.where)

    def linear(self, inputs: int, outputs: int, bias: bool = True) -> Layer:
        return (layers.Dot if outputs == 1 and not bias else nn.Linear)(inputs, outputs, bias)

    def reused(self, layer: Layer) -> LinearMap:
        return layers.reused(layer)

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def log_softmax(self, x: Tensor) -> Tensor:
        return torch.log_softmax(x, -1, out=x)

    def pair_max(self, x: Tensor) -> Tensor:
        return nn.functional.max_pool1d(x[:, None], 2)[:, 0]

    def best(self, x: Tensor, k: int) -> tuple[Tensor, Tensor]:
        rows, size = x.shape
        if rows < _MANY_ROWS or size % _GROUP or size < k * _GROUP:
            return x.topk(k)
        # The k best lie in the k groups whose maxima are largest, and maxima cost far less than `topk`.
        grouped = x.view(rows, _GROUP, -1)
        groups = grouped.amax(dim=1).topk(k).indices
        values, places = grouped.gather(2, groups[:, None].expand(-1, _GROUP, -1)).flatten(1).topk(k)
        return values, places // k * grouped.shape[2] + groups.gather(1, places % k)

    def split(self, x: Tensor, size: int) -> Sequence[Tensor]:
        return x.split(size, dim=-1)

    def concatenate(self, parts: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(parts))

    def take(self, x: Tensor, rows: Tensor) -> Tensor:
        return x.index_select(0, rows)

    def fill(self, x: Tensor, mask: Tensor, value: float) -> Tensor:
        return x.masked_fill(mask, value)

    def from_numpy(self, x: np.ndarray, layer: Layer) -> Tensor:
        weight = layer.weight
        return torch.from_numpy(x).to(weight.device, weight.dtype if x.dtype.kind == "f" else None)

    def to_numpy(self, x: Tensor) -> np.ndarray:
        return x.numpy(force=True)

    def without_gradients(self) -> AbstractContextManager[Any]:
        return torch.inference_mode()
