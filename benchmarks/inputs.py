"""Distinct phrases to time, so that no cache is measured."""

from pathlib import Path
from random import Random

from encdec.corpus import read_pairs


def sources(data: Path, count: int, file: str = "tatoeba.dev.tsv") -> list[str]:
    return Random(0).sample(list(dict(read_pairs(data / file).pairs)), count)
