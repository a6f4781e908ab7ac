"""Stored weights behind the seam, with NumPy for the arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from encdec.base.config import ModelConfig
from encdec.base.errors import InputError
from encdec.engines.browser.operations import Matrix, NumpyOperations
from encdec.model import cho
from encdec.model.runner import Runner
from encdec.model.seam import Network
from encdec.store.model_files import expand


class NumpyNetwork(Runner):
    def __init__(
        self,
        config: ModelConfig,
        arrays: dict[str, np.ndarray],
        ops: NumpyOperations,
        control: Callable[[], Network] | None = None,
    ) -> None:
        """Raises KeyError or ValueError if the arrays are not those of this config."""
        super().__init__(config)
        self._encoder, self._decoder = self.parts.encoder(config, ops), self.parts.decoder(config, ops)
        self._control = control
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

    def stored(self, path: str) -> Matrix | np.ndarray:
        return getattr(*self._layer(path))

    def of(self, config: ModelConfig, arrays: dict[str, np.ndarray]) -> Network:
        return NumpyNetwork(config, arrays, NumpyOperations())

    def untrained(self) -> Network:
        if self._control is None:
            raise InputError("This needs an untrained network, and none is stored with this model.")
        return self._control()

    def gradient(self, source: Sequence[int], directions: np.ndarray) -> np.ndarray:
        from encdec.engines.browser.sensitivity import input_gradient  # a page opens sooner without autograd

        return input_gradient(self._encoder, source, directions)

    def descend(self, source: Sequence[int], target: Sequence[int], rate: float) -> Iterator[Network]:
        from encdec.engines.browser.unrolling import Padded, Unrolling

        unrolling = Unrolling(replace(self.config, share_output=False, embedding_scale=1.0))
        weights = np.empty(unrolling.size, np.float32)
        for path, values in unrolling.arrays(weights).items():
            values[:] = self.stored(path)[:] * (self.config.embedding_scale if "embedding" in path else 1)
        while True:
            _, gradient = unrolling.gradient(weights, Padded.of([source]), Padded.of([target]))
            weights -= rate * gradient
            yield self.of(unrolling.config, unrolling.arrays(weights))

    def _layer(self, path: str) -> tuple[Any, str]:
        side, name, part = path.split(".")
        return getattr(self._encoder if side == "encoder" else self._decoder, name), part
