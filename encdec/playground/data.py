"""The pairs that a run learns from, and the unseen ones that it is tested on, which it never meets in training."""

import re
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from encdec.base.config import check_integer
from encdec.base.errors import InputError
from encdec.base.text import normalise
from encdec.playground.tasks import Task, Tuning
from encdec.playground.vocabulary import Vocabulary, symbols

MOST_PAIRS = 200
MOST_CHARACTERS = 24  # on either side of a pair
MOST_DISTINCT = 120  # characters, on either side of all the pairs
UNSEEN_SHARE = 0.1  # at most, of the inputs of one length
UNSEEN_PAIRS = 160  # at most, over all lengths

_SEPARATORS = ("\t", "→", "->", "=", ",")
_RESERVED = re.compile("[▁▅\0\ufffd\ud800-\udfff]")  # by the tokenizer


class Pair(NamedTuple):
    source: str
    target: str
    length: int  # as the task counts it: the digits of the larger number, or else the source's symbols


class Drawn:
    """A task's pairs, drawn afresh for every batch. The unseen ones are the same for every seed."""

    def __init__(self, task: Task, longest: int | None) -> None:
        self._task, self.languages = task, task.languages
        self.usual = task.usual
        self.vocabularies = Vocabulary(task.characters[0]), Vocabulary(task.characters[1])
        self.longest = task.longest
        if longest is not None:
            if task.longest is None:
                raise InputError(f"“{task.label}” has inputs of their own lengths. Leave out the length.")
            self.longest = check_integer("The length", longest, *task.length_limits)
        self._lengths = range(1, (self.longest or 1) + 1)
        self.seen: list[Pair] = []  # there is no fixed list of them
        self.unseen = self._hold_out()
        self._held_out = {pair.source for pair in self.unseen}

    def answer(self, source: str) -> str | None:
        """The right answer, if there is one."""
        return self._task.rule(source)

    def batch(self, random: Random, size: int) -> list[Pair]:
        """Long inputs come more often, in proportion to their length, since there is more of them to learn."""
        pairs = []
        for length in random.choices(self._lengths, self._lengths, k=size):
            source = self._task.draw(random, length)
            while source in self._held_out:
                source = self._task.draw(random, length)
            pairs.append(self._pair(source, length))
        return pairs

    def _pair(self, source: str, length: int) -> Pair:
        return Pair(source, self.answer(source) or "", length if self.longest else len(symbols(source)))

    def _hold_out(self) -> list[Pair]:
        """Single digits all stay in training: with one held out, nothing would say what to do with it alone."""
        pairs: list[Pair] = []
        lengths = self._lengths[1:] or self._lengths
        each = UNSEEN_PAIRS // len(lengths)
        for length in lengths:
            random = Random(length)
            drawn = list(
                dict.fromkeys(self._task.draw(random, length) for _ in range(round(each / UNSEEN_SHARE)))
            )
            pairs += [self._pair(source, length) for source in drawn[: round(UNSEEN_SHARE * len(drawn))]]
        return pairs


class Listed:
    """Someone's own pairs. Of ten inputs or more, one in ten is kept unseen."""

    languages, longest = ("source", "target"), None
    usual = Tuning(hidden_size=48)

    def __init__(self, given: Iterable[tuple[str, str]]) -> None:
        pairs = _checked(given)
        self._answers = {pair.source: pair.target for pair in reversed(pairs)}
        sources, targets = "".join(pair.source for pair in pairs), "".join(pair.target for pair in pairs)
        if max(len(set(sources)), len(set(targets))) > MOST_DISTINCT:
            raise InputError(
                f"A side of the pairs may have {MOST_DISTINCT} different characters, and one has more."
            )
        self.vocabularies = Vocabulary(sources), Vocabulary(targets)
        held_out = Random(0).sample(sorted(self._answers), int(UNSEEN_SHARE * len(self._answers)))
        self.seen = [pair for pair in pairs if pair.source not in held_out]
        self.unseen = [pair for pair in pairs if pair.source in held_out]

    def answer(self, source: str) -> str | None:
        """The right answer, if the source is listed."""
        return self._answers.get(source)

    def batch(self, random: Random, size: int) -> list[Pair]:
        return random.sample(self.seen, min(size, len(self.seen)))


def _checked(given: Iterable[tuple[str, str]]) -> list[Pair]:
    if not isinstance(given, Iterable):
        raise InputError("Give the name of a task, or a list of pairs such as [('cat', 'cats')].")
    pairs = []
    for number, pair in enumerate(given, 1):
        if number > MOST_PAIRS:
            raise InputError(
                f"The Playground takes up to {MOST_PAIRS} pairs, and these are more. Leave some out."
            )
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(isinstance(x, str) for x in pair)):
            raise InputError(f"Pair {number} must be two texts: an input and its answer.")
        source, target = map(normalise, pair)
        for text in (source, target):
            if not 0 < len(text) <= MOST_CHARACTERS:
                raise InputError(
                    f"Pair {number} has a side of {len(text)} characters. Each must have 1 to {MOST_CHARACTERS}."
                )
            if reserved := _RESERVED.search(text):
                raise InputError(
                    f"Pair {number} has U+{ord(reserved[0]):04X}, which no token can hold. Remove it."
                )
        pairs.append(Pair(source, target, len(symbols(source))))
    if not pairs:
        raise InputError("There are no pairs. Give at least one, such as: cat → cats")
    return list(dict.fromkeys(pairs))


def parse_pairs(text: str) -> list[tuple[str, str]]:
    """One pair to a line. The sides are parted by the first of `_SEPARATORS` that the line has just once."""
    pairs = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line:
            separator = next((one for one in _SEPARATORS if line.count(one) == 1), None)
            if separator is None:
                raise InputError(
                    f"Line {number} is not one pair. Put one tab, arrow, = or comma between the input and its answer."
                )
            source, _, target = line.partition(separator)
            pairs.append((source, target))
    return pairs
