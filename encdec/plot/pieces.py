"""How tokens and probabilities are written for people."""

import math
from collections.abc import Iterable

from encdec.model.tokenizer import END_PIECE, UNKNOWN_PIECE, WORD_START

_NAMES = {END_PIECE: "⟨end⟩", UNKNOWN_PIECE: "⟨unknown⟩", WORD_START: "␣"}
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def piece(token: str) -> str:
    return _NAMES.get(token) or token.removeprefix(WORD_START)


def continues(token: str) -> bool:
    """Whether a token is written against the one before it."""
    return not token.startswith(WORD_START) and token != END_PIECE


def label(token: str) -> str:
    """A token standing alone. A dot marks one that carries on a word."""
    return ("·" if continues(token) and token[0].isalnum() and ord(token[0]) < 0x2E80 else "") + piece(token)


def labels(tokens: Iterable[str]) -> list[str]:
    return [label(token) for token in tokens]


def percent(log_prob: float) -> str:
    """A probability. It never rounds to 0% or 100%."""
    p = math.exp(log_prob)
    if p > 0.999:
        return ">99.9%" if p < 1 else "100%"
    if p >= 1e-6:
        return f"{p:.1%}" if p >= 0.01 else f"{100 * p:#.2g}%"
    exponent = math.floor(log_prob / math.log(10))
    return (
        f"{min(math.exp(log_prob - exponent * math.log(10)), 9.9):.1f}×10{str(exponent).translate(_RAISED)}"
    )


def number(value: float, digits: int = 2, sign: bool = False) -> str:
    return f"{value:{'+' if sign else ''}z.{digits}f}".replace("-", "−")
