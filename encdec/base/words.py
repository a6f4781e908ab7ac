"""Cutting a sentence into the words that a translation answers to."""

import re

from encdec.base.text import lower, normalise, word_spans

ELIDED = re.compile(r"\b(?<!')((?i:[cdjlmnst]|\w*qu)')(?=\w| |$)")  # French l', qu' … are words of their own
# So is a French pronoun after its verb, as in "a-t-il" and "donne-le-moi".
_JOINED = re.compile(
    r"(?i)-(?:t-)?(?=(?:je|tu|ils?|elles?|on|[nv]ous|[mt]oi|l[ae]|les|lui|leur|y|en|ce|ci|là)\b)"
)


def split_words(text: str) -> list[str]:
    """As they are written, without the punctuation."""
    found: list[str] = []
    for i, part in enumerate(ELIDED.split(_JOINED.sub(" ", normalise(text)))):
        found += [part] if i % 2 else [part[start:end] for start, end in word_spans(part)]
    return found


def folded(word: str) -> str:
    """As a word list has it."""
    return lower(word).replace("œ", "oe")
