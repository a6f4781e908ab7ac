"""The kinds of English-French pairs that a recipe can generate, and the files that they are made from."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.training.data.grammar import Grammar
from encdec.training.data.lexicon import count_words, dictionary_pairs, fill_gaps, usual_senses
from encdec.training.data.substitution import Substitution


class Generator:
    """Words are replaced in the pairs of `frames`. Those and `senses` choose among the dictionary's senses.

    `dictionary` and `everyday`, which is English text on the subjects that visitors type about, are gzipped.
    """

    def __init__(
        self, frames: Sequence[Pair], senses: Sequence[Pair], dictionary: Path, everyday: Path
    ) -> None:
        self.random = Random(0)
        self.known = count_words(source for source, _ in frames)
        self.everyday = count_words(_lines(everyday)) + self.known
        rows = (line.split("\t") for line in _lines(dictionary))
        shuffled = [*self.random.sample(frames, len(frames)), *senses]
        entries = usual_senses(rows, shuffled, self.everyday, self.known)
        grammar = Grammar(entries, self.random, self.everyday)
        swap = Substitution(frames, grammar)
        self.kinds: dict[str, Callable[[], Iterator[Pair]]] = {
            "dictionary": lambda: dictionary_pairs(entries, self.random),
            "grammar": grammar.sentences,
            "nouns": lambda: swap.replaced("noun", "countable"),
            "names": lambda: swap.replaced("name"),
            "numbers": lambda: swap.replaced("number"),
            "places": lambda: swap.replaced(
                "city", "country_f", "country_m", "language", "day", "month", "colour"
            ),
            "exchanges": swap.exchanged,
        }

    def pairs(self, kind: str, count: int) -> list[Pair]:
        if kind not in self.kinds:
            raise InputError(f"A part cannot generate {kind!r}. Choose from {', '.join(self.kinds)}.")
        return list(islice(self.kinds[kind](), count))

    def fill_gaps(self, pairs: Sequence[Pair], enough: int) -> list[Pair]:
        return fill_gaps(pairs, self.everyday, self.known, enough, self.random)


def _lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()
