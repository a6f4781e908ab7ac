"""Pairs that are read line by line and written back with a score: a delimited table, or a Moses phrase table."""

import csv
import html
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from encdec.base.errors import InputError
from encdec.corpus import layout
from encdec.corpus.formats import parse_text
from encdec.corpus.headings import read_heading
from encdec.corpus.pairs import Pair, check_direction, choose_sides
from encdec.corpus.table import ReadOptions, counted

HEADING = "log_prob"
_FIELDS = "|||"
# The spaces that Moses's tokeniser adds, and a text does not have.
_ADDED = re.compile(r" (?=[.,)]|'(?:s|t|d|m|re|ve|ll)\b)|(?<=\() |(?<=\w') (?=\w)| @(?=-@ )|(?<= @-)@ ")


class PhraseTable:
    """source ||| target ||| features, and whatever follows."""

    def __init__(self, swap: bool) -> None:
        self._swap = swap

    def pair(self, number: int, line: str) -> Pair | None:
        if not line.strip():
            return None
        if len(fields := line.split(_FIELDS)) < 3:
            raise InputError(f"It has {len(fields)} of the 3 fields of source ||| target ||| features.")
        source, target = (_ADDED.sub("", html.unescape(field.strip())) for field in fields[:2])
        return (target, source) if self._swap else (source, target)

    def scored(self, line: str, log_prob: float | None) -> str:
        if log_prob is None:
            return line
        fields = line.split(_FIELDS)
        features = fields[2].rstrip()
        fields[2] = f"{features} {math.exp(log_prob):.6g}{fields[2][len(features) :]}"
        return _FIELDS.join(fields)


class Delimited:
    """Its separator, header and columns are found as `read_pairs` finds them, from its first lines."""

    def __init__(
        self, head: Sequence[str], name: str, options: ReadOptions, languages: tuple[str, str]
    ) -> None:
        suffix = PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix
        # A bad line must not spoil the reading of the others, and is refused in its turn.
        text = "\n".join("" if line.count('"') % 2 and "\t" not in line else line for line in head)
        table = layout.choose_sheet(
            [parse_text(text, name, suffix, options, is_list=False)], None, is_list=False
        )
        if table.separator is None:
            raise InputError(f"{name} is not a table with one pair on each line. Save it as TSV or CSV.")
        layout.take_header(table, options, is_list=False)
        usual = Counter(len(row.cells) for row in table.rows).most_common(1)[0][0]
        self._first = (table.header.line if table.header else table.rows[0].line - 1) + 1
        self._header, self._width = table.header, max(usual, len(table.header.cells) if table.header else 0)
        table.rows = [row for row in table.rows if len(row.cells) == usual]
        self._sides, self._separator, self._quoted = (
            choose_sides(table, options),
            table.separator,
            table.quoted,
        )

        named = [read_heading(table.header.cell(i)).language for i in self._sides] if table.header else []
        check_direction(name, named, languages)

    def pair(self, number: int, line: str) -> Pair | None:
        """None for a title, a header or a blank row."""
        if number < self._first or not any(cells := self._cells(line)) or self._is_header(cells):
            return None
        if len(cells) <= max(self._sides) or (any(cells[self._width :]) and self._separator != "\t"):
            raise InputError(f"It has {counted(len(cells), 'column')}, not {self._width}.")
        return cells[self._sides[0]], cells[self._sides[1]]

    def scored(self, line: str, log_prob: float | None) -> str:
        try:
            cells = self._cells(line)
        except InputError:
            return line
        if log_prob is None and not self._is_header(cells):
            return line
        added = HEADING if log_prob is None else f"{log_prob:.4f}"
        return line + self._separator * max(self._width - len(cells) + 1, 1) + added

    def _is_header(self, cells: tuple[str, ...]) -> bool:
        return self._header is not None and cells == self._header.cells

    def _cells(self, line: str) -> tuple[str, ...]:
        if not (self._quoted and '"' in line):
            return tuple(map(str.strip, line.split(self._separator)))
        if line.count('"') % 2:
            raise InputError('A cell opens with " and does not end on this line.')
        return tuple(
            map(str.strip, next(csv.reader([line], delimiter=self._separator, skipinitialspace=True)))
        )


def line_format(
    head: Sequence[str], name: str, options: ReadOptions, languages: tuple[str, str]
) -> PhraseTable | Delimited:
    """That of a file which begins with these lines, for a model of these languages."""
    filled = [line for line in head if line.strip()]
    if 2 * sum(line.count(_FIELDS) > 1 for line in filled) > len(filled):
        return PhraseTable(options.swap)
    return Delimited(head, name, options, languages)
