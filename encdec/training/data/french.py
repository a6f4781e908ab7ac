"""The spelling rules that depend on the next word: elision and contraction in French, "a" or "an" in English."""

import re

# An h may or may not count as a vowel. Words with an h that is not listed here are never moved.
_MUTE_H = "h(?:omm|ôpital|ôte|eure|isto|uile|abit|erbe|iver|orloge|élico|ippo|um|uître|oriz|yp|yd|onn|élice)"
_VOWEL = rf"(?=[aeiouàâéèêîôœAEIOUÉÈÎ]|{_MUTE_H})"
_BEFORE_VOWEL = {
    **{word: word[:-1] + "'" for word in ("le", "la", "de", "que", "ne", "je", "jusque")},
    **{"ma": "mon ", "ta": "ton ", "sa": "son ", "ce": "cet "},
    **{"beau": "bel ", "nouveau": "nouvel ", "vieux": "vieil "},
}
_CONTRACTED = {"de le": "du", "de les": "des", "à le": "au", "à les": "aux"}
_ELIDING = re.compile(rf"(?<![\w-])((?i:{'|'.join(_BEFORE_VOWEL)})) {_VOWEL}")
_CONTRACTING = re.compile(r"\b((?i:de|à) les?)(?= )")
_AN = re.compile(r"\b([Aa])n? (?=(\w+))")


def is_movable(word: str) -> bool:
    """Whether its spelling tells if it elides the word before."""
    return not re.match("[hHyY]|ou[aei]|onz", word) or bool(re.match(_MUTE_H, word))


def join_french(text: str) -> str:
    """From words in their full forms: "de le ami" is "de l'ami", and "de le chat" is "du chat"."""
    text = _ELIDING.sub(lambda m: _like(m[1], _BEFORE_VOWEL[m[1].lower()]), text)
    return _CONTRACTING.sub(lambda m: _like(m[1], _CONTRACTED[m[1].lower()]), text)


def full_form(word: str, feminine: bool, plural: bool) -> str:
    """The word before a noun, as it stands before a consonant and uncontracted. It ends with its space."""
    forms = {"du ": "de le ", "au ": "à le ", "d'": "de ", "qu'": "que ", "l'": "la " if feminine else "le "}
    if not plural:
        forms |= {"cet ": "ce ", "bel ": "beau ", "nouvel ": "nouveau ", "vieil ": "vieux "}
        forms |= {"mon ": "ma ", "ton ": "ta ", "son ": "sa "} if feminine else {}
    return _like(word, forms.get(word.lower(), word))


def join_english(text: str) -> str:
    vowel = re.compile("(?!uni|use|eu|one)[aeiou]|hour|hono|honest|heir|8|1[18]$", re.IGNORECASE)
    return _AN.sub(lambda m: m[1] + ("n " if vowel.match(m[2]) else " "), text)


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def _like(model: str, word: str) -> str:
    return capitalise(word) if model[:1].isupper() else word
