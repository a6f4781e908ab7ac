"""What no model may train on, and the dev set that is not Tatoeba's."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from encdec.base.text import word_spans
from encdec.challenge_set import NEW_NAMES, cases
from encdec.corpus import Pair

from .pairs import usable
from .work import all_rows, read_lines, read_rows

SETS = ("wide.dev.tsv", "wide.test.tsv", "tatoeba.dev.tsv", "tatoeba.test.tsv")
# Tatoeba and its kin, and the other sources of the real pairs.
FAMILIAR = ("tatoeba", "tanaka", "parallel", "europarl", "storybooks")
LONG = 13  # words
DEV, DEV_FLOOR = SETS[0], -0.75  # The floor is fixed, so that runs with other floors share a dev set.


def key(text: str) -> str:
    """The same for sentences that differ only in case, spacing and punctuation, as `held_out.txt` lists them."""
    return hashlib.sha256(re.sub(r"\W+", "", text.casefold()).encode()).hexdigest()[:12]


class HeldOut:
    """Holds a source that matches a dev or test one, or has one of the names that the tests call new."""

    def __init__(self, sources: Iterable[str], keys: Iterable[str] = ()) -> None:
        listed = [case for row in cases() for case in row]
        self.keys = {*keys, *map(key, sources), *(key(case.source) for case in listed)}
        self.names = re.compile("|".join(c.shows for c in listed if c.category == NEW_NAMES), re.IGNORECASE)

    @classmethod
    def read(cls, data: Path, inputs: Path, dev: Iterable[Pair]) -> "HeldOut":
        sources = [row[0] for name in SETS for row in read_rows(data / name)]
        return cls([*sources, *(source for source, _ in dev)], read_lines(inputs / "held_out.txt"))

    def __contains__(self, source: object) -> bool:
        return key(str(source)) in self.keys or bool(self.names.search(str(source)))


def dev_sets(data: Path, inputs: Path) -> dict[str, list[Pair]]:
    ready = usable(all_rows(sorted(inputs.glob("taught/*.tsv"))), DEV_FLOOR)
    wide = [(source, target) for source, target in read_rows(data / DEV)]
    return {"Wide dev": wide, "Taught dev": taught_dev(inputs, ready)}


def taught_dev(inputs: Path, taught: Iterable[Pair], size: int = 2000) -> list[Pair]:
    """Taught pairs whose English is real and from no familiar source. Three in ten are long."""
    texts = {path.stem: read_lines(path) for path in inputs.glob("text/*.txt")}
    familiar = [line for name in FAMILIAR for line in texts.pop(name, [])]
    met = {
        *map(key, familiar),
        *(key(row[0]) for path in inputs.glob("real/*.tsv") for row in read_rows(path)),
    }
    real = {line for lines in texts.values() for line in lines}
    by_key = {key(pair[0]): pair for pair in taught if pair[0] in real}
    short, long = list[Pair](), list[Pair]()
    for _, pair in sorted(item for item in by_key.items() if item[0] not in met):
        (long if len(word_spans(pair[0])) >= LONG else short).append(pair)
    long = long[: size * 3 // 10]
    return short[: size - len(long)] + long
