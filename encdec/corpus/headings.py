"""What the words at the top of a column say about it."""

import re
from dataclasses import dataclass
from typing import Literal

from encdec.corpus.languages import language_of_code, language_of_name

Role = Literal["source", "target", "text", "label", "other"]

_WORDS: dict[Role, str] = {
    "source": "source src input original",
    "target": "target tgt trg output translation translated reference cible traduction",
    "label": "label category class group topic tag type kind catégorie categorie étiquette groupe",
    "other": "id no nr index idx row # credit crédit attribution license licence author note comment url",
    "text": "text sentence phrase word expression term texte mot",
}
_ROLES = {
    word + plural: role for role, words in _WORDS.items() for word in words.split() for plural in ("", "s")
}
_LONGEST = 40


@dataclass(frozen=True)
class Heading:
    role: Role | None = None
    language: str | None = None
    code: str | None = None  # the heading itself, if it is nothing but a language code


def read_heading(cell: str) -> Heading:
    """Understands "fr", "French", "source_text", "Target (French)" and "French words/sentences"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold().rstrip(": ")
    text = text.removeprefix("#").strip() or text
    if not text or len(text) > _LONGEST or text[-1] in ".!?。！？":
        return Heading()
    words = re.findall(r"[^\s_./()-]+", text)
    roles = [_ROLES[word] for word in words if word in _ROLES]
    # "source text" is a source, "source id" is not.
    order: tuple[Role, ...] = ("other", "label", "target", "source", "text")
    role = next((role for role in order if role in roles), None)
    if text in ("id", "no") or (not roles and text.isalpha() and language_of_code(text)):
        return Heading(role, language_of_code(text), text)
    rest = [word for word in words if word not in _ROLES]
    if not rest:
        return Heading(role)
    language = (
        language_of_code("-".join(rest) if roles else text)
        or language_of_name(" ".join(rest))
        or language_of_name(text.partition("(")[0].strip())
    )
    return Heading(role, language if role not in ("other", "label") else None) if language else Heading()
