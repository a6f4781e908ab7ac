"""Pairs kept as token ids, for a corpus too large to tokenise at each start."""

import hashlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from encdec.model.tokenizer import Tokenizer
from encdec.store import arrayfile

Example = tuple[Sequence[int], Sequence[int]]


def vocabulary_mark(source: Tokenizer, target: Tokenizer) -> str:
    return hashlib.sha256(source.model + target.model).hexdigest()


@dataclass(frozen=True)
class Shard:
    ids: NDArray[np.int32]  # the first source, its target, the second source, …
    edges: NDArray[np.int64]  # where each of those begins, and where the last ends
    vocabularies: str  # the `vocabulary_mark` under which the ids mean anything

    @classmethod
    def of(cls, examples: Sequence[Example], source: Tokenizer, target: Tokenizer) -> "Shard":
        sides = list(chain.from_iterable(examples))
        ids = np.fromiter(chain.from_iterable(sides), np.int32)
        return cls(ids, np.cumsum([0, *map(len, sides)], dtype=np.int64), vocabulary_mark(source, target))

    @classmethod
    def load(cls, path: Path) -> "Shard":
        return arrayfile.read(cls, path, "Delete it, and it will be made again.")

    def save(self, path: Path) -> None:
        arrayfile.save(path, vars(self))

    def __len__(self) -> int:
        return len(self.edges) // 2

    def examples(self, rows: Sequence[int]) -> list[Example]:
        """As arrays, which take far less memory than lists."""
        ids, edges = array("i", self.ids.tobytes()), self.edges.tolist()
        return [
            (ids[edges[2 * i] : edges[2 * i + 1]], ids[edges[2 * i + 1] : edges[2 * i + 2]]) for i in rows
        ]
