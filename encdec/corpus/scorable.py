"""Pairs that are read line by line and written back with a score: a delimited table, or a Moses phrase table."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path, PurePath

from encdec.base.errors import InputError
from encdec.corpus import layout, moses
from encdec.corpus.decoding import choose_encoding
from encdec.corpus.delimited import is_boxed, quoted_cells, split_cells
from encdec.corpus.formats import parse_text
from encdec.corpus.pairs import Pair, check_direction, choose_sides, languages_of
from encdec.corpus.stream import first_bytes, is_undecoded, whole_lines
from encdec.corpus.table import AmbiguousFile, Line, ReadOptions, Table, counted
from encdec.corpus.unpack import tidy, without_returns

HEADING = "log_prob"
_HEAD = 4000  # lines, from which the format is told
_LONGEST_RECORD = 20  # lines, in a row whose quoted cells hold line breaks


class ScorableFile:
    """A file of pairs that is read as it is scored, so it may be of any size."""

    def __init__(self, path: Path, options: ReadOptions, languages: tuple[str, str]) -> None:
        start = first_bytes(path)
        if options.encoding is None and moses.is_moses(start.decode("utf-8", "replace").split("\n")):
            self._encoding, self.notes = "utf-8", list[str]()  # Moses takes no other
        else:
            self._encoding, self.notes = choose_encoding(start, path.name, options.encoding)
        lines = (Line(number, text) for number, text in enumerate(whole_lines(path, self._encoding), 1))
        head = list(islice(lines, _HEAD))
        texts = ["" if is_undecoded(line.text) else line.text for line in head]
        if not any(map(str.strip, texts)):
            for line in head:
                self._check_decoded(line, f"{path.name}, line {line.number}")

        self._format: moses.PhraseTable | Delimited
        if moses.is_moses(texts):
            self._format = moses.PhraseTable(texts, path.name, options.swap, languages)
        else:
            self._format = Delimited(texts, path.name, options, languages)
        self.notes += self._format.notes
        self.records = self._format.records(chain(head, lines))

    def pair(self, record: Line) -> Pair | None:
        """A record's source and target, or None if it is not meant to hold any. A bad one raises."""
        self._check_decoded(record, "It")
        return self._format.pair(record)

    def scored(self, record: Line, log_prob: float | None) -> bytes:
        """The record with its score, in UTF-8 and with a line end. Bytes that were no text are kept."""
        return f"{self._format.scored(record, log_prob)}\n".encode("utf-8", "surrogateescape")

    def _check_decoded(self, line: Line, subject: str) -> None:
        if is_undecoded(line.text):
            raise AmbiguousFile(
                f"{subject} is not {self._encoding} text.", "encoding", "--encoding to read another"
            )


class Delimited:
    """Its separator, header and columns are found as `read_pairs` finds them, from its first lines."""

    def __init__(
        self, head: Sequence[str], name: str, options: ReadOptions, languages: tuple[str, str]
    ) -> None:
        table = _parse_head(head, name, options)
        if table.separator is None:
            raise InputError(f"{name} has no columns to add a score to. Save it as TSV or CSV.")
        layout.take_header(table, options, is_list=False)
        self._separator, self._quoted, self._header = table.separator, table.quoted, table.header
        self._first_line = table.header.line if table.header else table.rows[0].line

        # A row with more cells than most has a separator in its text, unless that is a tab.
        self._width = Counter(len(row.cells) for row in table.rows).most_common(1)[0][0]
        if table.separator == "\t":
            self._width = max(len(row.cells) for row in table.rows)
        if table.header:
            self._width = max(self._width, len(table.header.cells))
        table.rows = [row for row in table.rows if not any(row.cells[self._width :])]

        self._sides = choose_sides(table, options)
        check_direction(name, languages_of(table, *self._sides), languages)
        self.notes = [note for note in table.notes if not note.startswith("dropped")]  # nothing is, here

    def records(self, lines: Iterator[Line]) -> Iterator[Line]:
        """Each row, which is several lines if a quoted cell holds line breaks."""
        ahead = deque(islice(lines, _LONGEST_RECORD))
        while ahead:
            number, count = ahead[0].number, self._lines_in_row(ahead)
            yield Line(number, "\n".join(ahead.popleft().text for _ in range(count)))
            ahead.extend(islice(lines, count))

    def pair(self, line: Line) -> Pair | None:
        """The source and target, or None for a title, a header, a rule or a blank row."""
        if line.number < self._first_line or line.text.strip() == "```":
            return None
        cells = self._cells(line.text)
        if cells is None:
            raise InputError('A cell opens with " and does not end with one.')
        if not any(cells) or self._is_header(cells) or layout.is_rule(cells, self._separator):
            return None
        if len(cells) <= max(self._sides) or (any(cells[self._width :]) and self._separator != "\t"):
            raise InputError(f"It has {counted(len(cells), 'column')}, not {self._width}.")
        return cells[self._sides[0]], cells[self._sides[1]]

    def scored(self, line: Line, log_prob: float | None) -> str:
        """The row with one more cell: its score, the heading or more of a rule. Any other is as it was."""
        cells = self._cells(line.text) or ()
        if log_prob is not None:
            added = f"{log_prob:.4f}"
        elif self._is_header(cells):
            added = HEADING
        elif len(cells) > 1 and layout.is_rule(cells, self._separator):
            added = "---"
        else:
            return line.text
        new_cells = [*[""] * (self._width - len(cells)), added]
        space = " " if f" {self._separator} " in line.text and "|" in self._separator else ""
        if self._separator == "|" and is_boxed(line.text):
            return line.text.rstrip() + "".join(f"{space}{cell}{space}|" for cell in new_cells)
        return line.text + "".join(f"{space}{self._separator}{space}{cell}" for cell in new_cells)

    def _lines_in_row(self, ahead: deque[Line]) -> int:
        if self._cells(ahead[0].text) is not None:
            return 1
        for count in range(2, len(ahead) + 1):
            cells = self._cells("\n".join(line.text for line in islice(ahead, count)))
            if cells is not None:
                return count if len(cells) <= self._width else 1
        return 1

    def _is_header(self, cells: tuple[str, ...]) -> bool:
        return self._header is not None and cells == self._header.cells

    def _cells(self, text: str) -> tuple[str, ...] | None:
        """None if a quoted cell is left open."""
        text = tidy(without_returns(text))
        if self._quoted and '"' in text:
            return quoted_cells(text, self._separator)
        return tuple(cell.strip() for cell in split_cells(text, self._separator))


def _parse_head(head: Sequence[str], name: str, options: ReadOptions) -> Table:
    suffix = PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix
    lines = [tidy(without_returns(line)) for line in head]
    try:
        table = parse_text("\n".join(lines), name, suffix, options, is_list=False)
    except AmbiguousFile as question:
        if question.option != "quoting":
            raise
        # A quote left open must not spoil the reading of the other lines. Its own is refused in its turn.
        closed = ["" if line.count('"') % 2 else line for line in lines]
        table = parse_text("\n".join(closed), name, suffix, options, is_list=False)
    return layout.choose_sheet([table], None, is_list=False)
