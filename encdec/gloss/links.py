"""Which words of a source and its translation answer to each other, by the word list."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from encdec.base.text import searchable
from encdec.base.words import folded
from encdec.store.word_list import JOINER, Entry, Expression, Side, WordList, akin

SAME, PLAIN = 9, 5  # strengths: of a word with itself, and from which a link gives the gloss
UNLISTED, NAME, NUMBER = (
    (50, 50),
    (20, 2),
    (2, 1),
)  # how often in 100 such words go unanswered, and are dropped

_THOUSANDS = re.compile(r"\d{1,3}(?:[, ]\d{3})+(?:[.,]\d+)?")

Links = dict[tuple[int, int], int]  # the strength of a source place with a target place


class Word(NamedTuple):
    text: str
    key: str
    bare: str  # without accents
    entry: Entry
    partners: dict[str, int]  # by key
    listed: bool  # as it is, and not by a word with another ending
    free: int = 0  # how often in 100 it goes unanswered in an expression that stands around it

    @property
    def unanswered(self) -> int:
        return max(self.entry.unanswered, self.free)

    @property
    def dropped(self) -> int:
        return max(self.entry.dropped, self.free)

    @property
    def readings(self) -> list[str]:
        """A source word's key, and the words that it may be a spelling of."""
        return [self.key, *(word for other in self.partners for word in other.split(JOINER))]


class Couple(NamedTuple):
    """Words that answer to each other only as a whole."""

    source: range
    target: range


class Linked(NamedTuple):
    read: list[Word]
    wrote: list[Word]
    links: Links  # of single words
    couples: list[Couple]  # the likeliest first. They may overlap
    expressions: list[
        tuple[range, Expression]
    ]  # those in the translation, whether or not the source has their partner

    def fits(self) -> dict[tuple[int, int], float]:
        """How well each link suits its place: by its neighbours' links, and then by nearness to the diagonal."""
        around = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2)]
        return {
            (i, j): sum(self.links.get((i + a, j + b), 0) >= PLAIN for a, b in around)
            - abs(i / len(self.read) - j / len(self.wrote))
            for i, j in self.links
        }


def link(listed: WordList, source_words: Sequence[str], words: Sequence[str]) -> Linked:
    """Look up the words of a source and its translation, and find every way in which they may answer each other."""
    read, wrote = _sentence(listed, "s", source_words), _sentence(listed, "t", words)
    links = {(i, j): n for i, e in enumerate(read) for j, f in enumerate(wrote) if (n := _strength(e, f))}
    expressions = list(listed.expressions("t", [word.key for word in wrote]))
    return Linked(
        read, wrote, links, [*_same_numbers(read, wrote), *_couples(read, expressions)], expressions
    )


def _sentence(listed: WordList, side: Side, texts: Sequence[str]) -> list[Word]:
    words = [_word(listed, side, text) for text in texts]
    for places, expression in listed.expressions(side, [word.key for word in words]):
        for place, rate in zip(places, expression.unanswered, strict=True):
            words[place] = words[place]._replace(free=max(words[place].free, rate))
    return words


@lru_cache(maxsize=4096)
def _word(listed: WordList, side: Side, text: str) -> Word:
    key = folded(text)
    entry = listed.find(side, key)
    exact = entry is not None and entry.word == key
    if entry is None:
        entry = Entry(key, *_usual_rates(text), False, {})
    partners = {folded(other): n for other, n in entry.partners.items()}
    return Word(text, key, searchable(key), entry, partners, exact)


def _usual_rates(unlisted: str) -> tuple[int, int]:
    if not any(map(str.isalpha, unlisted)):
        return NUMBER
    return NAME if unlisted.istitle() else UNLISTED


def _strength(e: Word, f: Word) -> int:
    for key in (*e.readings, e.entry.word, e.key.removesuffix("'s")):
        if key in f.partners:
            return f.partners[key]
    if e.entry.minor or f.entry.minor:
        return 0
    if e.bare.replace(",", ".") == f.bare.replace(",", "."):
        return SAME
    if akin(e.bare, f.bare):  # they may be false friends, so the gloss stays the list's
        return 1 if f.partners else SAME
    forms = (e.key + "s", e.key.removesuffix("s"))  # of a word too short to have a stem
    near = (n for other, n in f.partners.items() if other in forms or akin(other, e.key))
    return min(max(near, default=0), PLAIN - 1)


def _same_numbers(read: Sequence[Word], wrote: Sequence[Word]) -> Iterator[Couple]:
    """2,500 is 2 500 and 2500."""
    for (source, one), (target, other) in product(_numbers(read), _numbers(wrote)):
        if one == other:
            yield Couple(source, target)


def _numbers(words: Sequence[Word]) -> Iterator[tuple[range, str]]:
    """Each run of words that can be read as one number, and that number with no separator of thousands."""
    for start, first in enumerate(words):
        text, end = first.key, start + 1
        if not text[0].isdigit():
            continue
        while end < len(words) and _THOUSANDS.fullmatch(longer := f"{text} {words[end].key}"):
            text, end = longer, end + 1
        if _THOUSANDS.fullmatch(text):
            text = re.sub(r"[, ](?=\d{3}(?!\d))", "", text)
        yield range(start, end), text.replace(",", ".")


def _couples(read: Sequence[Word], expressions: Sequence[tuple[range, Expression]]) -> list[Couple]:
    """The listed expressions that stand on both sides, those with the longest source first."""
    keys, found = [word.key for word in read], []
    for target, entry in expressions:
        for partner, strength in entry.partners.items():
            wanted = folded(partner).split(JOINER)
            for start in range(len(keys)):
                if keys[start : start + len(wanted)] == wanted:
                    source = range(start, start + len(wanted))
                    found.append(((len(source), strength, len(target)), Couple(source, target)))
    return [couple for _, couple in sorted(found, key=lambda one: one[0], reverse=True)]
