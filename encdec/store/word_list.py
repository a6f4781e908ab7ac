"""A model's word list: which words of its two languages answer to each other. It is gzipped text.

After the header, a line has a side and a word, the percentage of its uses that nothing answered, and a star if it
is a function word. A target word's line adds its source words, the usual one first, each with a strength of 0 to 9:

    t voiture<TAB>4<TAB><TAB>car 9 drive 3
"""

import gzip
import zlib
from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from encdec.base.errors import InputError
from encdec.store.disk import check_fetched

FILE = "word_list.tsv.gz"
HEADER = "# encdec word list, format 1"
SHORTEST_STEM, LONGEST_ENDING = 4, 3  # letters

Side = Literal["s", "t"]


class Entry(NamedTuple):
    word: str
    unanswered: int
    minor: bool
    partners: Mapping[str, int]  # as they are usually written


def packed(entries: Mapping[Side, list[Entry]]) -> bytes:
    lines = sorted(
        f"{side} {word}\t{unanswered}\t{'*' * minor}\t{' '.join(f'{other} {n}' for other, n in partners.items())}"
        for side, listed in entries.items()
        for word, unanswered, minor, partners in listed
    )
    return gzip.compress("\n".join([HEADER, *lines]).encode(errors="replace"), mtime=0)


class WordList:
    """It stays as lines, and a word is parsed when it is asked for: a browser has little time and memory."""

    def __init__(self, content: bytes) -> None:
        header, *self._lines = gzip.decompress(content).decode().split("\n")
        if header != HEADER:
            raise ValueError("it has another header, perhaps from a newer release")

    @classmethod
    def load(cls, folder: Path | None) -> "WordList | None":
        if folder is None or not (path := folder / FILE).is_file():
            return None
        check_fetched(path)
        try:
            return cls(path.read_bytes())
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise InputError(f"{path} is damaged ({error}). Restore it or delete it.") from error

    def find(self, side: Side, word: str) -> Entry | None:
        """A word's own entry, or else that of a neighbour which differs only in its ending."""
        at = bisect_left(self._lines, key := f"{side} {word}\t")
        near = [line for line in self._lines[max(at - 3, 0) : at + 3] if line[0] == side]
        if not near:
            return None
        line = max(near, key=lambda line: (len(_stem(line, key)), -line.index("\t")))
        found, unanswered, star, partners = line[2:].split("\t")
        if found != word and not akin(found, word):
            return None
        items = partners.split()
        strengths = dict(zip(items[::2], map(int, items[1::2]), strict=True))
        return Entry(found, int(unanswered), bool(star) and found == word, strengths)


def _stem(one: str, other: str) -> str:
    return next((one[:i] for i, letter in enumerate(one) if other[i : i + 1] != letter), one)


def akin(one: str, other: str) -> bool:
    """Whether two words differ only in their endings."""
    if one[:SHORTEST_STEM] != other[:SHORTEST_STEM]:
        return False
    stem = _stem(one, other)
    return len(stem) >= max(len(one), len(other)) - LONGEST_ENDING and stem.isalpha()
