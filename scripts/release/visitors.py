"""What visitors type, each input with a pattern that a right translation matches."""

import re
from pathlib import Path
from typing import NamedTuple

from encdec import Translation, Translator

from ..tables import ROOT
from ..teach.written import rows

DEV = "visitors.dev.tsv"  # in the data folder
TEST = ROOT / "assets" / "visitors.test.tsv"


class Visit(NamedTuple):
    source: str
    reference: str
    pattern: str
    kind: str

    def accepts(self, translation: str) -> bool:
        """Whether the translation is right, as far as the pattern can tell. It misses added words."""
        return bool(re.search(self.pattern, translation, re.IGNORECASE))


def read_visits(path: Path) -> list[Visit]:
    """A file of source, reference, pattern and kind."""
    return [Visit(*row) for row in rows(path)]


class Answer(NamedTuple):
    visit: Visit
    result: Translation
    right: bool


def answer(translator: Translator, path: Path) -> list[Answer]:
    """The best translation of each input in a file, and whether it is right."""
    visits = read_visits(path)
    results = translator.translate_batch([visit.source for visit in visits], n_best=1)
    return [Answer(v, result, v.accepts(result.text)) for v, result in zip(visits, results, strict=True)]
