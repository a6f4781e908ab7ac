"""From what a caller passes to checked token ids."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.config import DIGITS, MAX_OUTPUT_TOKENS, check_integer
from encdec.base.errors import InputError
from encdec.base.results import Array, Hypothesis
from encdec.base.text import check_phrase, normalise
from encdec.model.tokenizer import Tokenizer

T = TypeVar("T")
ROWS = 400  # paths decoded at once
TOKENS = 3000  # source tokens held at once, where something is kept for each
LARGEST_VALUE = 1_000_000  # of a vector or a weight that a caller gives


class Source(NamedTuple):
    """A phrase as the network reads it."""

    text: str
    ids: list[int]
    warnings: tuple[str, ...]


def read(tokenizer: Tokenizer, phrase: str, trained_length: int) -> Source:
    text = tokenizer.prepare(check_phrase(phrase))
    ids, warnings = tokenizer.encode(phrase), []
    unknown = tokenizer.unknown_characters(phrase)
    if tokenizer.language == DIGITS:
        if unknown:
            known = [digit for digit in "0123456789" if digit in tokenizer.vocabulary]
            which = "0 to 9, as in 3 7 6 3" if len(known) == 10 else " and ".join(known)
            raise InputError(f"This model reads only the digits {which}, and not “{_listed(unknown)}”.")
    elif text != normalise(phrase):
        warnings.append(f"Capitals were lowered. The network read: {text}")
    if unknown:
        warnings.append(unknown_warning(unknown))
    if len(ids) > trained_length:
        warnings.append(
            f"This is {len(ids)} tokens long and the model was trained on up to about "
            f"{trained_length}, so expect parts to be lost."
        )
    return Source(text, ids, tuple(warnings))


def _listed(characters: Sequence[str]) -> str:
    shown = [c if unicodedata.category(c)[0] not in "CMZ" else f"U+{ord(c):04X}" for c in characters[:8]]
    return " ".join(shown) + (" …" if len(characters) > 8 else "")


def unknown_warning(characters: Sequence[str]) -> str:
    return f"The model has never seen {_listed(characters)} and reads {'them' if characters[1:] else 'it'} as unknown."


def as_list(items: Iterable[T], what: str) -> list[T]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(f"Expected a list of {what}s. Put a single {what} in brackets.")
    return list(items)


def one_each(sources: Sequence[object], items: Iterable[T], what: str) -> list[T]:
    if len(items := as_list(items, what)) != len(sources):
        raise InputError(f"Give one {what} for each source: {len(sources):,}, not {len(items):,}.")
    return items


def check_phrases(phrases: Iterable[str]) -> list[str]:
    return [
        check_phrase(phrase, f"Phrase {number}")
        for number, phrase in enumerate(as_list(phrases, "phrase"), 1)
    ]


def by_length(sources: Sequence[Source], rows: int, tokens: int | None = None) -> Iterator[list[int]]:
    """The places of sources to run together: of about one length, and at most so many rows and tokens."""
    order = sorted(range(len(sources)), key=lambda i: (-len(sources[i].ids), sources[i].ids))
    start = 0
    while start < len(order):
        fitting = tokens // max(1, len(sources[order[start]].ids)) if tokens else rows
        places = order[start : start + max(1, min(rows, fitting))]
        yield places
        start += len(places)


def target_ids(tokenizer: Tokenizer, target: str | Hypothesis) -> list[int]:
    if not isinstance(target, Hypothesis):
        return tokenizer.encode(check_phrase(target, "The translation"))
    ids = _checked_ids(tokenizer, target.token_ids)
    if tokenizer.pieces(ids) != tuple(target.tokens):
        raise InputError("That hypothesis comes from another model. Pass its text instead.")
    return ids


def prefix_ids(tokenizer: Tokenizer, prefix: str | Sequence[int] | None) -> list[int]:
    if isinstance(prefix, str) and normalise(prefix):
        return tokenizer.encode(check_phrase(prefix, "The prefix"))[:-1]
    return [] if prefix is None or isinstance(prefix, str) else _checked_ids(tokenizer, prefix)


def _checked_ids(tokenizer: Tokenizer, ids: Sequence[int]) -> list[int]:
    check_integer("The number of tokens", len(ids), 0, MAX_OUTPUT_TOKENS)
    return [check_integer("A token id", i, 0, len(tokenizer) - 1) for i in ids]


def check_vector(c: ArrayLike, size: int) -> Array:
    """A context vector as float32, from a list, an array, or a tensor on any device."""
    try:
        vector = _as_array(c).astype(np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise InputError(f"A context vector must be {size} numbers.") from None
    if vector.shape != (size,):
        raise InputError(f"A context vector must be {size} numbers; this has shape {vector.shape}.")
    _check_magnitude("A context vector", vector)
    return vector.astype(np.float32)


def _as_array(values: Any) -> np.ndarray:
    """NumPy refuses a tensor that needs a gradient, or that is on a GPU."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().float()
    return np.asarray(values)


def _check_magnitude(name: str, array: np.ndarray) -> None:
    refused = array[~(np.abs(array) < LARGEST_VALUE)]
    if refused.size:
        raise InputError(
            f"{name} must be finite numbers between ±{LARGEST_VALUE:,}, and this holds {refused[0]:g}."
        )


def check_weights(given: Mapping[str, ArrayLike], own: Mapping[str, Array]) -> dict[str, Array]:
    if not isinstance(given, Mapping) or not given:
        raise InputError("Give the edited weights by name, as weights() does: {'U_z': …}.")
    checked = {}
    for name, values in given.items():
        if name not in own:
            raise InputError(f"There is no weight {name!r:.40}. Choose from: {', '.join(own)}.")
        array = _as_array(values)
        if array.dtype.kind not in "fiu" or array.shape != own[name].shape:
            raise InputError(f"{name} must be numbers of shape {own[name].shape}; this has {array.shape}.")
        _check_magnitude(name, array)
        checked[name] = array.astype(np.float32)
    return checked
