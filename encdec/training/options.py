"""What `encdec train` can be told, in three groups. Each field is a flag, and a keyword of `encdec.train`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from encdec.corpus.pairs import Pair
from encdec.corpus.table import DEFAULTS, ReadOptions

Given = str | Path | Iterable[str | Path] | Iterable[Pair] | None  # a file, files, or the pairs themselves


@dataclass(frozen=True)
class DataOptions:
    """What to learn from, and what to measure on."""

    pairs: Given = None
    aligned: tuple[Path, Path] | None = None
    dev: Given = None
    exclude: Given = None
    data: str | Path = "."  # the folder of the files that a recipe names
    languages: str | tuple[str, str] | None = None
    reading: ReadOptions = DEFAULTS


@dataclass(frozen=True)
class RecipeOptions:
    """Which network to train, how, and for how long."""

    preset: str | None = None
    architecture: str | None = None
    hidden_size: int | None = None
    embedding_size: int | None = None
    characters: bool = False
    recipe: str | Path | None = None
    round_number: int = 1
    start_from: str | Path | None = None
    minutes: float | None = None
    max_steps: int | None = None
    seed: int | None = None
    mixed_precision: bool = False


@dataclass(frozen=True)
class OutputOptions:
    """Where the model goes, what it comes with, and what becomes of a run that is already there."""

    out: Path
    licence: str | None = None
    resume: bool = False
    overwrite: bool = False
    with_map: bool = True
    save_every: float = 180  # seconds
