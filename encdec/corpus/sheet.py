"""The one reader of sheets, for the map, a probe and a study: which sheet, which header, and each column's role."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from encdec.base.errors import InputError
from encdec.corpus import layout
from encdec.corpus.formats import parse_text, read_tables
from encdec.corpus.table import AmbiguousFile, ReadOptions, Row, Table, excerpt
from encdec.corpus.unpack import tidy

PASTED = "Pasted text"
Roles = Mapping[str, int | str | None]  # a role's column, by number from 1 or by heading; None for no column
Places = dict[str, int | None]  # the same, counted from 0


@dataclass(frozen=True)
class Purpose:
    """What a sheet is read for."""

    roles: tuple[str, ...]  # in the order in which they are looked for
    needed: int  # how many of them, from the first, must have a column
    condition: str  # the role by whose values rows can be left out
    guess: Callable[[Table, str, Places], int | None]  # a role's column, given those that are settled
    is_list: bool = True  # it may have a single column
    known_headings: Callable[[Table], list[str]] = lambda table: []  # that mark a row as the header


@dataclass(frozen=True)
class Preview:
    """The top of a sheet as the reader takes it."""

    name: str
    sheets: tuple[str, ...] = ()  # those with data, if it is a workbook
    sheet: str | None = None
    header: tuple[str, ...] | None = None
    rows: list[tuple[str, ...]] = field(default_factory=list)  # the first five, as wide as the header
    roles: dict[str, int] = field(default_factory=dict)  # the column of each that has one so far, from 1
    conditions: tuple[str, ...] = ()  # those that can be left out
    question: str | None = None  # what is unclear, in words that name no flag

    @property
    def columns(self) -> tuple[int, ...]:
        """Those of `roles`, in order. Empty if the reader cannot tell."""
        return () if self.question else tuple(self.roles.values())


class Sheet:
    """A table with a role for its columns, as far as that can be told. What cannot is kept as `question`."""

    def __init__(
        self, tables: list[Table], purpose: Purpose, options: ReadOptions, roles: Roles | None
    ) -> None:
        filled = [table for table in tables if table.rows]
        self.purpose, self.table = purpose, (filled or tables)[0]
        self.sheets = tuple(table.sheet for table in filled if table.sheet)
        self.places: Places = {}
        self.question: AmbiguousFile | None = None
        try:
            self._choose_sheet(tables, options.sheet)
            self._take_header(options, roles or {})
            self._give_roles(options, roles or {})
        except AmbiguousFile as error:
            self.question = error

    def cell(self, row: Row, role: str) -> str:
        """Empty if no column has that role. Conditions that look alike are given alike."""
        place = self.places.get(role)
        if place is None:
            return ""
        if role == self.purpose.condition:
            return " ".join(unicodedata.normalize("NFC", row.cell(place)).split())
        return row.cell(place)

    @property
    def conditions(self) -> tuple[str, ...]:
        """In the sheet's order."""
        cells = (self.cell(row, self.purpose.condition) for row in self.table.rows)
        return tuple(dict.fromkeys(filter(None, cells)))

    def without(self, leave_out: Collection[str]) -> Table:
        """A copy of the table that lacks the rows of these conditions. An open question is raised here."""
        if self.question:
            raise self.question.with_traceback(None)
        unwanted = {leave_out} if isinstance(leave_out, str) else set(leave_out)
        if unknown := sorted(unwanted.difference(self.conditions), key=str):
            known = f"It has {excerpt(*self.conditions)}" if self.conditions else "It has none"
            raise InputError(f"{self.table.name} has no condition {unknown[0]!r:.40} to leave out. {known}.")
        rows = [row for row in self.table.rows if self.cell(row, self.purpose.condition) not in unwanted]
        if not rows:
            raise InputError(f"Every row of {self.table.name} is left out. Keep at least one condition.")
        table = replace(self.table, rows=rows, skipped=dict(self.table.skipped), notes=list(self.table.notes))
        table.skip("left out", len(self.table.rows) - len(rows))
        return table

    def preview(self) -> Preview:
        """Its first rows and its roles, from which a person can say how to read it."""
        table = self.table
        top = [table.header or Row(0, ()), *table.rows[:5]]
        width = max(len(row.cells[:30]) for row in top)
        header, *rows = (tuple(map(row.cell, range(width))) for row in top)
        return Preview(
            table.name,
            self.sheets,
            table.sheet,
            header if table.header else None,
            rows,
            {role: place + 1 for role in self.purpose.roles if (place := self.places.get(role)) is not None},
            self.conditions,
            self.question.cause if self.question else None,
        )

    def _choose_sheet(self, tables: list[Table], wanted: str | None) -> None:
        headed = [table for table in tables if self.purpose.known_headings(table)]
        if wanted is None and len(headed) == 1:
            tables = headed
        self.table = layout.choose_sheet(tables, wanted, is_list=self.purpose.is_list)

    def _take_header(self, options: ReadOptions, roles: Roles) -> None:
        """A row that holds every heading that was asked for is the header."""
        names = [name for name in roles.values() if isinstance(name, str) and not name.isdecimal()]
        if not re.search(r"[^\d, ]", options.columns or ""):
            options = replace(options, columns=",".join(names or self.purpose.known_headings(self.table)))
        layout.take_header(self.table, options, is_list=self.purpose.is_list)

    def _give_roles(self, options: ReadOptions, roles: Roles) -> None:
        """Those that were chosen come first, so that no guess takes their columns."""
        table, purpose = self.table, self.purpose
        if options.columns:
            counts = tuple(range(purpose.needed, len(purpose.roles) + 1))
            self.places.update(
                zip(purpose.roles, layout.requested_columns(table, options, counts), strict=False)
            )
        for role, column in roles.items():
            self._choose(role, column)
        for role in purpose.roles:
            if role not in self.places:
                self.places[role] = purpose.guess(table, role, self.places)
        first, second = purpose.roles[:2]
        if options.swap and self.places[second] is not None:
            self.places |= {first: self.places[second], second: self.places[first]}
        for role in purpose.roles[: purpose.needed]:
            if (place := self.places[role]) is None:
                raise ask_for(table, role, f"no column is taken as the {role}. Choose one.")
            if purpose.is_list and not any(row.cell(place) for row in table.rows):
                raise table.ask(table.rows[0], f"column {place + 1} has no {role}s.", "columns")

    def _choose(self, role: str, column: int | str | None) -> None:
        if role not in self.purpose.roles:
            raise InputError(f"There is no role {role!r:.40}. Choose from: {', '.join(self.purpose.roles)}.")
        place = None
        if column is not None:
            [place] = layout.requested_columns(self.table, ReadOptions(columns=str(column)), (1,))
            for other, taken in self.places.items():
                if taken == place and other != role:
                    raise ask_for(self.table, role, f"column {place + 1} cannot be both {other} and {role}.")
        self.places[role] = place


def open_sheet(path: str | Path, purpose: Purpose, options: ReadOptions, roles: Roles | None = None) -> Sheet:
    """From any format that `read_pairs` takes."""
    return Sheet(read_tables(path, options, is_list=purpose.is_list), purpose, options, roles)


def paste_sheet(text: str, purpose: Purpose, options: ReadOptions, roles: Roles | None = None) -> Sheet:
    """As `open_sheet`, from pasted text."""
    data = text.encode("utf-8", "replace")
    if options.max_bytes is not None and len(data) > options.max_bytes:
        raise InputError(f"{PASTED} is over the limit of {options.max_bytes:,} bytes. Paste fewer phrases.")
    table = parse_text(tidy(data.decode()), PASTED, "", options, is_list=purpose.is_list)
    return Sheet([table], purpose, options, roles)


def ask_for(table: Table, role: str, cause: str) -> AmbiguousFile:
    """A question that naming a role's column would settle."""
    return table.ask(table.header or table.rows[0], cause, "columns", f"roles={{{role!r}: COLUMN}}")


def heading(table: Table, place: int) -> str:
    """A column's heading as `plain_heading` gives it. Empty if there is no header."""
    return plain_heading(table.header.cell(place)) if table.header else ""


def plain_heading(cell: str) -> str:
    """Only its letters and digits, in lower case, so that "Item ID" and item_id are one."""
    return re.sub(r"[\W_]", "", cell[:50].casefold())


def column_names(table: Table, places: list[int]) -> str:
    """For a message: their headings, or their numbers where they have none."""
    header = table.header or Row(0, ())
    names = [excerpt(header.cell(i)) if header.cell(i) else f"column {i + 1}" for i in places[:5]]
    return " or ".join(names)
