"""Pairs whose nouns can give way to others, so that a new noun is met in many sentences."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from encdec.corpus import Pair

from .written import Noun

LONGEST = 14  # English words in a frame
FRAMES_OF_A_NOUN = 40  # so that "book" and "car" do not supply most of the frames
HELD_OUT = 20  # one frame in so many is kept for measuring
ON_TOPIC = 0.5  # the chance that a frame is one that held a noun of the same topic

_WORD = re.compile(r"[\w'-]+")
_ENGLISH_DETERMINER = re.compile(
    r"(?i)(?:\b(?:an?|the|my|your|his|her|its|our|their|this|that|every|no|another|which)|'s) (?:\w+ )?$"
)
_FRENCH_DETERMINER = re.compile(
    r"(?i)\b(?:[ld]'|(?:l[ea]s?|une?|d[eu]s?|aux?|[mts](?:on|a|es)|[nv](?:otre|os)|leurs?|ce(?:t|tte|s)?"
    r"|chaque|quel(?:le|que)?s?|deux|trois|quatre|cinq|six|dix|plusieurs) (?:\w+ )?)$"
)
_INDEFINITE = re.compile(r"(?i)\ban? $")


class Slot(NamedTuple):
    """Where a listed noun stands on both sides. The English span takes in an "a" or "an" just before it."""

    noun: Noun
    english: tuple[int, int]
    french: tuple[int, int]
    indefinite: bool


class Frame(NamedTuple):
    pair: Pair
    slots: list[Slot]

    def filled(self, nouns: Sequence[Noun]) -> Pair:
        """The pair with one of these nouns in each slot."""
        english, french = [], []
        for slot, noun in zip(self.slots, nouns, strict=True):
            english.append(
                (slot.english, f"{noun.article} {noun.english}" if slot.indefinite else noun.english)
            )
            french.append((slot.french, noun.french))
        return _replaced(self.pair[0], english), _replaced(self.pair[1], french)


def _replaced(text: str, changes: list[tuple[tuple[int, int], str]]) -> str:
    for (start, end), new in sorted(changes, reverse=True):
        if start == 0 and text[0].isupper():
            new = new[0].upper() + new[1:]
        text = text[:start] + new + text[end:]
    return text


def has_word(text: str, word: str) -> bool:
    """Whether the word, or run of words, stands whole in the text."""
    return bool(_places(text, word))


def _places(text: str, word: str) -> list[tuple[int, int]]:
    text, word, found = text.lower(), word.lower(), []
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        if not any(letter.isalnum() or letter == "-" for letter in neighbours):
            found.append((start, end))
        start = text.find(word, end)
    return found


def _slots(pair: Pair, listed: dict[str, Noun]) -> Iterator[Slot]:
    source, target = pair
    words, taken = list(_WORD.finditer(source)), set[int]()
    for length in (3, 2, 1):
        for first in range(len(words) - length + 1):
            start, end = words[first].start(), words[first + length - 1].end()
            noun = listed.get(source[start:end].lower())
            covered = set(range(first, first + length))
            if noun is None or covered & taken:
                continue
            taken |= covered
            places = _places(target, noun.french)
            if len(places) != 1 or len(_places(source, noun.english)) != 1:
                continue
            if not _FRENCH_DETERMINER.search(target[: places[0][0]]):
                continue
            if noun.article and not _ENGLISH_DETERMINER.search(source[:start]):
                continue
            article = _INDEFINITE.search(source[:start])
            if article and not noun.article:
                continue
            yield Slot(noun, (article.start() if article else start, end), places[0], bool(article))


def _overlap(slots: list[Slot]) -> bool:
    spans = sorted(slot.french for slot in slots)
    return any(spans[i][1] > spans[i + 1][0] for i in range(len(spans) - 1))


def find_frames(pairs: Iterable[Pair], nouns: Sequence[Noun]) -> tuple[list[Frame], list[Frame]]:
    """The frames to learn from, and those that are kept for measuring."""
    listed = {noun.english.lower(): noun for noun in nouns}
    by_source = {}
    for pair in pairs:
        if pair[0].count(" ") < LONGEST:
            slots = list(_slots(pair, listed))
            if slots and not _overlap(slots):
                by_source[pair[0]] = Frame(pair, slots)
    taught, held_out, used = list[Frame](), list[Frame](), Counter[Noun]()
    for source in sorted(by_source, key=_shuffled):
        frame = by_source[source]
        if min(used[slot.noun] for slot in frame.slots) < FRAMES_OF_A_NOUN:
            used.update(slot.noun for slot in frame.slots)
            (taught if _shuffled(source) % HELD_OUT else held_out).append(frame)
    return taught, held_out


def _shuffled(source: str) -> int:
    return zlib.crc32(source.encode())


class Frames:
    """Frames, by the nouns that they can take."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        self.places: dict[tuple[object, ...], list[tuple[Frame, int]]] = defaultdict(list)
        for frame in frames:
            for number, slot in enumerate(frame.slots):
                self.places[slot.noun.grammar].append((frame, number))
                self.places[slot.noun.grammar, slot.noun.topic].append((frame, number))

    def takes(self, noun: Noun) -> bool:
        """Whether any frame has a slot for it."""
        return bool(self.places[noun.grammar])

    def _draw(self, noun: Noun, random: Random) -> tuple[Frame, int]:
        on_topic = self.places[noun.grammar, noun.topic]
        if len(on_topic) >= 20 and random.random() < ON_TOPIC:
            return random.choice(on_topic)
        return random.choice(self.places[noun.grammar])

    def around(self, noun: Noun, random: Random) -> Pair:
        """A pair that has this noun in one slot, and is otherwise as it was."""
        frame, number = self._draw(noun, random)
        nouns = [slot.noun for slot in frame.slots]
        nouns[number] = noun
        return frame.filled(nouns)

    def using_all(self, wanted: Iterable[Noun], random: Random) -> list[Pair]:
        """Pairs in which each noun stands as often as it is listed. A frame takes as many as it has slots for."""
        shuffled = [noun for noun in wanted if self.takes(noun)]
        random.shuffle(shuffled)
        waiting: dict[object, list[Noun]] = defaultdict(list)
        for noun in shuffled:
            waiting[noun.grammar].append(noun)
        made = []
        for turn in shuffled:
            if not waiting[turn.grammar]:
                continue
            noun = waiting[turn.grammar].pop()
            frame, number = self._draw(noun, random)
            nouns = []
            for i, slot in enumerate(frame.slots):
                others = waiting[slot.noun.grammar]
                if i == number:
                    nouns.append(noun)
                else:
                    nouns.append(others.pop() if others else slot.noun)
            made.append(frame.filled(nouns))
        return made
