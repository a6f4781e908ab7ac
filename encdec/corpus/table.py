"""The shape that every format is parsed into."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from encdec.errors import InputError

MAX_COLUMNS = 100  # any further ones are not looked at


class Row(NamedTuple):
    line: int  # where it starts in the file, from 1
    cells: tuple[str, ...]  # stripped, and never all empty

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Table:
    name: str
    rows: list[Row]
    header: Row | None = None  # JSON's keys from the start; otherwise set once it is found among the rows
    separator: str | None = None
    sheet: str | None = None
    languages: tuple[str, str] | None = None  # of the first two columns, when the file's name tells
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.name}, {'row' if self.sheet else 'line'} {row.line}: {message}")
