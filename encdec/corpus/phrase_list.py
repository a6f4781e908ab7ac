"""Lists of phrases, each with an optional label, and a preview from which a person can say how to read one."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from encdec.base.errors import InputError
from encdec.corpus import layout
from encdec.corpus.flaws import flaws
from encdec.corpus.formats import parse_text, read_tables
from encdec.corpus.table import (
    DEFAULTS,
    MAX_COLUMNS,
    AmbiguousFile,
    ReadOptions,
    Row,
    Table,
    counted,
    excerpt,
    sum_up,
)
from encdec.corpus.unpack import tidy

_PASTED = "Pasted text"
_SOURCE, _TARGET = re.compile("(?i)source|src|input|original|front"), re.compile("(?i)target|tgt|cible")


@dataclass(frozen=True)
class PhraseList:
    """Phrases in the file's order. If any has a label, the others have the label ""."""

    name: str
    phrases: list[str]
    labels: list[str] | None
    skipped: dict[str, int]
    notes: tuple[str, ...] = ()
    columns: dict[str, list[str]] = field(
        default_factory=dict
    )  # all the file's, if it has a header or others

    def summary(self) -> str:
        """One line on what was read, skipped and guessed."""
        return sum_up(self.name, counted(len(self.phrases), "phrase"), self.skipped, self.notes)


@dataclass(frozen=True)
class Preview:
    """The top of a list as the reader takes it."""

    name: str
    sheets: tuple[str, ...]  # those with data, if it is a workbook
    sheet: str | None
    header: tuple[str, ...] | None
    rows: list[tuple[str, ...]]  # the first five, as wide as the header
    columns: tuple[int, ...]  # of the phrase and any label, from 1. Empty if the reader cannot tell
    question: str | None  # what is unclear, in words that name no flag


def read_phrases(path: str | Path, options: ReadOptions = DEFAULTS) -> PhraseList:
    """Read one phrase per row, from plain text or any format that `read_pairs` takes."""
    return _phrase_list(read_tables(path, options, is_list=True), options)


def parse_phrases(text: str, options: ReadOptions = DEFAULTS) -> PhraseList:
    """Read pasted text: one phrase per line, with an optional label after a tab."""
    return _phrase_list(_pasted(text, options), options)


def preview_file(path: str | Path, options: ReadOptions = DEFAULTS) -> Preview:
    """What `read_phrases` would take. An unclear sheet, header or column is a question, not an error."""
    return _preview(read_tables(path, options, is_list=True), options)


def preview_text(text: str, options: ReadOptions = DEFAULTS) -> Preview:
    """As `preview_file`, for what `parse_phrases` would take."""
    return _preview(_pasted(text, options), options)


def _pasted(text: str, options: ReadOptions) -> list[Table]:
    data = text.encode("utf-8", "replace")
    if options.max_bytes is not None and len(data) > options.max_bytes:
        raise InputError(f"{_PASTED} is over the limit of {options.max_bytes:,} bytes. Paste fewer phrases.")
    return [parse_text(tidy(data.decode()), _PASTED, "", options, is_list=True)]


def _phrase_list(tables: list[Table], options: ReadOptions) -> PhraseList:
    table = layout.choose_sheet(tables, options.sheet, is_list=True)
    phrase, *label = _lay_out(table, options)
    rows = [row for row in table.rows if row.cell(phrase)]
    table.skip("with no phrase", len(table.rows) - len(rows))
    phrases, labels = [row.cell(phrase) for row in rows], [row.cell(i) for i in label for row in rows]
    notes, columns = (*table.notes, *flaws(phrases)), _whole(table.header, rows)
    own = columns if table.header or len(columns) > 1 + len(label) else {}
    return PhraseList(table.name, phrases, labels if any(labels) else None, table.skipped, notes, own)


def _whole(header: Row | None, rows: list[Row]) -> dict[str, list[str]]:
    """Each column that has a heading or a value, under a name of its own."""
    columns, header = dict[str, list[str]](), header or Row(0, ())
    for i in sorted({i for row in (header, *rows) for i, cell in enumerate(row.cells[:MAX_COLUMNS]) if cell}):
        name = header.cell(i) or f"column {i + 1}"
        columns[f"{name} ({i + 1})" if name in columns else name] = [row.cell(i) for row in rows]
    return columns


def _preview(tables: list[Table], options: ReadOptions) -> Preview:
    filled = [table for table in tables if table.rows]
    table, columns, question = (filled or tables)[0], [], None
    try:
        table = layout.choose_sheet(tables, options.sheet, is_list=True)
        columns = [i + 1 for i in _lay_out(table, options)]
    except AmbiguousFile as error:
        question = error.cause
    top = [table.header or Row(0, ()), *table.rows[:5]]
    header, *rows = (tuple(map(row.cell, range(max(len(r.cells[:30]) for r in top)))) for row in top)
    sheets = tuple(each.sheet for each in filled if each.sheet)
    return Preview(table.name, sheets, table.sheet, table.header and header, rows, tuple(columns), question)


def _lay_out(table: Table, options: ReadOptions) -> list[int]:
    """Take off the title and header, and give the columns of the phrase and of any label."""
    layout.take_header(table, options, is_list=True)
    columns = layout.requested_columns(table, options, (1, 2)) if options.columns else _choose_columns(table)
    columns = columns[::-1] if options.swap else columns
    if not any(row.cell(columns[0]) for row in table.rows):
        raise table.ask(table.rows[0], f"column {columns[0] + 1} has no phrases.", "columns")
    return columns


def _rivals(
    header: Row | None, chosen: list[layout.Column], found: list[layout.Column]
) -> list[layout.Column]:
    """In an experiment, "target" heads the phrases as often as not. It is a translation only beside its source."""
    if not header or any(_SOURCE.search(header.cell(c.index)) or c.language for c in chosen):
        return []
    others = [c for c in found if c not in chosen and c.role != "other"]
    if any(c.role == "text" for c in chosen):  # beside the sentence, a target of one word is one of its words
        return [c for c in others if _TARGET.search(header.cell(c.index)) and c.length > 2]
    return [c for c in others if _TARGET.search(header.cell(c.index)) or c.sentences]


def _choose_columns(table: Table) -> list[int]:
    layout.refuse_split_cells(table)
    if not table.header and table.separator == "\t" and all(len(row.filled()) == 1 for row in table.rows):
        table.rows = [Row(row.line, tuple(row.filled())) for row in table.rows]  # some are only indented
    top, columns = table.header or table.rows[0], layout.columns_of(table.rows, table.header)
    found = [c for c in columns if c.phrases and c.role != "label"]
    named = [c for c in columns if c.role in ("text", "source") and (c.words or not found)]
    chosen = named or [c for c in found if c.role not in ("other", "target")] or found
    found = chosen + _rivals(table.header, chosen, found)
    if not found and len(columns) <= 2:  # numbers, or a phrase that repeats
        free = [c for c in columns if c.role not in ("other", "label") or len(columns) == 1]
        found = sorted(free, key=lambda c: not (c.words and c.length > 2))[:1]
    elif len(found) == 2 and not table.header and found[1].length <= max(2, 2 * found[0].length):
        found = found[:1]  # a phrase and its label, unless that is much the longer
    elif found and found[0] is not columns[0] and not named and found[0].groups and found[0].length < 2:
        found = []  # as likely the labels of a list of numbers
    if len(found) != 1:
        cause = f"cannot tell which of {excerpt(*top.filled())} holds the phrases."
        raise table.ask(top, cause, "columns", "--columns PHRASE or --columns PHRASE,LABEL")
    rest = [c for c in columns if c not in found and c.role not in ("other", "target")]
    rest = [c for c in rest if c.role == "label" or c.words or c.groups or [*found, c] == columns]
    found += sorted(rest, key=lambda c: (c.role != "label", not c.groups, not c.words))[:1]
    if found != columns:
        roles = zip(("phrases", "labels"), found, strict=False)
        table.notes.append("took " + " and ".join(f"{role} from column {c.index + 1}" for role, c in roles))
    return [column.index for column in found]
