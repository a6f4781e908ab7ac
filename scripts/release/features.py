"""Remake the features of the bundled model's c, from sentences that are in no dev or test set.

scripts.ship calls `remake`. Alone: python -m scripts.release.features DATA_FOLDER [MODEL_FOLDER]
"""

import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import encdec
from encdec import InputError, Translator
from encdec.base.text import match_key
from encdec.corpus import Pair
from encdec.store.feature_file import FeatureSet
from encdec.training.features import fit_features
from encdec.training.processor import keep_freed_memory

from ..distil.work import all_rows, unpack
from ..tables import ROOT
from ..teach import written

WORK = ROOT / "runs"  # which keeps the unpacked inputs, and the vectors
MOST_WORDS = 12
EPOCHS = 8
# The most that are taken from the files of each pattern.
SOURCES = {
    "real/tatoeba-sentences.tsv": 120_000,
    "real/more-tatoeba-sentences.tsv": 15_000,
    "real/diabla.tsv": 5000,
    "real/african-storybook.tsv": 2000,
    "real/names-numbers-dates-and-durations.tsv": 3000,
    "real/phrase-pairs.tsv": 50_000,
    "taught/*.tsv": 250_000,
}


def corpus(data: Path, inputs: Path) -> list[Pair]:
    """Short sentences and phrases, each with its French, which shows its grammar."""
    unpack(data, inputs)
    tests = [*data.glob("*.dev.tsv"), *data.glob("*.test.tsv"), *(ROOT / "assets").glob("*.test.tsv")]
    held_out = {match_key(row[0]) for row in all_rows(tests) if row[0]}
    chosen, random = dict(written.phrases_and_sentences()), Random(0)
    for pattern, most in SOURCES.items():
        rows = all_rows(sorted(inputs.glob(pattern)))
        short = list({row[0]: row[1] for row in rows if len(row[0].split()) <= MOST_WORDS}.items())
        chosen |= random.sample(short, min(most, len(short)))
    return [pair for pair in chosen.items() if match_key(pair[0]) not in held_out]


def remake(translator: Translator, data: Path, work: Path = WORK) -> None:
    """Features that are these weights' are kept, since history keeps each version."""
    assert translator.folder is not None
    with suppress(InputError):
        FeatureSet.load(translator.folder, translator.fingerprint)
        return
    keep_freed_memory()
    english, french = zip(*corpus(data, work / "inputs"), strict=True)
    found = fit_features(translator, english, french, epochs=EPOCHS, cache=work / "vectors", report=print)
    found.save(translator.folder)


if __name__ == "__main__":
    remake(encdec.load(*sys.argv[2:3]), Path(sys.argv[1]))
