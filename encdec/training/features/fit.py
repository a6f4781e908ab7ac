"""From phrases to named features, with the same fit on an untrained network beside them."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from encdec.base.config import check_integer, check_number
from encdec.base.errors import InputError
from encdec.features.labels import Labeller
from encdec.features.scoring import score
from encdec.store.feature_file import Dictionary, FeatureSet, Rounded
from encdec.store.phrase_map import rounded
from encdec.training.features.autoencoder import BATCH, Autoencoder
from encdec.training.features.label_table import LabelTable
from encdec.training.features.naming import name_features
from encdec.training.features.vectors import encode_all, strengths_in
from encdec.translator import Translator, intake

MOST_FEATURES, MOST_ACTIVE = 8000, 48
PHRASES_PER_FEATURE = 10
SEEDED = 0.7  # the share of the features that may start as a word's direction
EPOCHS, FEWEST_STEPS = 6.0, 300
MOST_HELD_OUT = 3000
QUIET = 15  # seconds between two reports of progress

Report = Callable[[str], object]


def check_fit(translator: Translator, phrases: Sequence[str]) -> None:
    """Refuse a model that has no one c, and too few phrases."""
    if translator.config.looks_back:
        raise InputError(
            "This model has attention, so no one vector c stands for a phrase, and it has no features."
        )
    fewest, count = max(5 * translator.config.hidden_size, 300), len(set(phrases))
    if count < fewest:
        raise InputError(
            f"Features of this model need at least {fewest:,} different phrases, and these are {count:,}. "
            "The sources that it was trained on will do."
        )


def fit_features(
    translator: Translator,
    phrases: Iterable[str],
    translations: Iterable[str] | None = None,
    *,
    size: int | None = None,
    epochs: float = EPOCHS,
    seed: int = 0,
    cache: Path | None = None,
    report: Report = lambda news: None,
) -> FeatureSet:
    """Fit and name `size` features of c, or as many as the phrases can bear.

    Grammar is named by what the French shows: that of `translations`, or else the model's own. `cache` is a folder
    that keeps the phrases' vectors for another fit.
    """
    epochs, seed = check_number("The epochs", epochs, 0.01, 1000), check_integer("The seed", seed, 0, 2**31)
    pairs = _distinct_pairs(translator, phrases, translations, seed)
    fitted = len(pairs) - min(len(pairs) // 10, MOST_HELD_OUT)
    hidden, labeller = translator.config.hidden_size, Labeller(translator)
    most = max(min(MOST_ACTIVE, hidden // 8), 1)
    if size is None:
        size = max(min(MOST_FEATURES, 8 * hidden, len(pairs) // PHRASES_PER_FEATURE), 2 * most)
    size = check_integer("The size, in features,", size, 2 * most, fitted)
    if translations is None and labeller.reads_translations:
        pairs = _translated(translator, [phrase for phrase, _ in pairs], _progress(report, "Translating"))
    report(f"Reading {len(pairs):,} phrases, of which {len(pairs) - fitted:,} are held out")
    ids = [translator.read(phrase).ids for phrase, _ in pairs]
    table = LabelTable(labeller, pairs[:fitted], ids[:fitted])
    steps = max(round(epochs * fitted / BATCH), FEWEST_STEPS)
    plan = _Plan(labeller, pairs, ids, table, size, most, steps, seed)
    found = plan.fit(translator, cache, translator.fingerprint, report)
    report("Now the same on an untrained network, as a control")
    control = plan.fit(translator.untrained, cache, f"{translator.fingerprint} untrained", report)
    shared = tuple(name for name in found.by_name if name in control.by_name)
    return replace(found, untrained_scores=control.scores, untrained_names=shared)


def _distinct_pairs(
    translator: Translator, phrases: Iterable[str], translations: Iterable[str] | None, seed: int
) -> list[tuple[str, str]]:
    given = intake.check_phrases(phrases)
    targets = (
        [""] * len(given) if translations is None else intake.one_each(given, translations, "translation")
    )
    pairs = list(dict(zip(given, targets, strict=True)).items())
    check_fit(translator, given)
    Random(seed).shuffle(pairs)
    return pairs


def _translated(
    translator: Translator, phrases: list[str], done: Callable[[float], object]
) -> list[tuple[str, str]]:
    texts: list[str] = []
    for start in range(0, len(phrases), 2000):
        texts += [result.text for result in translator.translate_batch(phrases[start : start + 2000], 1)]
        done(len(texts) / len(phrases))
    return list(zip(phrases, texts, strict=True))


def _progress(report: Report, work: str) -> Callable[[float], None]:
    """Reports the share that is done, now and then."""
    began = last = time.monotonic()
    report(work)

    def done(share: float) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= QUIET:
            last = now
            report(f"{work}: {share:.0%}, {(now - began) * (1 / share - 1):.0f} s to go")

    return done


@dataclass(frozen=True)
class _Plan:
    """All that the fit and its control have in common. The phrases past the table's are held out."""

    labeller: Labeller
    pairs: Sequence[tuple[str, str]]
    ids: Sequence[list[int]]
    table: LabelTable
    size: int
    most: int
    steps: int
    seed: int

    @torch.no_grad()
    def fit(self, translator: Translator, cache: Path | None, key: str, report: Report) -> FeatureSet:
        vectors, fitted = self._vectors(translator, cache, key, report), len(self.table.words)
        words = self.table.commonest_words(int(SEEDED * self.size))
        autoencoder = Autoencoder(vectors[:fitted], words, self.size, self.most, self.seed)
        autoencoder.train(self.steps, _progress(report, f"Fitting {self.size:,} features"))
        centre, readers, biases, directions = autoencoder.in_units_of_c()
        found = Dictionary(
            centre, Rounded(*rounded(readers)), biases, Rounded(*rounded(directions)), self.most
        )
        strengths = strengths_in(found, vectors[:fitted], _progress(report, "Naming them"))
        naming = name_features(strengths, self.table)
        features = FeatureSet(
            **vars(found), **vars(naming), phrases=fitted, fingerprint=translator.fingerprint
        )
        held_out = self.pairs[fitted:], vectors[fitted:]
        scores = score(features, self.labeller, *held_out, lambda word: word not in self.table.common)
        report(f"{scores.named:,} have a name, and they explain {scores.explained:.1%} of the variance of c")
        return replace(features, scores=scores)

    def _vectors(self, translator: Translator, cache: Path | None, key: str, report: Report) -> np.ndarray:
        if cache is None:
            return encode_all(translator, self.ids, _progress(report, "Encoding"))
        whose = "\n".join([key, *(phrase for phrase, _ in self.pairs)]).encode(errors="replace")
        path = cache / f"{hashlib.sha256(whose).hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.load(path)
        vectors = self._vectors(translator, None, key, report)
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, vectors)
        return vectors
