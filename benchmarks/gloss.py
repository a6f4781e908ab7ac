"""Whether the word list glosses what the model writes, leaves a right translation alone, and notices a lost word."""

import re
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
from scripts.release import visitors
from scripts.release.word_list import rows

from .report import Rows, target

DETERMINERS = (
    "le la les l' un une des du au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos"
)
NEGATION = re.compile(r"(?i)\b(?:not|never|cannot|\w+n't)\b")
NE_PAS = re.compile(r"(?i)\b(?:ne |n')(.*?)\b(?:pas|jamais)\b")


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


def without_a_negation(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """The pairs that deny on both sides, each with its reference's first "ne … pas" or "ne … jamais" deleted."""
    for source, reference in pairs:
        if NEGATION.search(source) and NE_PAS.search(reference):
            yield source, NE_PAS.sub(r"\1", reference, count=1)


def measure(data: Path) -> Rows:
    t, wide = encdec.load(), read_pairs(data / "wide.dev.tsv").pairs
    assert t.folder is not None
    tried = visitors.answer(t, visitors.TEST)
    right = [(result.source, result.text) for _, result, is_right in tried if is_right]
    wrong = [(result.source, result.text) for _, result, is_right in tried if not is_right]
    results = t.translate_batch(dict.fromkeys(source for source, _ in wide))
    glossed = [bool(word) for result in results for word in gloss(t, result.source, result.text).glosses]

    def marked(pairs: Sequence[Pair]) -> list[bool]:
        return [bool(found.lost or found.added) for found in (gloss(t, *pair) for pair in pairs)]

    def nouns_noticed(pairs: Sequence[Pair]) -> list[bool]:
        cut = without_a_noun(pairs, data / "wiktionary.tsv.gz")
        return [noun in map(folded, gloss(t, source, rest).lost) for source, rest, noun in cut]

    def negations_noticed(pairs: Sequence[Pair]) -> list[bool]:
        return [any(map(NEGATION.search, gloss(t, *pair).lost)) for pair in without_a_negation(pairs)]

    def row(what: str, found: list[bool], **bound: float) -> list[str]:
        verdict = target(100 * fmean(found), **bound, unit="%") if bound else ""
        return [f"{what}, of {len(found):,}", f"{fmean(found):.1%}", verdict]

    size = (t.folder / FILE).stat().st_size / 1e6
    return [
        ["The word list", "Measured", "Target"],
        row("Visitors' test inputs: right translations with a mark", marked(right), at_most=2),
        row("Visitors' test inputs: wrong translations with a mark", marked(wrong)),
        row("Visitors' test inputs: deleted nouns that are marked", nouns_noticed(right), at_least=75),
        row(
            "Visitors' test inputs: deleted negations that are marked", negations_noticed(right), at_least=95
        ),
        row("Wide dev: words that the model wrote with a gloss", glossed, at_least=95),
        row("Wide dev: references with a mark", marked(wide), at_most=15),
        row("Wide dev: deleted nouns that are marked", nouns_noticed(wide), at_least=75),
        row("Wide dev: deleted negations that are marked", negations_noticed(wide), at_least=95),
        ["Its size", f"{size:.2f} MB", target(size, at_most=1.5, unit=" MB")],
    ]
