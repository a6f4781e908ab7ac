"""A model's word list: which words of its two languages answer to each other. It is gzipped text.

After the header, a line has a side and a word; the percentage of its uses that nothing answered, and of those in which
no word was left over on the other side either; and a star if it is a function word. A target word's line adds its
source words, the usual one first, each with a strength of 0 to 9. If a source word's line adds any, it is another
spelling of them.

    s pls<TAB>100 100<TAB><TAB>please 9
    t voiture<TAB>4 1<TAB><TAB>car 9 drive 3

An expression has several words on one side or both. Its side is a capital, its words are joined by plus signs, and each
has the percentage of uses in this expression that nothing answered.

    T pomme+de+terre<TAB>60 0 0<TAB><TAB>potato 9

Format 1 has only a word's first percentage, and no spellings or expressions.
"""

import gzip
import sys
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from encdec.base.errors import InputError
from encdec.store.disk import check_fetched

FILE = "word_list.tsv.gz"
HEADERS = ("# encdec word list, format 1", "# encdec word list, format 2")
JOINER = "+"
SHORTEST_STEM, LONGEST_ENDING = 4, 3  # letters

Side = Literal["s", "t"]


class Entry(NamedTuple):
    word: str
    unanswered: int
    dropped: int  # unanswered, with nothing in its place
    minor: bool
    partners: Mapping[str, int]  # as they are usually written


class Expression(NamedTuple):
    words: tuple[str, ...]
    unanswered: tuple[int, ...]  # of each word, when it stands in this expression
    partners: Mapping[str, int]


def packed(entries: Mapping[Side, list[Entry]], expressions: Mapping[Side, list[Expression]]) -> bytes:
    """The file's content."""
    lines = [
        _line(f"{side} {word}", [unanswered, dropped], minor, partners)
        for side, listed in entries.items()
        for word, unanswered, dropped, minor, partners in listed
    ]
    lines += [
        _line(f"{side.upper()} {JOINER.join(words)}", unanswered, False, partners)
        for side, listed in expressions.items()
        for words, unanswered, partners in listed
    ]
    return gzip.compress("\n".join([HEADERS[-1], *sorted(lines)]).encode(errors="replace"), mtime=0)


def _line(key: str, unanswered: Sequence[int], minor: bool, partners: Mapping[str, int]) -> str:
    strengths = " ".join(f"{other} {n}" for other, n in partners.items())
    return "\t".join([key, " ".join(map(str, unanswered)), "*" if minor else "", strengths])


class WordList:
    """It stays as lines, and a word is parsed when it is asked for: a browser has little time and memory."""

    def __init__(self, content: bytes) -> None:
        header, *self._lines = gzip.decompress(content).decode().split("\n")
        if header not in HEADERS:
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
        entry = _entry(line)
        if entry.word == word:
            return entry
        return entry._replace(minor=False) if akin(entry.word, word) else None

    def expressions(self, side: Side, words: Sequence[str]) -> Iterator[tuple[range, Expression]]:
        """The listed expressions in a sentence, with the places of their words. They may overlap."""
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                key = f"{side.upper()} {JOINER.join(words[start:end])}"
                if line := self._starting(key + "\t"):
                    yield range(start, end), _expression(line)
                if not self._starting(key + JOINER):
                    break

    def count(self, side: Side, start: str = "") -> int:
        """How many words of a side begin so."""
        key = f"{side} {start}"
        return bisect_left(self._lines, key + chr(sys.maxunicode)) - bisect_left(self._lines, key)

    def _starting(self, start: str) -> str:
        at = bisect_left(self._lines, start)
        return next((line for line in self._lines[at : at + 1] if line.startswith(start)), "")


def _entry(line: str) -> Entry:
    word, percentages, star, partners = line[2:].split("\t")
    unanswered, *rest = map(int, percentages.split())
    dropped = rest[0] if rest else unanswered // 4  # about their ratio in the bundled list
    return Entry(word, unanswered, dropped, bool(star), _strengths(partners))


def _expression(line: str) -> Expression:
    words, unanswered, _, partners = line[2:].split("\t")
    return Expression(tuple(words.split(JOINER)), tuple(map(int, unanswered.split())), _strengths(partners))


def _strengths(partners: str) -> dict[str, int]:
    items = partners.split()
    return dict(zip(items[::2], map(int, items[1::2]), strict=True))


def _stem(one: str, other: str) -> str:
    return next((one[:i] for i, letter in enumerate(one) if other[i : i + 1] != letter), one)


def akin(one: str, other: str) -> bool:
    """Whether two words differ only in their endings."""
    if one[:SHORTEST_STEM] != other[:SHORTEST_STEM]:
        return False
    stem = _stem(one, other)
    return len(stem) >= max(len(one), len(other)) - LONGEST_ENDING and stem.isalpha()
