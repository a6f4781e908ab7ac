"""Taking a part out of c, or adding a feature. All else in c stays, the unexplained rest included."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from encdec.base.config import check_number
from encdec.base.errors import InputError
from encdec.base.results import Translation
from encdec.base.text import check_phrase
from encdec.features.feature import Feature
from encdec.features.labels import GRAMMAR, PIECE, Labeller
from encdec.features.splitting import Part
from encdec.gloss import gloss
from encdec.translator import Translator

# A part often has to be overdone: what it leaves of a word in the unexplained rest can be enough for the decoder.
TAKING = (-1.0, -1.5, -2.0, -2.5, -3.0)  # times the part
ADDING = (1.0, 1.25, 1.5, 2.0, 2.5)  # times the feature's usual strength
MOST_AMOUNT = 10


def as_part(feature: Feature) -> Part:
    """A feature at its usual strength."""
    return Part(feature.label, (feature,), feature.strength * feature.direction, bool(feature.name))


def least_amount(
    translator: Translator,
    usual: Translation,
    part: Part,
    amounts: tuple[float, ...],
    written: Callable[[float], str],
) -> float | None:
    """The first of the amounts of a part with which its word goes or comes, if the word list can tell.

    Failing that, the first with which anything else is `written` than the usual. None if there is none.
    """
    labeller, is_taken = Labeller(translator), amounts[0] < 0

    def mentions(text: str) -> int:
        glosses = gloss(translator, usual.source if is_taken else part.name, text).glosses
        return sum(labeller.is_about(part.name, word) for word in labeller.words(" ".join(glosses)))

    is_word = part.is_named and PIECE not in part.name
    if translator.word_list and is_word and part.name not in GRAMMAR:
        before = mentions(usual.text)
        for amount in amounts if before or not is_taken else ():
            if (mentions(written(amount)) - before) * amount > 0:
                return amount
    return next((amount for amount in amounts if written(amount) != usual.text), None)


def without(
    translator: Translator,
    source: str,
    parts: Iterable[Part] | Part,
    amount: float | None = None,
    beam_size: int = 5,
    length_penalty: float | None = None,
) -> Translation:
    """Translate from c less `amount` times each part. By default that is the least with which each has its effect."""
    given = _checked(parts, Part, "parts, as `parts` gives")
    return _edited(translator, source, given, amount, TAKING, (beam_size, length_penalty))


def adding(
    translator: Translator,
    source: str,
    features: Iterable[Feature] | Feature,
    amount: float | None = None,
    beam_size: int = 5,
    length_penalty: float | None = None,
) -> Translation:
    """As `without`, adding `amount` times each feature's usual strength."""
    given = list(map(as_part, _checked(features, Feature, "features, as `find` gives")))
    return _edited(translator, source, given, amount, ADDING, (beam_size, length_penalty))


def _checked(given: object, kind: type, what: str) -> list[Any]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(item, kind) for item in items):
        raise InputError(f"Expected {what}.")
    return items


def _edited(
    translator: Translator,
    source: str,
    parts: list[Part],
    amount: float | None,
    amounts: tuple[float, ...],
    search: tuple[int, float | None],
) -> Translation:
    for part in parts:
        if any(feature.translator.fingerprint != translator.fingerprint for feature in part.features):
            raise InputError(f"{part!r} belongs to other weights. Find it with these.")
    if amount is not None:
        amount = amounts[0] * check_number("The amount", amount, -MOST_AMOUNT, MOST_AMOUNT)
    usual, (c,) = translator.translate(source, *search), translator.embed([check_phrase(source)])

    @cache
    def decode(*terms: tuple[float, Part]) -> Translation:
        vector = c + np.sum([times * part.vector for times, part in terms], axis=0)
        return translator.decode_batch([vector], *search, sources=[source])[0]

    def least(part: Part) -> float:
        return (
            least_amount(translator, usual, part, amounts, lambda tried: decode((tried, part)).text)
            or amounts[0]
        )

    return decode(*((least(part) if amount is None else amount, part) for part in parts)) if parts else usual
