"""Lists of phrases, each with an optional label."""

from pathlib import Path

from encdec.corpus import layout
from encdec.corpus.decoding import tidy, without_fence
from encdec.corpus.delimited import parse_delimited
from encdec.corpus.formats import read_table
from encdec.corpus.headings import read_heading
from encdec.corpus.records import DEFAULTS, PhraseList, ReadOptions, excerpt
from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.errors import InputError

_PASTED = "Pasted text"
_LONE_HEADINGS = {"phrase", "phrases", "text", "sentence", "sentences"}


def read_phrases(path: str | Path, options: ReadOptions = DEFAULTS) -> PhraseList:
    """Read one phrase per row, from plain text or any format that `read_pairs` takes."""
    return _phrase_list(read_table(path, options, _fit, is_list=True), options)


def parse_phrases(text: str, options: ReadOptions = DEFAULTS) -> PhraseList:
    """Read pasted text: one phrase per line, with an optional label after a tab."""
    data = text.encode("utf-8", "replace")
    if options.max_bytes is not None and len(data) > options.max_bytes:
        raise InputError(f"{_PASTED} is over the limit of {options.max_bytes:,} bytes. Paste fewer phrases.")
    table = parse_delimited(without_fence(tidy(data.decode())), _PASTED, "", options, is_list=True)
    if not table.rows:
        raise InputError(f"{_PASTED} is empty. It needs one phrase per line.")
    return _phrase_list(table, options)


def _phrase_list(table: Table, options: ReadOptions) -> PhraseList:
    layout.take_header(table, options, lambda row: _is_header(table, row))
    if not table.header and options.header is None and table.name != _PASTED:
        layout.drop_title(table, _title_length(table.rows))
    if options.columns:
        columns = layout.requested_columns(table, options, (1, 2))
    else:
        columns = _choose_columns(table)
        layout.refuse_split_cells(table)
    if options.swap:
        columns.reverse()

    rows = [row for row in table.rows if row.cell(columns[0])]
    if not rows:
        raise InputError(f"{table.name}: column {columns[0] + 1} has no phrases. Pass --columns.")
    if len(rows) < len(table.rows):
        table.skipped["with no phrase"] += len(table.rows) - len(rows)
    phrases = [row.cell(columns[0]) for row in rows]
    labels = [row.cell(columns[1]) for row in rows] if len(columns) > 1 else []
    return PhraseList(
        table.name, phrases, labels if any(labels) else None, dict(table.skipped), tuple(table.notes)
    )


def _named_columns(row: Row) -> tuple[list[int], list[int]]:
    """The columns that this row, taken as a header, offers as phrases and as labels."""
    headings = [read_heading(cell) for cell in row.cells[:MAX_COLUMNS]]
    phrases = [i for i, heading in enumerate(headings) if heading.role == "text"]
    phrases = phrases or [
        i
        for i, heading in enumerate(headings)
        if heading.role == "source" or (heading.language and heading.code in (None, "en", "fr"))
    ]
    return phrases, [i for i, heading in enumerate(headings) if heading.role == "label"]


def _is_header(table: Table, row: Row) -> bool:
    cells = row.filled()
    above = [each for each in table.rows[: layout.TOP_ROWS] if each.line < row.line]
    if len(cells) == 1:
        # Further down, "text" is just a word in the list.
        opens = not above or (len(above) <= 2 and row.line > above[-1].line + 1 and bool(table.sheet))
        return opens and cells[0].casefold() in _LONE_HEADINGS and row is not table.rows[-1]
    phrases, labels = _named_columns(row)
    if phrases and labels:
        return True
    named = any(row.cells[i].casefold() in _LONE_HEADINGS for i in phrases)
    return named and not above and any(read_heading(cell).role in ("other", "target") for cell in cells)


def _title_length(rows: list[Row]) -> int:
    """How many unlabelled rows stand apart at the top of a list in which every other row has a label."""
    length = layout.first_wide_row(rows)
    apart = rows[length].line > rows[length - 1].line + 1 or rows[0].cells[0].startswith("# ")
    rest = rows[length:]
    return length if apart and len(rest) > length and all(len(row.filled()) > 1 for row in rest) else 0


def _choose_columns(table: Table) -> list[int]:
    columns = layout.text_columns(table)
    if not table.header:
        if len(columns) == 1:
            return columns
        # Rows that are only indented have their phrase in the second column, and no label.
        if table.separator == "\t" and all(len(row.filled()) == 1 for row in table.rows):
            table.rows = [Row(row.line, tuple(row.filled())) for row in table.rows]
            return [0]
        return columns[:2]

    header = table.header
    phrases, labels = _named_columns(header)
    rest = [i for i in columns if i not in labels and read_heading(header.cell(i)).role != "other"]
    if len(phrases) > 1 or (not phrases and len(rest) + bool(labels) > 2) or not (phrases or rest):
        raise table.error(
            header,
            f"cannot tell which of {excerpt(', '.join(header.filled()))} holds the phrases. "
            "Pass --columns PHRASE or --columns PHRASE,LABEL.",
        )
    phrase = (phrases or rest)[0]
    rest = [i for i in rest if i != phrase and read_heading(header.cell(i)).role != "target"]
    return [phrase, *(labels[:1] or (rest if len(rest) == 1 else []))]


def _fit(table: Table) -> int:
    """How much a sheet looks like a list of phrases."""
    return any(_is_header(table, row) for row in table.rows[: layout.TOP_ROWS])
