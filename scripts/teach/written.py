"""The model-written data in assets/teaching: pairs, nouns and rules of spelling."""

from dataclasses import dataclass
from pathlib import Path

from encdec.base.text import normalise
from encdec.corpus import Pair

from ..distil.held_out import key
from ..tables import ROOT

FOLDER = ROOT / "assets" / "teaching"
VOWELS = tuple("aeiouàâéèêîïôûAEIOUÉ")


@dataclass(frozen=True)
class Noun:
    """A noun in one number. A countable one of the list makes two of these."""

    english: str
    french: str
    gender: str  # "m" or "f"
    plural: bool
    elides: bool  # le and de lose their vowel before it
    article: str  # "a" or "an"; empty if it is plural or uncountable
    topic: str

    @property
    def grammar(self) -> tuple[str, bool, bool, bool]:
        """Nouns that share this can stand in for each other with no other change to the French."""
        return self.gender, self.plural, self.elides, bool(self.article)

    def alone(self) -> list[Pair]:
        """By itself and after each article, as one looks up a word."""
        if self.plural:
            definite = "les "
        elif self.elides:
            definite = "l'"
        else:
            definite = {"m": "le ", "f": "la "}[self.gender]
        found = [(self.english, self.french), (f"the {self.english}", definite + self.french)]
        if self.article:
            indefinite = {"m": "un", "f": "une"}[self.gender]
            found.append((f"{self.article} {self.english}", f"{indefinite} {self.french}"))
        return found


def rows(path: Path) -> list[list[str]]:
    """The cells of each line, as the model would read them."""
    lines = path.read_text("utf-8").splitlines()
    return [[normalise(cell) for cell in line.split("\t")] for line in lines]


def pairs(pattern: str, folder: Path = FOLDER) -> list[Pair]:
    """The pairs in the files that match a pattern, such as "phrases/*.tsv"."""
    return [(source, target) for path in sorted(folder.glob(pattern)) for source, target in rows(path)]


def phrases_and_sentences(folder: Path = FOLDER) -> list[Pair]:
    """Every written pair."""
    return pairs("phrases/*.tsv", folder) + pairs("sentences/*.tsv", folder)


def learnt_by_heart(folder: Path = FOLDER) -> set[str]:
    """The keys of the sources that are taught as they stand, which no test may count as unseen."""
    sources = [source for source, _ in phrases_and_sentences(folder)]
    sources += [source for noun in nouns(folder) for source, _ in noun.alone()]
    return set(map(key, sources))


def nouns(folder: Path = FOLDER) -> list[Noun]:
    """Every form in the list. A row is: an owl, owls, le hibou, hiboux, m. Either number may be empty."""
    found = []
    for path in sorted(folder.glob("words/*.tsv")):
        for singular, plural, french, french_plural, gender in rows(path):
            if singular:
                elides = french.startswith("l'")
                article, english = _split_article(singular)
                bare = french.removeprefix("l'") if elides else french.partition(" ")[2]
                found.append(Noun(english, bare, gender, False, elides, article, path.stem))
            else:
                elides = french_plural.startswith(VOWELS)
            if plural and f"a {plural}" != singular and f"an {plural}" != singular:  # "sheep" could be either
                found.append(Noun(plural, french_plural, gender, True, elides, "", path.stem))
    return found


def _split_article(english: str) -> tuple[str, str]:
    first, _, rest = english.partition(" ")
    if first in ("a", "an"):
        return first, rest
    return "", english


def spellings(name: str, folder: Path = FOLDER) -> dict[str, list[str]]:
    """The other ways to type each word or run of words, by its standard form in lower case."""
    found: dict[str, list[str]] = {}
    for standard, variants in rows(folder / "spelling" / f"{name}.tsv"):
        found.setdefault(standard.lower(), []).extend(variants.split("|"))
    return found
