"""The shape that every format is parsed into, and the options and questions that go with reading it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from encdec.base.config import check_integer
from encdec.base.errors import InputError

T = TypeVar("T")
MAX_COLUMNS = 100  # any further ones are not looked at


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is left as None is worked out from the file."""

    separator: str | None = None  # "tab" and "\\t" mean a tab
    encoding: str | None = None
    columns: str | None = None  # "2,1", counted from 1, or header names or JSON keys: "en,fr"
    swap: bool = False
    header: bool | None = None
    sheet: str | None = None
    quoting: bool | None = None  # True: a spreadsheet's quotes. False: quotes are text
    max_bytes: int | None = None  # limit on the unpacked size
    max_rows: int | None = None  # a file with more is refused before they are read

    def __post_init__(self) -> None:
        check_integer("max_bytes", self.max_bytes or 0, 0, 2**63)
        check_integer("max_rows", self.max_rows or 0, 0, 2**63)


DEFAULTS = ReadOptions()


class AmbiguousFile(InputError):
    """A file that the field `option` of ReadOptions would settle. `cause` is the message without any flag."""

    def __init__(self, cause: str, option: str = "", flags: str = "") -> None:
        super().__init__(f"{cause} Pass {flags or '--' + option}." if option else cause)
        self.cause, self.option = cause, option


class Line(NamedTuple):
    number: int  # from 1
    text: str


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
    header: Row | None = None  # keys from the start; otherwise set once it is found among the rows
    separator: str | None = None
    quoted: bool = False  # whether quotes enclose cells, or are text
    sheet: str | None = None
    languages: tuple[str | None, ...] = ()  # of the two sides, when something other than a header tells
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def skip(self, reason: str, rows: int) -> None:
        self.skipped |= {reason: rows} if rows else {}

    def ask(self, row: Row, cause: str, option: str, flags: str = "") -> AmbiguousFile:
        place = "line" if self.sheet is None else "row"
        return AmbiguousFile(f"{self.name}, {place} {row.line}: {cause}", option, flags)


def check_rows(count: int, name: str, options: ReadOptions) -> None:
    if options.max_rows is not None and count > options.max_rows:
        raise InputError(f"{name} has over {options.max_rows:,} rows, which is too many. Give fewer.")


def check_each(rows: Iterable[T], name: str, options: ReadOptions) -> Iterator[T]:
    for count, row in enumerate(rows, 1):
        check_rows(count, name, options)
        yield row


def rows_of(lines: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    return [Row(line, cells) for line, record in lines if any(cells := tuple(map(str.strip, record)))]


def excerpt(*texts: str) -> str:
    """Text from a file, quoted and made fit for a one-line message."""
    text = " ".join(", ".join(texts).split())
    return repr(text if len(text) <= 60 else text[:59] + "…")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sum_up(name: str, found: str, skipped: dict[str, int], notes: tuple[str, ...]) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
    lost = [f"skipped {sum(skipped.values()):,} ({reasons})"] if skipped else []
    return "; ".join([f"{name}: {found}", *lost, *notes])
