"""From two lists of phrases to a direction, a probe and units, each scored on phrases held out."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from encdec.base.errors import InputError
from encdec.base.results import Array
from encdec.base.text import check_phrase, normalise
from encdec.concepts.fitting import Labels, auc, logistic_regression
from encdec.store.concept_file import Concept
from encdec.translator import Translator

FEWEST, MOST = 3, 2000  # phrases in a list
FOLDS = 5
SHUFFLES = 5
UNITS = 10
UNTUNED_STRENGTH = 1.5
NAMING_AUC = 0.8

Scorer = Callable[[Array], Array]


def find_concept(
    translator: Translator,
    with_phrases: Iterable[str],
    without_phrases: Iterable[str],
    name: str = "your concept",
) -> Concept:
    """Lists that differ in nothing else, line for line, give the cleanest direction."""
    have, lack = (
        _distinct(translator, with_phrases, "with"),
        _distinct(translator, without_phrases, "without"),
    )
    if both := [phrase for ids, phrase in have.items() if ids in lack]:
        raise InputError(f"The network reads {both[0]!r:.60} in both lists. Take it out of one.")
    labels = np.arange(len(have) + len(lack)) < len(have)
    # A fold is the same stretch of each list, so that a phrase and its twin are held out together.
    count = min(FOLDS, len(have), len(lack))
    folds = np.concatenate([np.arange(len(side)) * count // len(side) for side in (have, lack)])
    phrases = [*have.values(), *lack.values()]
    (h, c), (control_h, control_c) = translator.encode(phrases), translator.untrained.encode(phrases)

    random, shuffled = np.random.default_rng(0), []
    for _ in range(SHUFFLES):
        mixed = labels.copy()
        for fold in range(count):
            mixed[folds == fold] = random.permutation(labels[folds == fold])
        shuffled.append(_held_out(_probe, c, mixed, folds))
    weights, bias = _regression(c, labels)
    units, signs = _ranked_units(h, labels)
    return Concept(
        name=normalise(check_phrase(name, "The concept's name")),
        with_phrases=tuple(have.values()),
        without_phrases=tuple(lack.values()),
        direction=c[labels].mean(axis=0) - c[~labels].mean(axis=0),
        strength=UNTUNED_STRENGTH,
        probe=weights,
        probe_bias=bias,
        units=tuple(units[:UNITS].tolist()),
        unit_signs=tuple(signs[:UNITS].tolist()),
        auc=_held_out(_probe, c, labels, folds),
        untrained_auc=_held_out(_probe, control_c, labels, folds),
        shuffled_auc=float(np.mean(shuffled)),
        unit_auc=_held_out(_best_unit, h, labels, folds),
        untrained_unit_auc=_held_out(_best_unit, control_h, labels, folds),
        fingerprint=translator.fingerprint,
    )


def named_units(concepts: Iterable[Concept]) -> dict[int, list[Concept]]:
    """The encoder units that tell a concept well on their own, each with the concepts it is best at."""
    named: dict[int, list[Concept]] = {}
    for concept in concepts:
        if concept.found and concept.unit_auc >= NAMING_AUC:
            named.setdefault(concept.units[0], []).append(concept)
    return named


def _distinct(translator: Translator, phrases: Iterable[str], side: str) -> dict[tuple[int, ...], str]:
    """Phrases by their token ids, less blanks and repeats, which would be scored on themselves."""
    name = f"the list {side} the concept"
    if isinstance(phrases, str) or not isinstance(phrases, Iterable):
        raise InputError(f"Give {name} as a list of phrases.")
    if len(phrases := list(phrases)) > MOST:
        raise InputError(f"There are {len(phrases):,} phrases in {name}, and the limit is {MOST:,}.")
    kept: dict[tuple[int, ...], str] = {}
    for number, phrase in enumerate(phrases, 1):
        if not isinstance(phrase, str) or normalise(phrase):
            source = translator.read(check_phrase(phrase, f"Phrase {number} of {name}"))
            kept.setdefault(tuple(source.ids), normalise(phrase))
    if len(kept) < FEWEST:
        raise InputError(
            f"Give at least {FEWEST} different phrases in {name}; it has {len(kept)}. Ten or more work better."
        )
    return kept


def _held_out(fit: Callable[[Array, Labels], Scorer], x: Array, labels: Labels, folds: np.ndarray) -> float:
    """The mean over folds of the AUC on that fold, fitted on the others."""
    tests = [folds == fold for fold in np.unique(folds)]
    return float(
        np.mean([auc(fit(x[~test], labels[~test])(x[test])[:, None], labels[test]) for test in tests])
    )


def _regression(c: Array, labels: Labels) -> tuple[Array, float]:
    # One scale for all units, so that the penalty means the same to a control whose c is far smaller.
    mean = c.mean(axis=0)
    scale = max(float((c - mean).std()), 1e-12)
    fitted, bias = logistic_regression((c - mean) / scale, labels, penalty=10)
    weights = (fitted / scale).astype(np.float32)
    return weights, float(bias - weights @ mean)


def _probe(c: Array, labels: Labels) -> Scorer:
    weights, _ = _regression(c, labels)
    return lambda unseen: unseen @ weights


def _ranked_units(h: Array, labels: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Units by AUC, and among equals by the gap between the lists' means; and the sign of each."""
    lead = auc(h, labels) - 0.5
    gap = np.abs(h[labels].mean(axis=0) - h[~labels].mean(axis=0))
    order = np.lexsort((-gap, -np.abs(lead).round(9)))
    return order, np.where(lead[order] < 0, -1, 1)


def _best_unit(h: Array, labels: Labels) -> Scorer:
    units, signs = _ranked_units(h, labels)
    return lambda unseen: unseen[:, units[0]] * signs[0]
