"""Variations on training pairs, for what visitors type and corpora lack."""

import math
import re
from collections.abc import Callable
from functools import partial
from random import Random

from encdec.base.text import casual, lower, strip_final_punctuation
from encdec.corpus import Pair
from encdec.model.tokenizer import UNKNOWN_TEXT
from encdec.training.recipe import Augmentation

# A whole number on its own: not part of 3.5, 10:30, 2nd, twenty-two or 1 000.
_ALONE = r"(?<![\w.,:'-])(?<!\d ){}(?![\w'-]|[.,: ]\d)"
_NUMBER = re.compile(_ALONE.format(r"(?:[2-9]|[1-9]\d{1,3})"))
_SCALE_WORDS = re.compile(r"hundred|thousand|dozen|o'clock|\bthe \w+ of\b")
_MISTYPED = re.compile(r"\b[a-z]{4,}\b")
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 2, y) for y, row in enumerate(_ROWS) for x, key in enumerate(row)}
_NEAR = {key: [k for k in _KEYS if 0 < math.dist(_KEYS[k], at) < 1.2] for key, at in _KEYS.items()}


class Augmenter:
    def __init__(self, settings: Augmentation, random: Random, language: str = "") -> None:
        self.settings, self.random = settings, random
        hurried = partial(casual, language=language)
        self.typings: list[Callable[[str], str]] = [
            hurried,
            hurried,
            partial(lower, language=language),
            strip_final_punctuation,
        ]
        self.number_words = [
            (
                source,
                re.compile(_ALONE.format(re.escape(source))),
                re.compile(_ALONE.format(re.escape(target))),
            )
            for source, target in settings.number_words
        ]

    def __call__(self, pair: Pair) -> Pair:
        settings, chance = self.settings, self.random.random
        chance()  # A saved run resumes on the batches that its seed gave, and those count this draw.
        if chance() < settings.numbers:
            pair = self._swap_number(*pair)
        source, target = pair
        if chance() < settings.casual:
            source = self.random.choice(self.typings)(source)
            if chance() < settings.apostrophes:
                source = source.replace("'", "") or source
        if settings.typos and chance() < settings.typos:
            source = self._mistype(source)
        if chance() < settings.unknown:
            source += self.random.choice(["", " "]) + UNKNOWN_TEXT
        return source, target

    def _mistype(self, text: str) -> str:
        """Names are left alone: a misspelt one is another name, and should be copied as it is."""
        if not (words := _MISTYPED.findall(text)):
            return text
        word = self.random.choice(words)
        i = self.random.randrange(1, len(word))
        near, rest = self.random.choice(_NEAR[word[i]]), word[i + 1 :]
        slips = [word[:i], word[: i + 1] + word[i], word[:i] + near, word[: i - 1] + word[i] + word[i - 1]]
        return re.sub(rf"\b{word}\b", self.random.choice(slips) + rest, text, count=1)

    def _swap_number(self, source: str, target: str) -> Pair:
        if (numbers := _NUMBER.findall(source)) and sorted(numbers) == sorted(_NUMBER.findall(target)):
            swaps = {old: self._number(len(old)) if len(old) < 4 else self._year() for old in numbers}
            return _NUMBER.sub(lambda m: swaps[m[0]], source), _NUMBER.sub(lambda m: swaps[m[0]], target)
        for word, in_source, in_target in self.number_words:
            if word in source and len(in_source.findall(source)) == len(in_target.findall(target)) == 1:
                # Most stay words, or the model would forget them.
                if self.random.random() < 0.4 and not _SCALE_WORDS.search(source):
                    number = self._number(self.random.choice([1, 2, 2, 3, 3, 4]))
                    return in_source.sub(number, source), in_target.sub(number, target)
                break
        return source, target

    def _number(self, digits: int) -> str:
        return str(self.random.randrange(max(2, 10 ** (digits - 1)), 10**digits))

    def _year(self) -> str:
        return str(self.random.randrange(1700, 2100))
