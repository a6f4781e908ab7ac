"""Hashes of the sources that a model was trained on, so that a later run can choose dev pairs that it has not seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from encdec.base.text import match_key
from encdec.store import arrayfile

FILE = "sources.safetensors"


def _hashes(sources: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter((crc32(match_key(source).encode(errors="replace")) for source in sources), np.uint32)


@dataclass(frozen=True)
class Seen:
    hashes: NDArray[np.uint32]
    whole: bool  # False if some of the model's training left no hashes

    @classmethod
    def nothing(cls, whole: bool = True) -> "Seen":
        return cls(_hashes([]), whole)

    @classmethod
    def load(cls, folder: Path) -> "Seen":
        return arrayfile.read(cls, folder / FILE) if (folder / FILE).exists() else cls.nothing(whole=False)

    def save(self, folder: Path) -> None:
        arrayfile.save(folder / FILE, vars(self))

    def plus(self, sources: Iterable[str]) -> "Seen":
        return Seen(np.union1d(self.hashes, _hashes(sources)), self.whole)

    def among(self, sources: Iterable[str]) -> set[str]:
        listed = list(sources) if len(self.hashes) else []
        return {listed[i] for i in np.flatnonzero(np.isin(_hashes(listed), self.hashes))}
