"""English as it is typed in a chat, and as it is misspelt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random

from encdec.base.text import casual
from encdec.corpus import Pair

_WORD = re.compile(r"[A-Za-z']+")
LONGEST_RULE = 6  # words


class Respelling:
    """Rules that give other ways to type a word, or a run of words."""

    def __init__(self, rules: dict[str, list[str]]) -> None:
        self.rules = rules

    def matches(self, text: str) -> Iterator[tuple[int, int]]:
        """Where a rule applies. Of those that begin at one word, the longest comes first."""
        words = list(_WORD.finditer(text))
        for first, word in enumerate(words):
            for last in reversed(words[first : first + LONGEST_RULE]):
                if text[word.start() : last.end()].lower() in self.rules:
                    yield word.start(), last.end()

    def anywhere(self, text: str, chance: float, random: Random) -> str:
        """The text with each rule that fits it applied by this chance."""
        pieces, done = [], 0
        for start, end in self.matches(text):
            if start >= done and random.random() < chance:
                pieces += [text[done:start], self._variant(text[start:end], random)]
                done = end
        return "".join(pieces) + text[done:]

    def of_each_rule(self, pairs: Iterable[Pair], count: int, random: Random) -> Iterator[tuple[str, Pair]]:
        """For each variant of each rule, up to `count` pairs, each with its source respelt by that rule."""
        fitting: dict[str, list[tuple[Pair, int, int]]] = defaultdict(list)
        for pair in pairs:
            for start, end in self.matches(pair[0]):
                fitting[pair[0][start:end].lower()].append((pair, start, end))
        for standard, places in fitting.items():
            wanted = count * len(self.rules[standard])
            for pair, start, end in random.choices(places, k=min(wanted, 3 * len(places))):
                source = pair[0]
                yield source[:start] + self._variant(source[start:end], random) + source[end:], pair

    def _variant(self, typed: str, random: Random) -> str:
        variant = random.choice(self.rules[typed.lower()])
        if typed[0].isupper():
            return variant[0].upper() + variant[1:]
        return variant


def as_chat(text: str, chat: Respelling, random: Random) -> str:
    """With some of its words shortened, and mostly with no capitals, apostrophes or final stop."""
    text = chat.anywhere(text, random.choice([0.15, 0.3, 0.6]), random)
    if random.random() < 0.5:
        text = text.replace("'", "")
    if random.random() < 0.5:
        text = text.replace(", ", " ")
    style = random.random()
    if style < 0.65:
        return casual(text)
    if style < 0.85:
        return text.lower()
    return text
