"""The one normalisation of text, for training and serving alike."""

import re
import unicodedata

from encdec.config import MAX_CHARACTERS
from encdec.errors import InputError

_FOLDED = str.maketrans(dict.fromkeys("’‘ʼ", "'") | dict.fromkeys("\u200b\u2060\ufeff", " "))
_WORD = re.compile(r"\w+(?:'\w+)?")
_FINAL_PUNCTUATION = re.compile(r"[\s.!?…。！？]+$")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han: with no spaces to go by, each character is a word
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u0dff])"
WORD = rf"\d+(?:[.,]\d+)+|{_LETTER}+(?:['-]{_LETTER}+)*|[{UNSPACED}]"
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_WORD = re.compile(r"\W+")


def normalise(text: str) -> str:
    """NFC, straight apostrophes, and single plain spaces in place of any other kind."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_FOLDED))
    return " ".join(text.split())


def check_phrase(text: object, name: str = "The phrase") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is too long: the limit is {MAX_CHARACTERS:,} characters. Shorten it.")
    if not normalise(text):
        raise InputError(f"{name} is empty. Type a word or a short sentence.")
    return text


def fold_capitals(text: str) -> str:
    """Lower-case a phrase in ALL CAPS, or else its shouted words. Short ones such as "US" stay."""
    if text[1:].islower():
        return text
    if text.isupper() and sum(map(str.isupper, text)) > 1:
        return text.lower()
    return _WORD.sub(lambda m: m[0].lower() if len(m[0]) > 3 and m[0].isupper() else m[0], text)


def strip_final_punctuation(text: str) -> str:
    return _FINAL_PUNCTUATION.sub("", text) or text


def casual(text: str) -> str:
    """As typed in a hurry: lower case, with no final punctuation."""
    return strip_final_punctuation(text).lower()


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(WORD, text)]


def searchable(text: str) -> str:
    """Without case or accents, so that "ete" is found in "Été"."""
    letters = unicodedata.normalize("NFKD", normalise(text).casefold().replace("œ", "oe").replace("æ", "ae"))
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters))


def match_key(text: str) -> str:
    """What two phrases share when they differ only in case, spacing and punctuation."""
    return _NOT_WORD.sub("", unicodedata.normalize("NFC", text).casefold()) or text
