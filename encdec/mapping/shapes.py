"""The shape of an English phrase, by rule. The map follows how a sentence begins far more than what it is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

ME, US, THEM, IT, NOUN = "I …", "we, you …", "he, she, they …", "it, this, there …", "other statements"
YES_NO, ASKING, COMMAND = "yes-no questions", "what, where, why …", "commands"
COUNTED, FRAGMENT = "numbers and times", "other fragments"
SHAPES = (ME, US, THEM, IT, NOUN, YES_NO, ASKING, COMMAND, COUNTED, FRAGMENT)

_PRONOUNS = {"i": ME, "we": US, "you": US, "he": THEM, "she": THEM, "they": THEM, "it": IT, "there": IT}
_POINTING = {"this", "that", "these", "those"}
_OWNERS = {"my", "your", "his", "her", "our", "their"}
_ARTICLES = {"the", "a", "an"}
_ASKING = {"what", "where", "why", "how", "who", "when", "which", "whose"}
_JOINING = {"if", "when", "after", "because", "before", "although", "while"}
_PLACING = {"in", "on", "at", "by", "for", "from", "with", "under", "during", "since", "every", "all", "last"}
_URGING = {"please", "let", "don", "never", "do"}
# What follows the verb of a command, and seldom the first word of a statement.
_OBJECTS = (
    _ARTICLES
    | _OWNERS
    | _POINTING
    | {"me", "him", "us", "them", "it", "some", "up", "out", "off", "down", "yourself"}
)
_COUNTING = re.compile(
    r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|(second|minute|hour|day|week|month|year)s?|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)\b"
)
_NEGATED = re.compile(r"n't\b|\b(not|never|cannot|nobody|nothing)\b")
_FUTURE = re.compile(r"'ll\b|\b(will|won't)\b")
_WORD = re.compile(r"[^\W_]+")


class Shape(NamedTuple):
    kind: str  # one of SHAPES
    opening: str  # a finer name, or ""
    trait: str  # "negated", "future" or ""


def shapes(phrases: Sequence[str]) -> list[Shape]:
    """Empty unless they look like English."""
    found = [shape(phrase) for phrase in phrases]
    return found if 4 * sum(bool(one.opening) for one in found) > len(found) else []


def shape(phrase: str) -> Shape:
    text = phrase[:200].lower()
    first, second, *_ = *_WORD.findall(text[:40]), "", ""
    trait = "negated" if _NEGATED.search(text) else "future" if _FUTURE.search(text) else ""
    opening = f"“{first.capitalize()} …”"
    if phrase.endswith("?"):
        return Shape(ASKING, f"{first}-questions", trait) if first in _ASKING else Shape(YES_NO, "", trait)
    if first in _PRONOUNS:
        return Shape(_PRONOUNS[first], f"{opening} sentences", trait)
    if not phrase.endswith((".", "!")):
        return Shape(
            COUNTED if _COUNTING.search(text) else FRAGMENT, "noun phrases" * (first in _ARTICLES), ""
        )
    if first in _POINTING:
        return Shape(IT, "“This …” and “That …”", trait)
    if first in _ARTICLES | _OWNERS | _JOINING:
        return Shape(NOUN, f"{opening} sentences", trait)
    if first in _URGING or (second in _OBJECTS and first not in _PLACING | _ASKING):
        return Shape(COMMAND, "“Let's …” suggestions" * (first == "let"), trait)
    return Shape(NOUN, "", trait)
