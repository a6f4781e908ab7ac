"""Sizes of a model, and the limits on input."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from encdec.base.errors import InputError

UNKNOWN = 0  # token ids, the same in both vocabularies
END = 1

MAX_CHARACTERS = 1000
MAX_BEAM_SIZE = 50
MAX_OUTPUT_TOKENS = 2 * (MAX_CHARACTERS + 2) + 10
MAX_SAMPLES = 10_000

Side = Literal["encoder", "decoder"]
SIDES: tuple[Side, Side] = ("encoder", "decoder")
ARCHITECTURES = {
    "cho": "one gated layer a side and no attention",
    "ungated": "one layer a side and no attention, but with plain tanh units in place of its gates",
    "attention": "one gated layer a side, with the attention of Bahdanau, Cho and Bengio (2015) added",
}
DIGITS = "0-9"  # in place of a language: each digit is a word and a token, and nothing else can be read
NO_GATES = "This model is ungated: it has no z or r, and its state is written afresh at every step."


def _within(value: Any, low: float, high: float) -> bool:
    number = isinstance(value, Real) and not isinstance(value, bool)
    return number and low <= value <= high


def check_integer(name: str, value: Any, low: int, high: int) -> int:
    if not _within(value, low, high) or value % 1:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {_shown(value)}.")
    return int(value)


def check_number(name: str, value: Any, low: float, high: float) -> float:
    if not _within(value, low, high):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {_shown(value)}.")
    return float(value)


def _shown(value: object) -> str:
    too_long = isinstance(value, int) and abs(value) >= 10**40  # Python refuses to print the longest
    return "one of over 40 digits" if too_long else f"{value!r:.40}"


@dataclass(frozen=True)
class ModelConfig:
    embedding_size: int  # E
    hidden_size: int  # H
    maxout_size: int  # M
    source_vocabulary_size: int = 6000  # K of each language
    target_vocabulary_size: int = 6000
    share_output: bool = False  # G is the target embedding, which needs M = E
    embedding_scale: float = 1.0  # e(x) is a row of the table times this constant
    languages: tuple[str, str] = ("source", "target")
    fold_capitals: bool = False  # sources in ALL CAPS are read in lower case
    trained_length: int = 50  # source tokens; 99.9% of the training sources were no longer
    architecture: str = "cho"
    output_ratio: float = 2.0  # an output may have this many tokens for each of the source's, and ten more
    length_penalty: float = 1.0  # unless a caller gives another, candidates rank by log p / length ** this

    def __post_init__(self) -> None:
        if str(self.architecture) not in ARCHITECTURES:
            raise InputError(
                f"There is no architecture {self.architecture!r:.40}. Choose from: {', '.join(ARCHITECTURES)}."
            )
        for name in ("embedding", "hidden", "maxout", "source_vocabulary", "target_vocabulary"):
            check_integer(f"{name}_size", getattr(self, f"{name}_size"), 1, 1_000_000)
        check_number("embedding_scale", self.embedding_scale, 1e-6, 1e6)
        check_integer("trained_length", self.trained_length, 1, 1_000_000)
        check_number("output_ratio", self.output_ratio, 1, 1000)
        check_number("length_penalty", self.length_penalty, 0, 10)
        if self.share_output and self.maxout_size != self.embedding_size:
            raise InputError("share_output needs maxout_size equal to embedding_size.")

    def output_limit(self, source_tokens: int) -> int:
        return min(math.ceil(self.output_ratio * source_tokens) + 10, MAX_OUTPUT_TOKENS)

    def penalty(self, given: float | None) -> float:
        """The length penalty that a caller gave, or else the model's own."""
        if given is None:
            return self.length_penalty
        return check_number("The length penalty", given, 0, 10)

    @property
    def copies_digits(self) -> bool:
        return tuple(self.languages) == (DIGITS, DIGITS)

    @property
    def gated(self) -> bool:
        return self.architecture != "ungated"

    @property
    def looks_back(self) -> bool:
        """Whether the decoder needs every state of the encoder, so that no one c stands for a phrase."""
        return self.architecture == "attention"
