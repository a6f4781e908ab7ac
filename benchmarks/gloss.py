"""Whether the word list glosses what the model writes, leaves a right translation alone, and notices a lost noun."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean

import encdec
from encdec.base.words import folded, split_words
from encdec.corpus import Pair, read_pairs
from encdec.gloss import gloss
from encdec.store.word_list import FILE
from scripts.word_list import rows

from .report import Rows, target

DETERMINERS = (
    "le la les l' un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos"
)


def without_a_noun(pairs: Sequence[Pair], dictionary: Path) -> Iterator[tuple[str, str, str]]:
    """The source, the reference less one noun, and that noun's English. It follows a determiner in the reference."""
    english, determiners = defaultdict(set), DETERMINERS.split()
    for word, french, kind, *_ in rows(dictionary):
        for ours, theirs in product(["", "s"], ["", "s", "x"]) if kind == "n" else ():
            english[folded(french) + theirs].add(folded(word) + ours)
    for source, reference in pairs:
        read, words = {*map(folded, split_words(source))}, split_words(reference)
        after = (j for j in range(1, len(words)) if folded(words[j - 1]) in determiners)
        if nouns := sorted((j, noun) for j in after for noun in english[folded(words[j])] & read):
            j, noun = Random(source).choice(nouns)
            yield source, " ".join(words[:j] + words[j + 1 :]), noun


def measure(data: Path, name: str = "wide.dev.tsv") -> Rows:
    t, pairs = encdec.load(), read_pairs(data / name).pairs
    assert t.folder is not None
    results = t.translate_batch(dict.fromkeys(source for source, _ in pairs))
    glossed = [bool(word) for result in results for word in gloss(t, result.source, result.text).glosses]
    marked = [bool(found.lost or found.added) for found in (gloss(t, *pair) for pair in pairs)]
    cut = without_a_noun(pairs, data / "wiktionary.tsv.gz")
    noticed = [noun in map(folded, gloss(t, source, rest).lost) for source, rest, noun in cut]
    size = (t.folder / FILE).stat().st_size / 1e6

    def row(what: str, found: list[bool], **bound: float) -> list[str]:
        return [
            f"{what}, of {len(found):,}",
            f"{fmean(found):.1%}",
            target(100 * fmean(found), **bound, unit="%"),
        ]

    return [
        ["The word list", "Measured", "Target"],
        row("Words that the model wrote with a gloss", glossed, at_least=95),
        row("References with any mark", marked, at_most=15),
        row("Deleted nouns whose English is marked", noticed, at_least=80),
        ["Its size", f"{size:.2f} MB", target(size, at_most=1, unit=" MB")],
    ]
