"""What can be true of a phrase, and so can name a feature: words, their pieces and pairs, shape and grammar."""

import re
from collections.abc import Iterator
from itertools import pairwise

from encdec.base.text import lower, normalise, word_spans
from encdec.features.english import bases, spelt_out
from encdec.model.tokenizer import WORD_START
from encdec.translator import Translator

OR = " / "  # joins the words of a feature that fires on any of them
PIECE = "…"
FEW_WORDS, MANY_WORDS = 3, 10

_PLAIN_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?", re.IGNORECASE)

_AUXILIARY = r"ai|as|a|avons|avez|ont|suis|es|est|sommes|êtes|sont"
# What lower-cased French matches if it has each.
FRENCH_GRAMMAR = {
    "past tense": rf"\b(?:{_AUXILIARY})(?:-[\w-]+)? (?:pas |bien |beaucoup )?\w+(?:ée?s?|i[est]?|ue?s?|ert)\b"
    r"|\b\w*[^r\W](?:ais|ait|aient|ions|iez)\b|\b\w+èrent\b|\bfu(?:s|t|rent)\b"
    r"|\b(?:cou|ouv|répa|préfé|ado)r(?:ais|ait|aient)\b",
    "future tense": r"\b\w+r(?:ai|as|a|ons|ez|ont)\b"
    r"|\b(?:vais|vas|va|allons|allez|vont)(?:-[\w-]+)? (?:pas )?\w+(?:er|ir|re)\b",
    "conditional mood": r"\b\w+r(?:ais|ait|ions|iez|aient)\b",
    "plural form": r"\b(?:les|des|aux|ces|mes|tes|ses|nos|vos|leurs|ils|elles)\b",
}
_SHAPES = {
    "question mark": r"[?？]",
    "exclamation mark": r"[!！]",
    "no final stop": r"\w$",
    "has comma": r", ",
    "has digits": r"\d",
    "has quotes": r'["“«]',
}
GRAMMAR = (*FRENCH_GRAMMAR, *_SHAPES, "few words", "many words")  # the names that are not words of the phrase
_FRENCH, _SHAPE = ({name: re.compile(x) for name, x in one.items()} for one in (FRENCH_GRAMMAR, _SHAPES))
# Words that the patterns would take for verbs.
_NOT_VERBS = re.compile(
    r"\b(?:jamais|mais|fais|fait|sais|sait|lait|vrai|français|anglais|mauvais|bras)\b"
    r"|\bvais\b(?! (?:pas )?\w+(?:er|ir|re)\b)"
)


class Labeller:
    """Reads phrases in one model's languages."""

    def __init__(self, translator: Translator) -> None:
        self.language, target = translator.config.languages
        self.reads_translations = target == "fr" and not translator.config.copies_digits
        self._translator = translator

    def written(self, phrase: str) -> list[str]:
        """Its words as they are written. In English, "don't" is "do" and "not"."""
        text = normalise(phrase)
        words = _PLAIN_WORD.findall(text) if text.isascii() else [text[a:b] for a, b in word_spans(text)]
        if self.language != "en" or not ("'" in text or "annot" in text):
            return words
        return [part for word in words for part in spelt_out(word)]

    def words(self, phrase: str) -> list[str]:
        """Those in lower case."""
        return [lower(word, self.language) for word in self.written(phrase)]

    def forms(self, word: str) -> tuple[str, ...]:
        """A lower-cased word, after those that it may be an English form of."""
        return (*bases(word), word) if self.language == "en" else (word,)

    def cut_words(self, ids: list[int]) -> Iterator[tuple[str, list[str]]]:
        """Each word that the vocabulary does not hold whole, with its pieces, such as "peng…" and "…uin"."""
        runs: list[list[str]] = []
        for piece in self._translator.source_tokenizer.pieces(ids):
            if runs and piece.isalpha() and runs[-1][-1][-1].isalpha():
                runs[-1].append(piece)
            else:
                runs.append([piece])
        for first, *later in runs:
            if later:
                start = [first[1:].lower() + PIECE] if first.startswith(WORD_START) else []
                word = "".join(filter(str.isalpha, "".join([first, *later])))
                yield word, start + [PIECE + piece.lower() for piece in later]

    def pieces(self, ids: list[int]) -> list[str]:
        """Those of all its cut words."""
        return [piece for _, pieces in self.cut_words(ids) for piece in pieces]

    def grammar(self, phrase: str, translation: str, words: int) -> Iterator[str]:
        """Those of `GRAMMAR` that the phrase, of so many words, or its translation shows."""
        yield from (name for name, pattern in _SHAPE.items() if pattern.search(phrase))
        if words <= FEW_WORDS:
            yield "few words"
        if words >= MANY_WORDS:
            yield "many words"
        if self.reads_translations:
            french = _NOT_VERBS.sub("x", translation.lower())
            yield from (name for name, pattern in _FRENCH.items() if pattern.search(french))

    def is_about(self, name: str, word: str) -> bool:
        """Whether a name is a form of a lower-cased word, or offers one among others."""
        forms = set(self.forms(word))
        return any(not forms.isdisjoint(self.forms(one)) for one in lower(name, self.language).split(OR))

    def holds(self, name: str, phrase: str, translation: str) -> bool:
        """Whether a name is true of a phrase."""
        words = self.words(phrase)
        if name in GRAMMAR:
            return name in self.grammar(phrase, translation, len(words))
        if PIECE in name:
            return name in self.pieces(self._translator.read(phrase).ids)
        if OR not in name and len(pair := self.words(name)) == 2:
            return (pair[0], pair[1]) in pairwise(words)
        return any(self.is_about(name, word) for word in words)
