"""What the words at the top of a column, or in a file's name, say about it."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from encdec.corpus.table import MAX_COLUMNS

# In order of precedence: "source text" is a source, and "source id" is not.
_WORDS = {
    "other": "id no nr index idx row # item credit crédit attribution license licence author note comment url",
    "label": "label category class group condition cond topic tag type kind catégorie categorie étiquette groupe",
    "target": "target tgt trg output translation translated reference cible traduction back answer completion",
    "source": "source src input original front question prompt",
    "text": "text sentence phrase word expression term utterance stimulus stimuli stim sent texte mot énoncé",
}
_ROLES = {word + s: role for role, words in _WORDS.items() for word in words.split() for s in ("", "s")}
# Each locale takes time to load, so names of languages are known in these only.
NAMING_LOCALES = ("en", "fr", "de", "es", "it", "pt", "nl", "pl", "tr", "ru", "ar", "hi", "zh", "ja", "ko")


class Heading(NamedTuple):
    role: str | None = None
    language: str | None = None
    code: str | None = None  # the heading itself, if it is nothing but a language code


def read_heading(cell: str) -> Heading:
    """Understands "fr", "French", "source_text", "Target (French)" and "French words/sentences"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:50].strip("* ")).casefold().rstrip(": ")
    text = text.removeprefix("#").strip() or text
    if not text or len(text) > 40 or text[-1] in ".!?。！？":
        return Heading()
    words = re.findall(r"[^\s_./()-]+", text)
    role = next((role for role in _WORDS if role in map(_ROLES.get, words)), None)
    if not role and len(text) == 3 and text in _names():  # Twi, Lao and Ewe are names as well as codes
        return Heading(None, _names()[text])
    if text in ("id", "no") or (not role and text.isalpha() and language_of_code(text)):
        return Heading(role, language_of_code(text), text)
    if not (rest := [word for word in words if word not in _ROLES]):
        return Heading(role)
    language = language_of_code("-".join(rest) if role else text) or _names().get(_plain(" ".join(rest)))
    language = language or _names().get(_plain(text.partition("(")[0].strip()))
    return Heading(role, language if role not in ("other", "label") else None) if language else Heading()


def names_columns(cells: Sequence[str]) -> bool:
    """Whether the cells name two different things, as "en, fr" and "text, label" do and "word, mot" does not."""
    headings = [read_heading(cell) for cell in cells[:MAX_COLUMNS]]
    lengths = [len(heading.code) for heading in headings if heading.code]
    # A short word is often some language's code by chance, as in "is, est" or "cat, noun".
    sure = [h for h in headings if h.code in (None, "en", "fr", "id") or lengths.count(len(h.code)) > 1]
    return len({heading.language or heading.role for heading in sure} - {None}) > 1


def language_of_file(name: str) -> str | None:
    """The "fr" of train.fr, train.fr.gz, train_fra.txt and french.txt, or any code that OPUS names a file by."""
    stem, _, last = re.sub(r"(\.txt)?(\.gz|\.bz2|\.xz)?$", "", name.lower()).rpartition(".")
    if "-" in stem and last in stem.rpartition(".")[2].split("-"):
        return language_of_code(last) or last
    return read_heading(last).language or read_heading(re.split(r"[-_/]", last)[-1]).language


def language_of_code(text: str) -> str | None:
    """Gives "fr" for fr, FR, fra, fre, fr-CA and fra_Latn."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?", text.lower())
    if not match or match[1] == "in":  # a retired code for Indonesian
        return None
    from babel.core import get_global

    alias: str = get_global("language_aliases").get(match[1], "").partition("_")[0]
    return next((code for code in (match[1], alias) if code in _codes()), None)


def _plain(text: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@cache
def _codes() -> frozenset[str]:
    """Languages with a locale. The full ISO list would take most short words for codes."""
    from babel.localedata import locale_identifiers

    return frozenset(identifier.partition("_")[0] for identifier in locale_identifiers())


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    names = {"mandarin": "zh", "英文": "en", "汉语": "zh"}
    for locale in NAMING_LOCALES:
        for identifier, name in Locale(locale).languages.items():
            code = identifier.partition("_")[0]
            if code in _codes() or (locale == "en" and code not in ("mul", "und", "zxx")):
                names.setdefault(_plain(name), code)
    return names
