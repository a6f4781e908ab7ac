"""Phrase pairs from sentence pairs: align the words, take the consistent spans, keep the frequent, clean ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from encdec.base.config import check_integer
from encdec.base.errors import InputError
from encdec.base.text import character_classes, normalise, word_spans
from encdec.base.words import ELIDED
from encdec.corpus import Pair
from encdec.training.data.word_links import Aligner

Links = list[tuple[int, int]]
Words = tuple[str, ...]

_LONGEST_SENTENCE = 100
_RARE_TRANSLATION = 0.1  # of a source's occurrences; rarer pairs are mostly misalignments


class PhrasePair(NamedTuple):
    source: str
    target: str
    seen: int


def extract_phrases(
    pairs: Sequence[Pair],
    max_words: int = 5,
    min_count: int = 4,
    per_source: int = 2,
    report: Callable[[str], None] = lambda message: None,
) -> list[PhrasePair]:
    """The phrase table of a corpus, most frequent first."""
    check_integer("max_words", max_words, 1, 20)
    check_integer("min_count", min_count, 1, 10**9)
    check_integer("per_source", per_source, 1, 1000)
    split = [(words(source), words(target)) for source, target in pairs]
    kept = [pair for pair in split if all(0 < len(side) <= _LONGEST_SENTENCE for side in pair)]
    if not kept:
        raise InputError(f"No pair has 1 to {_LONGEST_SENTENCE} words a side. Split the text into sentences.")
    report(
        f"Aligning {len(kept):,} pairs; skipped {len(split) - len(kept):,} over {_LONGEST_SENTENCE} words."
    )
    sources, targets = (_truecase(side) for side in zip(*kept, strict=True))
    links = align(sources, targets)
    report("Extracting phrase pairs.")
    return phrase_table(sources, targets, links, max_words, min_count, per_source)


def words(text: str) -> Words:
    """With each mark of punctuation as a word of its own."""
    found: list[str] = []
    for i, part in enumerate(ELIDED.split(normalise(text))):
        ends, place = {0: len(part)} if i % 2 else dict(word_spans(part)), 0
        while place < len(part):
            found.append(part[place : (place := ends.get(place, place + 1))])
    return tuple(word for word in found if word != " ")


def align(sources: Sequence[Words], targets: Sequence[Words]) -> list[Links]:
    """Word links in each sentence pair: those that either direction finds more likely than not."""
    lowered = ([[word.lower() for word in sentence] for sentence in side] for side in (sources, targets))
    links: list[Links] = [[] for _ in sources]
    for block, forward, backward in Aligner(*lowered).chances():
        for row, i, j in np.argwhere(np.maximum(forward, backward) > 0.5).tolist():
            links[block.rows[row]].append((i, j))
    return links


def consistent_spans(links: Links, max_words: int) -> Iterator[tuple[slice, slice]]:
    """Source and target spans that begin and end on linked words, with no link from inside to outside."""
    to_target, to_source = defaultdict(list), defaultdict(list)
    for i, j in links:
        to_target[i].append(j)
        to_source[j].append(i)
    for start in sorted(to_target):
        low = high = to_target[start][0]
        for end in range(start, start + max_words):
            if end in to_target:
                low, high = min(low, *to_target[end]), max(high, *to_target[end])
                if all(start <= i <= end for j in range(low, high + 1) for i in to_source.get(j, ())):
                    yield slice(start, end + 1), slice(low, high + 1)


def phrase_table(
    sources: Sequence[Words],
    targets: Sequence[Words],
    links: Sequence[Links],
    max_words: int,
    min_count: int,
    per_source: int,
) -> list[PhrasePair]:
    frequent = _frequent_phrases(sources, max_words, min_count)
    translations: dict[Words, Counter[Words]] = defaultdict(Counter)
    for source, target, linked in zip(sources, targets, links, strict=True):
        for source_span, target_span in consistent_spans(linked, max_words):
            if source[source_span] in frequent:
                translations[source[source_span]][target[target_span]] += 1
    table = []
    for source, counts in translations.items():
        clean = [
            (target, n) for target, n in counts.most_common() if n >= min_count and _clean(source, target)
        ]
        for target, n in clean[:per_source]:
            if n >= _RARE_TRANSLATION * frequent[source] and 3 * n >= clean[0][1]:
                table.append(PhrasePair(_join(source), _join(target), n))
    return sorted(table, key=lambda pair: (-pair.seen, pair.source, pair.target))


def _frequent_phrases(sentences: Sequence[Words], max_words: int, min_count: int) -> dict[Words, int]:
    """Counted one length at a time, since only a frequent phrase can grow into a longer frequent one."""
    frequent: dict[Words, int] = {}
    for n in range(1, max_words + 1):
        phrases = (sentence[i : i + n] for sentence in sentences for i in range(len(sentence) - n + 1))
        counts = Counter(p for p in phrases if p[-1][0].isalnum() and (n == 1 or p[:-1] in frequent))
        frequent |= {phrase: count for phrase, count in counts.items() if count >= min_count}
    return frequent


def _clean(source: Words, target: Words) -> bool:
    def numbers(phrase: Words) -> list[str]:
        return re.findall(r"\d", "".join(phrase))

    return (
        all(word[0].isalnum() for word in target)
        and not (source[-1].endswith("'") or target[-1].endswith("'"))
        and len(target) <= 2 * len(source) + 2
        and len(source) <= 2 * len(target) + 1
        and numbers(source) == numbers(target)
        and not any(
            a == b and len(a) > 4 for a, b in pairwise(target)
        )  # "nous nous" is French; more is a stutter
    )


def _truecase(sentences: Sequence[Words]) -> list[Words]:
    """Give each first word the case that it usually has inside a sentence."""
    inside = Counter(word for s in sentences for before, word in pairwise(s) if before not in '.!?:"«-–')
    return [s if inside[s[0]] > inside[s[0].lower()] else (s[0].lower(), *s[1:]) for s in sentences]


def _join(phrase: Words) -> str:
    gaps = (
        "" if a[-1] == "'" or "u" in character_classes(a[-1] + b[0]) else " " for a, b in pairwise(phrase)
    )
    return phrase[0] + "".join(gap + word for gap, word in zip(gaps, phrase[1:], strict=True))
