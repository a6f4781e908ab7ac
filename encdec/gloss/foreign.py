"""Whether a text is in another language than the one that a model reads, by its word list."""

import re
from collections.abc import Collection

from encdec.base.text import searchable
from encdec.base.words import folded, split_words
from encdec.store.word_list import Entry, Side, WordList, akin
from encdec.translator import Translator

FEWEST_WORDS = 10_000  # a shorter list lacks too much of its own language
SHORT = 3  # letters: so short a word is in most languages
ENOUGH = 2  # evidence

# The commonest words of German, Dutch, Spanish, Italian and Portuguese. An English list has many of them from names.
_NOT_ENGLISH = """
    das der ein eine ich ist nicht und wie du mein guten danke ik het een niet
    el los las una uno es está estoy que qué y yo tengo muy por hola gracias buenos buenas
    il di che sono è ho sei mi ciao grazie buongiorno eu não um uma você olá obrigado obrigada
"""
_OTHERS = {"en": frozenset(_NOT_ENGLISH.split())}
_NO_EVIDENCE = re.compile(r"\d|(.)\1\1|^[b-hj-z]$|^[A-Z]{2,4}$")  # a number, "nooo", a letter or initials


def is_foreign(translator: Translator, text: str) -> bool:
    """Whether the words that speak for another language outweigh those that speak for the source's."""
    listed = translator.word_list
    if listed is None or listed.count("s") < FEWEST_WORDS:
        return False
    others = _OTHERS.get(translator.config.languages[0], ())
    words = enumerate(split_words(text))
    return sum(_evidence(listed, others, word, first=not place) for place, word in words) >= ENOUGH


def _evidence(listed: WordList, others: Collection[str], word: str, first: bool) -> float:
    """Above 0 for another language. A misspelling or a rare word is never enough alone."""
    if _NO_EVIDENCE.search(word):
        return 0
    key = folded(word)
    source, target = _own_entry(listed, "s", key), _own_entry(listed, "t", key)
    may_be_name = word.istitle() and not first
    if key in others and not may_be_name:
        return 1.5 if source else ENOUGH
    if source:
        return _evidence_of_source_word(source, target)
    if may_be_name:
        return 0
    if _is_another_script(listed, key) or (target and not _is_shared(target)):
        return ENOUGH
    if not key.isascii():
        return 1.5
    return 0.5 if listed.find("s", key) else 1


def _evidence_of_source_word(source: Entry, target: Entry | None) -> float:
    """A word of both languages speaks for the one in which it is a function word, as "the" and "le" do."""
    if target is None:
        return -1 if source.minor or len(source.word) > SHORT else 0
    if source.minor == target.minor:
        return 0
    if source.minor:
        return -1
    return 1 if len(target.word) <= SHORT else 0.5


def _own_entry(listed: WordList, side: Side, key: str) -> Entry | None:
    entry = listed.find(side, key)
    return entry if entry and entry.word == key else None


def _is_shared(target: Entry) -> bool:
    """Whether its usual meaning is spelt much the same, as with "versions"."""
    return akin(folded(next(iter(target.partners), "")), target.word)


def _is_another_script(listed: WordList, key: str) -> bool:
    """Whether next to no source word begins with its first letter."""
    return listed.count("s", searchable(key)[:1]) < FEWEST_WORDS / 1000
