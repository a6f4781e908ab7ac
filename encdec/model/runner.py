"""The way in from the seam, which is the same for every engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from encdec.base.config import SIDES, Intervention, ModelConfig
from encdec.model import cho
from encdec.model.architectures import PARTS
from encdec.model.clamp import clamp_for
from encdec.model.operations import Values
from encdec.model.rows import read_rows
from encdec.model.seam import Arrays, State


class Runner(ABC):
    def __init__(self, config: ModelConfig) -> None:
        self.config, self.parts = config, PARTS[config.architecture]

    @abstractmethod
    def sides(self) -> tuple[cho.Encoder, cho.Decoder]:
        """Ready to decode."""

    @abstractmethod
    def stored(self, path: str) -> Values:
        """An array such as "encoder.W.weight". It has a length, and indexing it gives float32 rows."""

    def read(self, sources: Sequence[Sequence[int]]) -> Arrays:
        encoder, _ = self.sides()
        with encoder.ops.without_gradients():
            return {name: encoder.ops.to_numpy(x) for name, x in read_rows(encoder, sources).items()}

    def begin(
        self, sources: Sequence[Sequence[int]], intervention: Intervention | None = None, record: bool = False
    ) -> tuple[State, Arrays]:
        encoder, decoder = self.sides()
        with encoder.ops.without_gradients():
            reading, writing = (clamp_for(side, intervention, self.config, self._place) for side in SIDES)
            read = read_rows(encoder, sources, reading, record or self.config.looks_back)
            state = self.parts.rows(decoder, read, writing, record)
            kept = read | {"start": state.h} if record else {}
            return state, {name: encoder.ops.to_numpy(x) for name, x in kept.items()}

    def begin_from(self, c: np.ndarray) -> State:
        _, decoder = self.sides()
        with decoder.ops.without_gradients():
            return self.parts.rows(decoder, {"context": self._place(c)})

    def weights(self) -> Arrays:
        return self.parts.blocks(self.stored)

    def weight(self, name: str, rows: int | Sequence[int] | slice = slice(None)) -> np.ndarray:
        names, path = next((s.split(), path) for s, path in self.parts.letters.items() if name in s.split())
        whole = self.stored(path)
        return whole[np.arange(len(whole)).reshape(len(names), -1)[names.index(name)][rows]]

    def _place(self, x: np.ndarray) -> Values:
        encoder, _ = self.sides()
        return encoder.ops.from_numpy(x, encoder.embedding)
