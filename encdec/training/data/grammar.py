"""English and French sentences grown together from the rules in `assets/grammar.toml`, which explains them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from itertools import accumulate
from random import Random
from typing import NamedTuple

from encdec.corpus import Pair
from encdec.store.disk import bundled
from encdec.training.data.french import capitalise, join_english, join_french
from encdec.training.data.lexicon import Entry

_SLOT = re.compile(r"\{([a-z_]+\d?)(?:\.(\d))?(?:@(\w+))?\}")
_UNSAYABLE = re.compile(r"[^aeiouy]{3}|[aeiou]{3}|^[^aeiouy]{2}(?<![hlr])|^(.)\1")


class Word(NamedTuple):
    """The forms of a word or of a finished phrase."""

    english: tuple[str, ...]
    french: tuple[str, ...]
    feminine: bool = False

    @classmethod
    def parse(cls, rule: str) -> "Word":
        english, french, *gender = rule.split(" = ") if " = " in rule else (rule, rule)
        return cls(tuple(english.split("|")), tuple(french.split("|")), gender == ["f"])

    @classmethod
    def same(cls, text: str, feminine: bool = False) -> "Word":
        return cls((text,), (text,), feminine)


class Grammar:
    def __init__(self, entries: Sequence[Entry], random: Random, words: Container[str] = ()) -> None:
        """No invented name is one of `words`."""
        self.random, self._words = random, words
        table = tomllib.loads((bundled("assets") / "grammar.toml").read_text("utf-8"))
        self.rules = {
            name: [Word.parse(rule.strip()) for rule in re.split("[;\n]", text) if rule.strip()]
            for name, text in table.items()
        }
        self.rules["woman_name"] = [word._replace(feminine=True) for word in self.rules["woman_name"]]
        self._next_letters: dict[str, list[str]] = defaultdict(list)
        for word in self.rules["man_name"] + self.rules["woman_name"] + self.rules["city"]:
            for i, letter in enumerate(spelt := word.english[0].lower() + " "):
                self._next_letters[spelt[max(i - 1, 0) : i]].append(letter)
        self._drawn: dict[str, Callable[[], Word]] = {
            "number": lambda: Word.same(str(random.randrange(2, 10 ** random.choice([2, 2, 3, 3, 4])))),
            "year": lambda: Word.same(str(random.randrange(1000, 2100))),
            "small": lambda: Word.same(str(random.randrange(2, 100))),
            "sixty": lambda: Word.same(
                f"{random.choice([random.randrange(60), random.randrange(0, 60, 5)]):02}"
            ),
            "cents": lambda: Word.same(f"{random.randrange(100):02}"),
            "invented": self._invented_name,
        }
        for rule, least_forms in (("noun", 1), ("countable", 2)):
            nouns = [entry for entry in entries if entry.gender and len(entry.french) >= least_forms]
            known = [Word(entry.english, entry.french, entry.gender == "f") for entry in nouns]
            self.rules[rule] = known or self.rules["object"]
            if known:
                self._drawn[rule] = partial(self._weighted, known, list(accumulate(e.need for e in nouns)))

    def sentences(self) -> Iterator[Pair]:
        while True:
            word = self.draw("start")
            english, french = join_english(word.english[0]), join_french(word.french[0])
            yield (capitalise(english), capitalise(french)) if english[-1] in ".?!" else (english, french)

    def draw(self, rule: str) -> Word:
        if rule in self._drawn:
            return self._drawn[rule]()
        word = self.random.choice(self.rules[rule])
        slots: dict[str, Word] = {}
        for slot in dict.fromkeys(m[1] for m in _SLOT.finditer(word.english[0] + word.french[0])):
            # Two slots with the same word teach nothing about order, so a repeat is drawn again.
            drawn = self.draw(slot.rstrip("0123456789"))
            slots[slot] = self.draw(slot.rstrip("0123456789")) if drawn in slots.values() else drawn
        if not slots:
            return word

        def fill(side: int, slot: re.Match[str]) -> str:
            forms = (slots[slot[1]].english, slots[slot[1]].french)[side]
            return forms[int(slot[2] or 0) + bool(slot[3] and slots[slot[3]].feminine)]

        english, french = (
            _SLOT.sub(partial(fill, side), text)
            for side, text in enumerate((word.english[0], word.french[0]))
        )
        head = next((slots[m[3]] for m in _SLOT.finditer(word.french[0]) if m[3]), next(iter(slots.values())))
        return Word((english,), (french,), head.feminine)

    def _weighted(self, words: list[Word], cumulative: list[float]) -> Word:
        return self.random.choices(words, cum_weights=cumulative)[0]

    def _invented_name(self) -> Word:
        """Each letter follows the last as it does in some real name, so the name can only be copied."""
        while True:
            name = ""
            while not name.endswith(" "):
                name += self.random.choice(self._next_letters[name[-1:]])
            name = name.strip()
            if 3 <= len(name) <= 8 and not _UNSAYABLE.search(name) and name not in self._words:
                return Word.same(name.capitalize(), name[-1] in "ae")
