"""The one normalisation of text, for training and serving alike."""

import re
import unicodedata
from functools import lru_cache

from encdec.base.config import MAX_CHARACTERS
from encdec.base.errors import InputError

# Soft hyphens, joiners of no width and marks of direction say only how to lay the text out.
_LAYOUT = "\u00ad\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_FOLDED = str.maketrans(
    dict.fromkeys(_LAYOUT, "")
    | dict.fromkeys("’‘ʼ", "'")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | {"\u200b": " "}
)
_ACCENT_AS_APOSTROPHE = re.compile(r"(?<=[^\W\d])[´`](?=[^\W\d])")
_SHOUTED = re.compile(r"\w+(?:'\w+)?")
_FINAL_PUNCTUATION = re.compile(r"[\s.!?…。！？]+$")
_ACCENT = re.compile("[\u0300-\u036f]")
_DOTLESS_I = ("tr", "az")  # languages in which I is the capital of ı

# These are matched against `character_classes` of a text.
_WORD = re.compile(r"0+(?:[.,]0+)+|[a0][a0m]*(?:['-][a0][a0m]*)*|um*")
_MEANT = re.compile(r"[a0mus*/%#&@]|(?<=0)[^a0mu]+(?=0)|-(?=0)")
_MEANT_IN_FORMULA = re.compile(r"[^ ]|(?<=[a0]) (?=[a0])")


@lru_cache(maxsize=1 << 16)
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] == "M" or character in "\u200c\u200d":  # Persian writes those two inside words
        return "m"
    if category[0] == "L" or character == "_":
        return "u" if unicodedata.name(character, "").startswith(("CJK", "HIRAGANA", "KATAKANA")) else "a"
    return {"N": "0", "S": "s"}.get(category[0], character)


def character_classes(text: str) -> str:
    """Each character by Unicode's class for it: a letter, m mark, 0 number, s symbol, and the rest as it is.

    Han and kana are u: with no spaces to go by, each counts as a word.
    """
    return "".join(map(_kind, text))


def normalise(text: str) -> str:
    """NFC, with straight apostrophes, single plain spaces, and no ligatures or marks of layout."""
    if not text.isascii() or "`" in text:
        text = _ACCENT_AS_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text.translate(_FOLDED)))
    return " ".join(text.split())


def check_phrase(text: object, name: str = "The phrase") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is too long: the limit is {MAX_CHARACTERS:,} characters. Shorten it.")
    if not normalise(text):
        raise InputError(f"{name} is empty. Type a word or a short sentence.")
    return text


def lower(text: str, language: str = "") -> str:
    """`str.lower` would give İ two dots, and a Turkish I one."""
    return (
        (text.replace("I", "ı") if language[:3].strip("-_") in _DOTLESS_I else text).replace("İ", "i").lower()
    )


def fold_capitals(text: str, language: str = "") -> str:
    """Lower-case a phrase in ALL CAPS, or else its shouted words. Short ones such as "US" stay."""
    if text[1:].islower():
        return text
    if text.isupper() and sum(map(str.isupper, text)) > 1:
        return lower(text, language)
    return _SHOUTED.sub(lambda m: lower(m[0], language) if len(m[0]) > 3 and m[0].isupper() else m[0], text)


def strip_final_punctuation(text: str) -> str:
    return _FINAL_PUNCTUATION.sub("", text) or text


def casual(text: str, language: str = "") -> str:
    """As typed in a hurry: lower case, with no final punctuation."""
    return lower(strip_final_punctuation(text), language)


def word_spans(text: str) -> list[tuple[int, int]]:
    """Thai and its like put no spaces between words, so a run of their letters is one span."""
    return [match.span() for match in _WORD.finditer(character_classes(text))]


def _caseless(text: str) -> str:
    return lower(normalise(text)).casefold().replace("ı", "i")


def searchable(text: str) -> str:
    """Without case or accents, so that "ete" is found in "Été"."""
    letters = unicodedata.normalize("NFKD", _caseless(text).replace("œ", "oe").replace("æ", "ae"))
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters))


def match_key(text: str) -> str:
    """What two phrases share when they differ only in case, spacing and punctuation.

    Vowel signs and symbols count, as does what stands between two numbers. In a formula, every mark does.
    """
    folded = _caseless(text)
    classes = character_classes(folded)
    is_formula = not re.search("aa|m|u", classes) and ("0" in classes or classes.count("a") > 1)
    kept = (
        folded[slice(*match.span())]
        for match in (_MEANT_IN_FORMULA if is_formula else _MEANT).finditer(classes)
    )
    return "".join([part.replace(" ", "") or " " for part in kept]) or text
