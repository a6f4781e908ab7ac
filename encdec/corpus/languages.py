"""Language codes from the ways that people name a language."""

import re
import unicodedata
from functools import cache

# Each locale takes time to load, so names are known in these only.
_NAMING_LOCALES = ("en", "fr", "de", "es", "it", "pt", "nl", "pl", "tr", "ru", "ar", "hi", "zh", "ja", "ko")
_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?")


def language_of_code(text: str) -> str | None:
    """Gives "fr" for fr, FR, fra, fre, fr-CA and fra_Latn."""
    match = _CODE.fullmatch(text.lower())
    if not match or match[1] == "in":  # a retired code for Indonesian
        return None
    from babel.core import get_global

    if match[1] in _codes():
        return match[1]
    code: str = get_global("language_aliases").get(match[1], "").partition("_")[0]
    return code if code in _codes() else None


def language_of_name(text: str) -> str | None:
    """Gives "fr" for French, français, francais and 法语."""
    return _names().get(_plain(text))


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
    for locale in _NAMING_LOCALES:
        for identifier, name in Locale(locale).languages.items():
            if (code := identifier.partition("_")[0]) in _codes():
                names.setdefault(_plain(name), code)
    return names
