"""The way in from the seam, which is the same for every engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from encdec.base.config import SIDES, ModelConfig, Side
from encdec.base.errors import InputError
from encdec.model import cho
from encdec.model.architectures import PARTS
from encdec.model.clamp import Schedule
from encdec.model.operations import Values
from encdec.model.rows import read_rows
from encdec.model.seam import Arrays, Network, Patch, State


class Runner(ABC):
    def __init__(self, config: ModelConfig) -> None:
        self.config, self.parts = config, PARTS[config.architecture]

    @abstractmethod
    def sides(self) -> tuple[cho.Encoder, cho.Decoder]:
        """Ready to decode."""

    @abstractmethod
    def stored(self, path: str) -> Values:
        """An array such as "encoder.W.weight". It has a length, and indexing it gives float32 rows."""

    @abstractmethod
    def of(self, config: ModelConfig, arrays: Arrays) -> Network:
        """Another network on the same engine, from float32 arrays by their paths."""

    def read(self, sources: Sequence[Sequence[int]], patches: Sequence[Patch] = ()) -> Arrays:
        encoder, _ = self.sides()
        with encoder.ops.without_gradients():
            read = read_rows(encoder, sources, self._schedule("encoder", patches))
            return {name: encoder.ops.to_numpy(x) for name, x in read.items()}

    def begin(
        self, sources: Sequence[Sequence[int]], patches: Sequence[Patch] = (), record: bool = False
    ) -> tuple[State, Arrays]:
        encoder, decoder = self.sides()
        with encoder.ops.without_gradients():
            reading, writing = (self._schedule(side, patches) for side in SIDES)
            read = read_rows(encoder, sources, reading, record or self.config.looks_back)
            state = self.parts.rows(decoder, read, writing, record)
            kept = read | {"start": state.h} if record else {}
            return state, {name: encoder.ops.to_numpy(x) for name, x in kept.items()}

    def begin_from(self, c: np.ndarray, patches: Sequence[Patch] = ()) -> State:
        _, decoder = self.sides()
        with decoder.ops.without_gradients():
            reading, writing = (self._schedule(side, patches) for side in SIDES)
            context = reading.at(None, np.arange(len(c)))(decoder.ops, "context", self._place(c))
            return self.parts.rows(decoder, {"context": context}, writing)

    def rebuilt(self, weights: Arrays) -> Network:
        stacks = {
            path: np.concatenate([weights[name] for name in names.split()])
            for names, path in self.parts.letters.items()
        }
        return self.of(replace(self.config, share_output=False, embedding_scale=1.0), stacks)

    def to_torch(self) -> Any:
        raise InputError(
            "This translator runs without PyTorch. Save its model, and open that with encdec.load."
        )

    def weights(self) -> Arrays:
        return self.parts.blocks(self.stored)

    def weight(self, name: str, rows: int | Sequence[int] | slice = slice(None)) -> np.ndarray:
        names, path = next((s.split(), path) for s, path in self.parts.letters.items() if name in s.split())
        whole = self.stored(path)
        return whole[np.arange(len(whole)).reshape(len(names), -1)[names.index(name)][rows]]

    def _schedule(self, side: Side, patches: Sequence[Patch]) -> Schedule:
        return Schedule([patch for patch in patches if patch.side == side], self._place)

    def _place(self, x: np.ndarray) -> Values:
        encoder, _ = self.sides()
        return encoder.ops.from_numpy(x, encoder.embedding)
