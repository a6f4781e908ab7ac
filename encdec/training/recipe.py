"""Everything that decides a training run, as data: the presets, and recipes read from TOML."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError
from encdec.engines.pytorch.checkpoint import Precision


@dataclass(frozen=True)
class Augmentation:
    """The chance of each change to a pair. Fresh draws are made every epoch."""

    casual: float = 0.0  # source in lower case, without its final punctuation, or both
    apostrophes: float = 0.0  # source without apostrophes, among those typed casually
    unknown: float = 0.0  # an unknown character after the source, as an emoji would be
    numbers: float = 0.0  # a number that stands on both sides becomes another
    # [source, target] words that may become digits
    number_words: list[list[str]] = field(default_factory=list)
    typos: float = 0.0  # one slip of the fingers in the source, on a QWERTY keyboard

    def __post_init__(self) -> None:
        for name in ("casual", "apostrophes", "unknown", "numbers", "typos"):
            check_number(name, getattr(self, name), 0, 1)


# A setting with whole bounds must be whole.
_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(
        ["learning_rate", "source_embedding_rate", "weight_decay", "clip_norm", "minutes"], (0.0, 1e9)
    ),
    **dict.fromkeys(["blend", "cooldown", "finish", "label_smoothing"], (0.0, 1.0)),
    **dict.fromkeys(["warmup_steps", "epochs", "min_steps", "max_steps", "batch_pairs", "seed"], (0, 10**9)),
    **dict.fromkeys(
        ["batch_tokens", "max_tokens", "measurements", "softmax_pieces", "staircase_pairs"], (1, 10**9)
    ),
    "dropout": (0.0, 0.99),
}


@dataclass(frozen=True)
class Recipe:
    model: ModelConfig
    optimiser: Literal["adamw", "adadelta"] = "adamw"
    learning_rate: float = 2e-3
    source_embedding_rate: float = 1.0  # times the learning rate
    weight_decay: float = 0.0
    warmup_steps: int = 100
    cooldown: float = 0.5  # the last share of the budget, over which the rate falls linearly to zero
    finish: float = 0.15  # the last share of the budget: no label smoothing, and each part's final weight
    batch_tokens: int = 1500  # target tokens
    batch_pairs: int | None = None  # a fixed number of pairs instead, over which the loss is averaged
    staircase_pairs: int | None = None  # or so many, drawn at random for the quick step of `gpu/staircase.py`
    dropout: float = 0.1
    label_smoothing: float = 0.1
    clip_norm: float | None = 1.0
    paper_initialisation: bool = False
    max_tokens: int = 64  # pairs with a longer side are skipped
    epochs: int = 12  # the budget, when neither minutes nor steps are given …
    min_steps: int = 300  # … but never fewer steps than this
    minutes: float | None = None
    max_steps: int | None = None
    seed: int = 0
    precision: Precision = "float16"
    augmentation: Augmentation = Augmentation()
    mixed_precision: bool = False  # the layers compute in bfloat16; weights, loss and optimiser stay float32
    blend: float = 0.0  # the share of the starting weights in the model that is saved
    measurements: int = 20  # on the dev set, over the run
    softmax_pieces: int | None = None  # sample the softmax from so many pieces at each step, until the finish
    joint_vocabulary: bool = False  # both sides are cut alike, and a piece that both hold has one embedding
    characters: bool = False  # each character is a token, whatever the sizes of the vocabularies

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value, check = getattr(self, name), check_integer if isinstance(high, int) else check_number
            if value is not None:
                object.__setattr__(self, name, check(name, value, low, high))  # type: ignore[arg-type]
        if not 0 <= self.finish <= self.cooldown <= 1:
            raise InputError("A recipe needs 0 ≤ finish ≤ cooldown ≤ 1.")
        if self.optimiser not in ("adamw", "adadelta") or self.precision not in (
            "float32",
            "float16",
            "int8",
        ):
            raise InputError(
                "A recipe's optimiser is adamw or adadelta; its precision float32, float16 or int8."
            )
        if self.staircase_pairs and (self.batch_pairs or self.softmax_pieces or self.label_smoothing):
            raise InputError(
                "A recipe with staircase_pairs needs label_smoothing = 0, and no batch_pairs or softmax_pieces."
            )


def unused_settings(recipe: Recipe, from_scratch: bool) -> set[str]:
    """The names of the settings that are not set, or that others override."""
    optional = ("batch_pairs", "staircase_pairs", "softmax_pieces", "minutes", "max_steps", "characters")
    unused = {name for name in optional if not getattr(recipe, name)}
    if recipe.batch_pairs or recipe.staircase_pairs:
        unused.add("batch_tokens")
    if recipe.minutes or recipe.max_steps:
        unused |= {"epochs", "min_steps"}
    if recipe.optimiser == "adadelta":
        unused.add("weight_decay")
    if not from_scratch:
        unused |= {"paper_initialisation", "joint_vocabulary", "characters"}
    return unused


def _shared(embedding: int, hidden: int, vocabulary: int, fold_capitals: bool) -> ModelConfig:
    return ModelConfig(
        embedding,
        hidden,
        embedding,
        vocabulary,
        vocabulary,
        share_output=True,
        embedding_scale=embedding**0.5,
        fold_capitals=fold_capitals,
    )


_EVERYDAY_TYPING = Augmentation(casual=0.2, apostrophes=0.3, unknown=0.005)

PRESETS = {
    "tiny": Recipe(
        _shared(32, 64, 500, fold_capitals=False),
        learning_rate=1e-2,
        warmup_steps=10,
        batch_tokens=400,
        dropout=0.0,
        label_smoothing=0.0,
    ),
    "small": Recipe(_shared(256, 512, 6000, fold_capitals=True), augmentation=_EVERYDAY_TYPING),
    "full": Recipe(
        _shared(500, 1000, 6000, fold_capitals=True), learning_rate=1e-3, augmentation=_EVERYDAY_TYPING
    ),
    "paper": Recipe(
        ModelConfig(500, 1000, 500, 15_000, 15_000),
        optimiser="adadelta",
        learning_rate=1.0,
        warmup_steps=0,
        cooldown=0.0,
        finish=0.0,
        batch_pairs=64,
        dropout=0.0,
        label_smoothing=0.0,
        clip_norm=None,
        paper_initialisation=True,
    ),
}


def preset(name: str) -> Recipe:
    if name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]


def read_recipe(path: Path, round_number: int = 1) -> tuple[Recipe, dict[str, Any]]:
    """A recipe file: a preset with changes to it, those of one of its `[[rounds]]`, and its `[data]` table.

    A file that `extends` another holds only its changes to that one.
    """
    try:
        table = _read_table(path)
        rounds = table.pop("rounds", [{}])
        if not 1 <= round_number <= len(rounds):
            raise ValueError(f"it has no round {round_number}, only {len(rounds)}")
        table = _changed(table, dict(rounds[round_number - 1]))
        base, data = preset(table.pop("preset", "small")), table.pop("data", {})
        sizes = table.pop("model", {})
        if "languages" in sizes:
            sizes["languages"] = tuple(sizes["languages"])
        augmentation = replace(base.augmentation, **table.pop("augmentation", {}))
        return replace(base, model=replace(base.model, **sizes), augmentation=augmentation, **table), data
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a usable recipe: {error}") from error


def _read_table(path: Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in extending:
        raise ValueError(f"{path.name} extends itself")
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if "extends" not in table:
        return table
    return _changed(_read_table(path.parent / table.pop("extends"), (*extending, path.resolve())), table)


def _changed(table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A change to an inner table replaces only the keys that it names."""
    changed = dict(table)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            changed[key] = _changed(table[key], value)
        else:
            changed[key] = value
    return changed
