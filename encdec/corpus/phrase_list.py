"""Lists of phrases, each with an optional label, and for a probe with its item."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from encdec.base.errors import InputError
from encdec.base.text import normalise
from encdec.corpus.flaws import flaws
from encdec.corpus.list_columns import PHRASES, PROBE
from encdec.corpus.sheet import Preview, Purpose, Roles, Sheet, open_sheet, paste_sheet
from encdec.corpus.table import DEFAULTS, MAX_COLUMNS, ReadOptions, Row, Table, counted, excerpt, sum_up


@dataclass(frozen=True)
class PhraseList:
    """Phrases in the file's order. If any has a label, the others have the label ""."""

    name: str
    phrases: list[str]
    labels: list[str] | None
    skipped: dict[str, int]
    notes: tuple[str, ...] = ()
    # All the file's, if it has a header or others.
    columns: dict[str, list[str]] = field(default_factory=dict)
    items: list[str] | None = None  # of a probe's sheet that has them

    def summary(self) -> str:
        """One line on what was read, skipped and guessed."""
        return sum_up(self.name, counted(len(self.phrases), "phrase"), self.skipped, self.notes)


def read_phrases(
    path: str | Path,
    options: ReadOptions = DEFAULTS,
    roles: Roles | None = None,
    leave_out: Collection[str] = (),
) -> PhraseList:
    """Read one phrase per row, from plain text or any format that `read_pairs` takes."""
    return phrase_list(open_sheet(path, PHRASES, options, _as_asked(options, PHRASES, roles)), leave_out)


def parse_phrases(
    text: str, options: ReadOptions = DEFAULTS, roles: Roles | None = None, leave_out: Collection[str] = ()
) -> PhraseList:
    """Read pasted text: one phrase per line, with an optional label after a tab."""
    return phrase_list(paste_sheet(text, PHRASES, options, _as_asked(options, PHRASES, roles)), leave_out)


def read_probe_sheet(
    path: str | Path,
    options: ReadOptions = DEFAULTS,
    roles: Roles | None = None,
    leave_out: Collection[str] = (),
) -> PhraseList:
    """As `read_phrases`, with a label for every phrase, and `items` if the sheet has them."""
    return phrase_list(open_sheet(path, PROBE, options, roles), leave_out)


def preview_file(
    path: str | Path, options: ReadOptions = DEFAULTS, roles: Roles | None = None, purpose: Purpose = PHRASES
) -> Preview:
    """How a file would be read. An unclear sheet, header or column is a question, not an error."""
    return open_sheet(path, purpose, options, _as_asked(options, purpose, roles)).preview()


def preview_text(
    text: str, options: ReadOptions = DEFAULTS, roles: Roles | None = None, purpose: Purpose = PHRASES
) -> Preview:
    """As `preview_file`, for pasted text."""
    return paste_sheet(text, purpose, options, _as_asked(options, purpose, roles)).preview()


def phrase_list(sheet: Sheet, leave_out: Collection[str] = ()) -> PhraseList:
    """The list in a sheet that was opened for `PHRASES` or `PROBE`."""
    table = sheet.without(leave_out)
    for role in sheet.purpose.roles[: sheet.purpose.needed]:
        rows = [row for row in table.rows if sheet.cell(row, role)]
        table.skip(f"with no {role}", len(table.rows) - len(rows))
        table.rows = rows
    if not table.rows:
        raise InputError(f"{table.name} has no row left to read: {', '.join(table.skipped)}.")
    phrases, labels, items = ([sheet.cell(row, role) for row in table.rows] for role in PROBE.roles)
    if sheet.purpose is PROBE:
        _check_for_probe(table, labels, items)
    columns, took = _whole(table.header, table.rows), sheet.preview().roles
    if list(took.values()) != list(range(1, len(columns) + 1)):
        table.notes.append("took " + " and ".join(f"{role}s from column {n}" for role, n in took.items()))
    return PhraseList(
        table.name,
        phrases,
        labels if any(labels) else None,
        table.skipped,
        (*table.notes, *flaws(phrases)),
        columns if table.header or len(columns) > len(took) else {},
        _as_first_written(items) if any(items) else None,
    )


def _as_asked(options: ReadOptions, purpose: Purpose, roles: Roles | None) -> Roles | None:
    """`--columns PHRASE`, with no second column, asks for no labels."""
    if purpose is PHRASES and options.columns and "," not in options.columns:
        return {"label": None, **(roles or {})}
    return roles


def _meaning(cell: str) -> str:
    """What is common to the ways of typing one label or id: Past and past, or 7 and 7.0."""
    text = normalise(unicodedata.normalize("NFKC", cell)).casefold()
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def _as_first_written(cells: list[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(_meaning(cell), cell) for cell in cells]


def _check_for_probe(table: Table, labels: list[str], items: list[str]) -> None:
    """Refuse what would silently part an item's phrases, or make two classes of one."""
    if any(items) and not all(items):
        raise table.ask(table.rows[items.index("")], "the item is empty. Give one in every row.", "")
    for row, label, first in zip(table.rows, labels, _as_first_written(labels), strict=True):
        if label != first:
            cause = f"the labels {excerpt(first)} and {excerpt(label)} differ only in case or form."
            raise table.ask(row, f"{cause} Write them alike, or rename one.", "")


def _whole(header: Row | None, rows: list[Row]) -> dict[str, list[str]]:
    """Each column that has a heading or a value, under a name of its own."""
    columns, header = dict[str, list[str]](), header or Row(0, ())
    for i in sorted({i for row in (header, *rows) for i, cell in enumerate(row.cells[:MAX_COLUMNS]) if cell}):
        name = header.cell(i) or f"column {i + 1}"
        columns[f"{name} ({i + 1})" if name in columns else name] = [row.cell(i) for row in rows]
    return columns
