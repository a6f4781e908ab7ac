"""Where a table's data is: below which title and header, and in which columns."""

import re
from collections import Counter
from collections.abc import Callable

from encdec.corpus.headings import read_heading
from encdec.corpus.records import ReadOptions, counted, excerpt
from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.errors import InputError

TOP_ROWS = 10  # a header is looked for among these
_SAMPLE_ROWS = 1000


def take_header(table: Table, options: ReadOptions, is_header: Callable[[Row], bool]) -> None:
    """Move the header out of the rows, and drop the title above it and any repeats below."""
    if table.header or options.header is False:
        return
    rows = table.rows
    top = rows[:TOP_ROWS]
    names = {name.casefold() for name in _requested(options) if not name.isdecimal()}
    found = [i for i, row in enumerate(top) if names and names <= {cell.casefold() for cell in row.cells}]
    found = found or [i for i, row in enumerate(top) if is_header(row)]
    if not found and (options.header or _heads_row_numbers(top)):
        found = [first_wide_row(rows)]
    if not found:
        return

    index = found[0]
    header = table.header = rows[index]
    shown = excerpt(", ".join(header.filled()))
    like_data = [row for row in rows[:index] if len(row.filled()) > 1 and not row.cells[0].startswith("#")]
    if len(like_data) > 1 and header.line == rows[index - 1].line + 1 and not options.header:
        raise table.error(
            header,
            f"{shown} looks like a header, but has data above it. "
            "Pass --header to start below it or --no-header to keep every row.",
        )
    drop_title(table, index)
    table.notes.append(f"dropped the header {shown}")
    table.rows = [row for row in table.rows if row.cells != header.cells]
    if repeats := len(rows) - index - 1 - len(table.rows):
        table.skipped["repeating the header"] += repeats
    if not table.rows:
        raise table.error(header, "there is nothing below the header. Pass --no-header if it is data.")


def first_wide_row(rows: list[Row]) -> int:
    """The index of the first row with two cells or more, or 0 if there is none near the top."""
    wide = (i for i, row in enumerate(rows[:TOP_ROWS]) if len(row.filled()) > 1)
    return next(wide, 0)


def drop_title(table: Table, length: int) -> None:
    if length:
        more = f" and {counted(length - 1, 'more line')}" if length > 1 else ""
        table.notes.append(f"dropped the title {excerpt(' '.join(table.rows[0].filled()))}{more}")
        table.rows = table.rows[length:]


def requested_columns(table: Table, options: ReadOptions, counts: tuple[int, ...]) -> list[int]:
    """The columns that --columns names, counted from 0. `counts` is how many it may name."""
    names = [cell.casefold() for cell in table.header.cells] if table.header else []
    width = max(len(names), max(len(row.cells) for row in table.rows))
    columns = []
    for name in _requested(options):
        if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= width:
            columns.append(int(name) - 1)
        elif name and name.casefold() in names:
            columns.append(names.index(name.casefold()))
        else:
            known = f" or names from {excerpt(', '.join(table.header.filled()))}" if table.header else ""
            raise table.error(
                table.header or table.rows[0],
                f"there is no column {name!r}. Pass --columns with numbers from 1 to {width}{known}.",
            )
    if len(columns) not in counts or len(set(columns)) < len(columns):
        wanted = " or ".join(map(str, counts))
        raise InputError(f"{table.name}: --columns takes {wanted} different columns, as in --columns 2,1.")
    return columns


def text_columns(table: Table) -> list[int]:
    """The columns that hold anything, less those of ids and credits as long as two remain."""
    shapes = {tuple(map(bool, row.cells)) for row in table.rows}
    columns = sorted({i for shape in shapes for i, filled in enumerate(shape[:MAX_COLUMNS]) if filled})
    sample = table.rows[:_SAMPLE_ROWS]
    for column in columns.copy():
        if len(columns) > 2 and (
            _is_numbers(sample, column)
            or (table.header and read_heading(table.header.cell(column)).role == "other")
        ):
            columns.remove(column)
    return columns


def refuse_split_cells(table: Table) -> None:
    """A CSV row that is longer than the rest has, as a rule, a separator in its text."""
    if table.separator in (None, "\t"):
        return
    widths = Counter(len(row.cells) for row in table.rows)
    if not table.header and len(widths) > 1:
        del widths[1]  # rows that lack a translation or a label
    usual = max(sorted(widths), key=widths.__getitem__)
    if table.header:
        usual = usual if len(widths) == 1 and len(table.rows) > 2 else 0
        usual = max(usual, len(table.header.cells))
    for row in table.rows:
        if len(row.cells) > usual and any(row.cells[usual:]):
            raise table.error(
                row,
                f"found {len(row.cells)} columns, expected {usual}. Put quotes around text that contains "
                f"{table.separator!r}, or pass --columns to ignore the extra ones.",
            )


def _requested(options: ReadOptions) -> list[str]:
    return [name.strip() for name in options.columns.split(",")] if options.columns else []


def _is_numbers(rows: list[Row], column: int) -> bool:
    return all(re.fullmatch(r"[\d.]*", row.cell(column)) for row in rows)


def _heads_row_numbers(rows: list[Row]) -> bool:
    """Whether the first row is a header by the look of its first column: "id", then numbers."""
    first = rows[0].cells
    named = not first[0] or read_heading(first[0]).role == "other"
    return named and len(first) > 2 and len(rows) > 1 and all(row.cells[0].isdecimal() for row in rows[1:])
