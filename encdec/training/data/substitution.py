"""Real pairs with words replaced or exchanged on both sides, so that the rest of the sentence cannot give them away.

A word only ever stands in for one of its own class (a feminine plural noun, a masculine country), so every
agreement in the sentence still holds, and only the word just before it may need respelling.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from encdec.corpus import Pair
from encdec.training.data.french import full_form, join_english, join_french
from encdec.training.data.grammar import Grammar

_NOUNS = ("noun", "countable")
_TOKEN = re.compile(r"\w+(?:-\w+)*")
_DETERMINED = re.compile(
    r"\b(?:the|an?|my|your|his|her|our|their|this|these|those|two|three) (?:\w+ )?$", re.I
)
_WORD_BEFORE = re.compile(r"(?:\b(?i:de|à) )?(?<![\w-])(\w+[ '])$")
_FRENCH_DETERMINED = re.compile(
    r"\b(?:l'|(?:le|la|les|une?|du|des|aux?|[mts](?:on|a|es)|[nv]o(?:tre|s)|leurs?|ce|cet|cette|ces|deux|trois) )$",
    re.I,
)
# Signs that the sentence depends on whether a name is a man's or a woman's.
_GENDERED = re.compile(
    r"\b(?:he|his|him|himself|she|her|herself|man|boy|woman|girl|ils?|elles?|est|sont|étai\w+|été|être|soit|ser[ao]\w*|fut"
    r"|sembl\w+|air|sen\w+|rest\w+|dev\w+n\w+|rend\w*|trouv\w+|seule?|sois|es)\b",
    re.I,
)
# Nouns that mostly say when or how much, where no other noun would do.
_ADVERBIAL = re.compile(
    "(?:second|minute|hour|day|week|weekend|month|year|morning|afternoon|evening|night|time|moment|summer|winter"
    "|bit|lot|way|kind|type|young|little)s?"
)
_NUMBER = re.compile(r"[2-9]|[1-9]\d{1,3}")
_NOT_A_COUNT = re.compile(
    r"\d[.,:]\d|\d \d|hundred|thousand|illion|dozen|o'clock|[ap]\.m|\b(?:the|of|at|us|you|those|these) (?:two|three|\d)"
    r"|(?:two|three) of|heures|\b[A-Z]\w+ \d"
)


class Slot(NamedTuple):
    rule: str  # the grammar's rule for its class
    form: int  # which of that rule's forms
    feminine: bool
    english: str
    french: str

    @property
    def kind(self) -> tuple[str, int, bool]:
        return self[:3]


class Substitution:
    def __init__(self, pairs: Sequence[Pair], grammar: Grammar) -> None:
        self.grammar, self.random = grammar, grammar.random
        self._words: dict[str, set[Slot]] = defaultdict(set)
        for rule in ("noun", "city", "country_f", "country_m", "language", "day", "month", "spelt"):
            for word in grammar.rules[rule]:
                for form, texts in enumerate(zip(word.english, word.french, strict=True)):
                    name = "number" if rule == "spelt" else "countable" if form else rule
                    self._words[texts[0]].add(Slot(name, form, word.feminine or rule == "country_f", *texts))
        for word in grammar.rules["colour"]:
            for form, french in enumerate(word.french):
                if word.french.count(french) == 1:  # "rouge" does not show its gender
                    self._words[word.english[0]].add(Slot("colour", form, False, word.english[0], french))
        self._words["Tom"] = {Slot("name", 0, False, "Tom", "Tom")}
        self._words["Mary"] = {Slot("name", 0, True, "Mary", french) for french in ("Mary", "Marie")}
        self._found = [(pair, slots) for pair in pairs if (slots := self._slots(*pair))]

    def replaced(self, *rules: str) -> Iterator[Pair]:
        """Pairs that have a word of one of these classes, with most of their replaceable words replaced."""
        found = [(pair, slots) for pair, slots in self._found if any(slot.rule in rules for slot in slots)]
        while found:
            pair, slots = self.random.choice(found)
            chosen = [slot for slot in slots if slot.rule in rules or self.random.random() < 0.3]
            yield _rewrite(pair, {slot: self._another(slot) for slot in chosen})

    def exchanged(self) -> Iterator[Pair]:
        """Pairs with two words of one class, in both orders: half with their own words, half with others."""
        found = [
            (pair, a, b)
            for pair, slots in self._found
            for a, b in combinations(slots, 2)
            if a.kind == b.kind and a.french != b.french
        ]
        while found:
            pair, a, b = self.random.choice(found)
            words = [(slot.english, slot.french) for slot in (a, b)]
            if a.rule == "name" or self.random.random() < 0.5:
                words = [self._another(a), self._another(b)]
            yield _rewrite(pair, {a: words[0], b: words[1]})
            yield _rewrite(pair, {a: words[1], b: words[0]})

    def _slots(self, source: str, target: str) -> list[Slot]:
        """The known words that stand exactly once on each side."""
        english, french = Counter(_TOKEN.findall(source)), Counter(_TOKEN.findall(target))
        slots = []
        for word in (word for word, count in english.items() if count == 1):
            known = (
                {Slot("number", 0, False, word, word)}
                if _NUMBER.fullmatch(word)
                else self._words.get(word, ())
            )
            for slot in sorted(slot for slot in known if french[slot.french] == 1)[:1]:
                if slot.rule == "name" and not _GENDERED.search(f"{source} {target}"):
                    slots.append(slot._replace(form=1, feminine=False))  # anyone's name will do
                elif _stands_alone(slot, source, target) and not self._in_compound(slot, source):
                    slots.append(slot)
        return slots

    def _in_compound(self, slot: Slot, source: str) -> bool:
        """Two nouns in a row, as in "plane ticket", are seldom two nouns in a row in French."""
        words = _TOKEN.findall(source)
        place = words.index(slot.english)
        beside = [
            other for word in words[max(place - 1, 0) : place + 2] for other in self._words.get(word, ())
        ]
        return slot.rule in _NOUNS and any(s.rule in _NOUNS and s.english != slot.english for s in beside)

    def _another(self, slot: Slot) -> Pair:
        while True:
            word = self.grammar.draw(slot.rule)
            if slot.rule == "name" and (slot.form or word.feminine == slot.feminine):
                return word.english[0], word.french[0]
            if slot.rule != "name" and (slot.rule not in _NOUNS or word.feminine == slot.feminine):
                return word.english[slot.form if slot.rule != "colour" else 0], word.french[slot.form]


def _stands_alone(slot: Slot, source: str, target: str) -> bool:
    before = [
        text[: _find(word, text).start()] for word, text in ((slot.english, source), (slot.french, target))
    ]
    if slot.rule in _NOUNS:
        return not _ADVERBIAL.fullmatch(slot.english) and bool(
            _DETERMINED.search(before[0]) and _FRENCH_DETERMINED.search(before[1])
        )
    if slot.rule == "language":
        return bool(re.search(r"\b(?:le |l'|en |du |de |parl\w+ )$", before[1]))
    return slot.rule != "number" or not _NOT_A_COUNT.search(f"{source} {target}")


def _find(word: str, text: str) -> re.Match[str]:
    return next(match for match in _TOKEN.finditer(text) if match[0] == word)


def _rewrite(pair: Pair, changes: dict[Slot, Pair]) -> Pair:
    source, target = pair
    # From right to left, so that the places of the others still hold.
    for (start, end), slot in sorted(((_find(s.english, source).span(), s) for s in changes), reverse=True):
        article = re.search(r"(?:\b[Aa]n? )?$", source[:start])
        assert article
        source = source[: article.start()] + join_english(article[0] + changes[slot][0]) + source[end:]
    for (start, end), slot in sorted(((_find(s.french, target).span(), s) for s in changes), reverse=True):
        new = changes[slot][1]
        if (before := _WORD_BEFORE.search(target[:start])) and slot.rule not in ("colour", "number"):
            word = full_form(before[1], slot.feminine, slot.rule == "countable")
            new, start = join_french(target[before.start() : before.start(1)] + word + new), before.start()
        target = target[:start] + new + target[end:]
    return source, target
