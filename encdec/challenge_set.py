"""The challenge set: model-labelled sentences that each test an English-to-French model on one category of input.

A row of `assets/kinds.tsv` says what a right translation shows: words in order, separated by " … ", with
"|" between alternatives and "*" for any ending. Two [bracketed] words are also tried the other way round.
"""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from encdec.base.errors import InputError
from encdec.corpus import Pair
from encdec.store.disk import bundled
from encdec.translator import Translator

LANGUAGES = ("en", "fr")
NEW_NAMES = "new names"  # the category whose names the bundled recipe keeps out of training
_ROLES = re.compile(r"\[(.*?)\](.*)\[(.*?)\]")
_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}\b)")


@dataclass(frozen=True)
class Case:
    """One source, and what a right translation of it shows."""

    category: str
    source: str
    shows: str

    def accepts(self, translation: str) -> bool:
        """Each wanted word is there, in order, and no more often than it is wanted: a stutter is wrong."""
        text = _THOUSANDS.sub("", translation)
        wanted = [
            r"(?<!\w)(?:{})(?!\w)".format(re.escape(words).replace(r"\|", "|").replace(r"\*", r"\w*"))
            for words in self.shows.split(" … ")
        ]
        return bool(re.search(".*".join(wanted), text, re.IGNORECASE)) and not any(
            len(re.findall(words, text, re.IGNORECASE)) > wanted.count(words)
            for words in wanted
            if "|" not in words
        )


@dataclass(frozen=True)
class CategoryScore:
    """How a model does on one category, such as word order or numbers."""

    category: str
    right: int
    total: int  # a word-order pair counts once, and is right only in both orders
    misses: list[Pair]  # source and translation


def cases() -> list[tuple[Case, ...]]:
    """Each row as its one case, or as its two orders."""
    with (bundled("assets") / "kinds.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [_cases_of(row["kind"], row["source"], row["shows"]) for row in rows]


def _cases_of(category: str, source: str, shows: str) -> tuple[Case, ...]:
    orders = [r"\1\2\3"]
    if "[" in source:
        orders.append(r"\3\2\1")
    return tuple(Case(category, _ROLES.sub(order, source), _ROLES.sub(order, shows)) for order in orders)


def evaluate_challenge_set(
    translator: Translator, beam_size: int = 5, length_penalty: float | None = None
) -> list[CategoryScore]:
    """Translate every case, and count the right ones in each category."""
    if translator.config.languages != LANGUAGES:
        raise InputError(
            f"The lists by kind of input are en to fr, and this model is {' to '.join(translator.config.languages)}."
        )
    rows = cases()
    sources = [case.source for row in rows for case in row]
    results = translator.translate_batch(sources, beam_size, length_penalty, n_best=1)
    said = {source: result.text for source, result in zip(sources, results, strict=True)}
    misses: dict[str, list[list[Pair]]] = defaultdict(list)
    for row in rows:
        misses[row[0].category].append(
            [(c.source, said[c.source]) for c in row if not c.accepts(said[c.source])]
        )
    return [
        CategoryScore(category, found.count([]), len(found), [miss for row in found for miss in row])
        for category, found in misses.items()
    ]


def with_typo(text: str) -> str:
    """One letter of a word of four or more is dropped, doubled, moved or replaced. The text seeds the choice."""
    random = Random(text)
    places = [i for word in re.finditer("[A-Za-z]{4,}", text) for i in range(word.start() + 1, word.end())]
    if not places:
        return text
    i = random.choice(places)
    a, b = text[i - 1], text[i]
    slips = {a, a + b + b, b + a, a + random.choice(ascii_lowercase)} - {a + b}
    return text[: i - 1] + random.choice(sorted(slips)) + text[i + 1 :]
