"""The words that deny. They are too frequent and too loosely placed for a word list to tell when one is missing."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Negations(NamedTuple):
    """For one pair of languages. Each is a pattern for a whole word in lower case."""

    source: str  # a negation that needs an answer of its own
    shared: str  # one that may share its answer, as in "No, I don't"
    whole: str  # a target word that is a negation, with an opening or without
    opening: str  # a target word that begins one
    closing: str  # a word that makes an opening a negation, and is none alone

    def needs_answer(self, word: str, answers: int) -> bool:
        """Whether a source word is a negation to be counted against a translation that holds so many."""
        return bool(re.fullmatch(self.source if answers else f"{self.source}|{self.shared}", word))

    def count(self, target: Sequence[str]) -> int:
        """How many negations some target words hold."""
        whole, opening, closing = (
            sum(bool(re.fullmatch(pattern, word)) for word in target)
            for pattern in (self.whole, self.opening, self.closing)
        )
        return max(whole, min(opening, whole + closing))


_BY_LANGUAGES = {
    ("en", "fr"): Negations(
        source=r"not|never|cannot|\w+n't",
        shared=r"no",
        whole=r"pas|jamais|rien|non|ni|sans|aucune?|guère|nulle?",
        opening=r"ne|n'",
        # Pouvoir, savoir, oser and cesser need no "pas".
        closing=r"plus|personne|point|que|qu'|quiconque|importe|(peu[xtv]|pu|pou[vr]|sa[ivu]|sach|os[eaéio]|cess)\w*",
    )
}


def negations(source_language: str, target_language: str) -> Negations | None:
    return _BY_LANGUAGES.get((source_language, target_language))
