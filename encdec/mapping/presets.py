"""The regions that the paper's Figures 4 and 5 zoom in on, each measured beside an untrained network."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.store.phrase_map import PhraseMap, unit_length
from encdec.store.records import read_record, write_record

FILE = "presets.json"
AS_GOOD = 0.05
IN_SIGHT = 0.6  # the share of a preset's members that its zoom holds


@dataclass(frozen=True)
class Preset:
    key: str
    label: str
    on: Literal["phrases", "words"]  # the map that it belongs to
    members: list[str]
    purity: float
    untrained_purity: float
    chance: float

    @property
    def verdict(self) -> str:
        if self.untrained_purity >= self.purity - AS_GOOD:
            return (
                "An untrained network gathers them at least as well, so the words that they share are enough."
            )
        if self.untrained_purity <= self.chance + AS_GOOD:
            return "An untrained network does not gather them: this was learned from translation."
        return "Shared words gather them in part, and training adds to it."


def purity(vectors: ArrayLike, members: Sequence[int], k: int = 10) -> float:
    """The share of each member's `k` nearest neighbours, by cosine, that are members too."""
    directions = unit_length(vectors)
    if len(members) < 2 or len(directions) <= k:
        raise InputError(f"Purity needs two members or more, among more than {k} vectors.")
    similarity = directions[members] @ directions.T
    similarity[range(len(members)), members] = -np.inf
    return float(np.isin(np.argpartition(-similarity, k)[:, :k], members).mean())


def measure_preset(
    key: str,
    label: str,
    on: Literal["phrases", "words"],
    wanted: Collection[str],
    names: Sequence[str],
    vectors: ArrayLike,
    untrained_vectors: ArrayLike,
) -> Preset:
    """Of the `wanted` phrases or words, those among `names`, which the rows of both arrays stand for."""
    members = [i for i, name in enumerate(names) if name in wanted]
    scores = (
        purity(vectors, members),
        purity(untrained_vectors, members),
        (len(members) - 1) / (len(names) - 1),
    )
    return Preset(key, label, on, [names[i] for i in members], *scores)


def densest(points: Array) -> Array:
    """Most of the points: those nearest to where they lie thickest."""
    apart = np.linalg.norm(points[:: len(points) // 200 + 1, None] - points, axis=-1)
    count = max(1, round(IN_SIGHT * len(points)))
    return points[apart[np.sort(apart)[:, count - 1].argmin()].argsort()[:count]]


def save_presets(folder: Path, phrase_map: PhraseMap, presets: Iterable[Preset]) -> None:
    write_record(folder, FILE, _identity(phrase_map) | {"presets": list(map(asdict, presets))})


def load_presets(folder: Path | None, phrase_map: PhraseMap) -> dict[str, Preset]:
    """By key. Empty unless they were measured on this map."""
    record = read_record(folder, FILE)
    if not _identity(phrase_map).items() <= record.items():
        return {}
    return {fields["key"]: Preset(**fields) for fields in record["presets"]}


def _identity(phrase_map: PhraseMap) -> dict[str, str | int]:
    return {"weights": phrase_map.fingerprint, "phrases": crc32("\n".join(phrase_map.phrases).encode())}
