"""Stored weights behind the seam, with NumPy for the arithmetic."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from encdec.base.config import ModelConfig
from encdec.base.errors import InputError
from encdec.engines.browser.operations import Matrix, NumpyOperations
from encdec.model import cho
from encdec.model.runner import Runner
from encdec.store.model_files import expand


class NumpyNetwork(Runner):
    def __init__(self, config: ModelConfig, arrays: dict[str, np.ndarray], ops: NumpyOperations) -> None:
        """Raises KeyError or ValueError if the arrays are not those of this config."""
        super().__init__(config)
        self._ops, self._encoder, self._decoder = (
            ops,
            self.parts.encoder(config, ops),
            self.parts.decoder(config, ops),
        )
        self.weight_count = sum(x.size for path, x in arrays.items() if not path.endswith(".scale"))
        for path in self.parts.letters.values():
            if not (config.share_output and path == "decoder.G.weight"):
                layer, part = self._layer(path)
                if getattr(layer, part).shape != arrays[path].shape:
                    raise ValueError(f"{path} has another shape")
                if part == "bias":
                    layer.bias = expand(arrays[path])
                else:
                    scale = layer.weight.scale = arrays.get(f"{path}.scale")
                    layer.weight.values = expand(arrays[path]) if scale is None else arrays[path]

    def sides(self) -> tuple[cho.Encoder, cho.Decoder]:
        return self._encoder, self._decoder

    def stored(self, path: str) -> np.ndarray:
        held = getattr(*self._layer(path))
        return held.rows() if isinstance(held, Matrix) else held.copy()

    def untrained(self) -> "NumpyNetwork":
        """By the rule of PyTorch's `initialise`, with other random numbers."""
        random = np.random.default_rng(0)
        arrays = {
            path: np.zeros(getattr(*self._layer(path)).shape, np.float32)
            for path in self.parts.letters.values()
        }
        for name, block in self.parts.blocks(arrays.__getitem__).items():
            if block.ndim == 1:
                block[:] = name == "b_z"
            else:
                drawn = random.standard_normal(block.shape, np.float32)
                block[:] = np.linalg.qr(drawn)[0] if name.startswith("U") else drawn * block.shape[1] ** -0.5
        return NumpyNetwork(self.config, arrays, self._ops)

    def gradient(self, source: Sequence[int], directions: np.ndarray) -> np.ndarray:
        raise InputError("This needs a gradient, which only PyTorch can work out.")

    def _layer(self, path: str) -> tuple[Any, str]:
        side, name, part = path.split(".")
        return getattr(self._encoder if side == "encoder" else self._decoder, name), part
