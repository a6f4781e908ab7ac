"""Pairs of source and target, from one table or from two line-aligned files."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from encdec.corpus import layout
from encdec.corpus.decoding import decode
from encdec.corpus.formats import read_table
from encdec.corpus.headings import read_heading
from encdec.corpus.records import DEFAULTS, Corpus, Pair, ReadOptions, counted, excerpt
from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.corpus.unpack import unpack
from encdec.errors import InputError

# Language codes that may as well open a word list: "it, es" is Italian and Spanish, or English and German.
_WORD_CODES = {"am", "an", "as", "be", "he", "hi", "is", "it", "my", "no", "or", "so", "to"}
_WORD_CODES |= {"arm", "cat", "dan", "fin", "her", "ice", "mac", "may", "per", "run", "sin", "sun"}


def read_pairs(path: str | Path, options: ReadOptions = DEFAULTS) -> Corpus:
    """Read a TSV, CSV, JSON Lines or xlsx file, which may be in gzip or zip."""
    table = read_table(path, options, _fit, is_list=False)
    layout.take_header(table, options, lambda row: _is_header(table, row, options))
    if not table.header and options.header is None:
        layout.drop_title(table, _title_length(table.rows))
    if options.columns:
        source, target = layout.requested_columns(table, options, (2,))
    else:
        source, target = _choose_columns(table)
        layout.refuse_split_cells(table)

    languages = table.languages if (source, target) == (0, 1) else None
    if table.languages and (source, target) == (1, 0):
        languages = table.languages[::-1]
    if table.header:
        languages = _languages(table.header.cell(source), table.header.cell(target)) or languages
    sides = ((row.cell(source), row.cell(target)) for row in table.rows)
    return _corpus(table.name, sides, languages, table.skipped, table.notes, options.swap)


def read_aligned(source: str | Path, target: str | Path, options: ReadOptions = DEFAULTS) -> Corpus:
    """Read two text files in which line n of one translates line n of the other."""
    names, columns, notes = [], [], []
    for path in (source, target):
        content = unpack(path, options.max_bytes)
        if content.is_workbook:
            raise InputError(f"{content.name} is a workbook. Aligned files are text, one phrase per line.")
        text, guessed = decode(content.data, content.name, options.encoding)
        if not text.strip():
            raise InputError(f"{content.name} is empty. It needs one phrase per line.")
        names.append(content.name)
        columns.append([line.strip() for line in text.removesuffix("\n").split("\n")])
        notes += [f"{content.name} {note}" for note in guessed]

    shared = min(map(len, columns))
    if any(any(lines[shared:]) for lines in columns):
        raise InputError(
            f"{names[0]} has {counted(len(columns[0]), 'line')} but {names[1]} has {len(columns[1]):,}. "
            "Aligned files need the same number of lines."
        )
    sides = list(zip(*columns, strict=False))
    languages = _languages(*map(_language_part, names))
    if options.header:
        header = sides.pop(0)
        notes.append(f"dropped the header {excerpt(', '.join(header))}")
        languages = languages or _languages(*header)
    return _corpus(" + ".join(names), filter(any, sides), languages, Counter(), notes, options.swap)


def _corpus(
    name: str,
    sides: Iterable[Pair],
    languages: tuple[str, str] | None,
    skipped: Counter[str],
    notes: list[str],
    swap: bool,
) -> Corpus:
    pairs = []
    for source, target in sides:
        if source and target:
            pairs.append((target, source) if swap else (source, target))
        else:
            skipped["with an empty side"] += 1
    if not pairs:
        raise InputError(f"{name}: no row has both a source and a target. Check the file, or pass --columns.")
    if languages and swap:
        languages = languages[::-1]
    return Corpus(name, pairs, dict(skipped), languages, tuple(notes))


def _languages(source: str, target: str) -> tuple[str, str] | None:
    first, second = read_heading(source).language, read_heading(target).language
    return (first, second) if first and second and first != second else None


def _language_part(name: str) -> str:
    """The "fr" of train.fr, train.fr.gz, train_fr.txt and fr.txt."""
    stem = name.lower().removesuffix(".gz").removesuffix(".txt")
    last = stem.rpartition(".")[2]
    return last if read_heading(last).language else last.replace("-", "_").rpartition("_")[2]


def _named_columns(row: Row) -> list[int]:
    """The columns that this row, taken as a header, offers as source and target. Empty if it is no header."""
    headings = [read_heading(cell) for cell in row.cells[:MAX_COLUMNS]]
    sources, targets, texts = (
        [i for i, heading in enumerate(headings) if heading.role == role]
        for role in ("source", "target", "text")
    )
    if sources and targets:
        return sources + targets
    named = [i for i, heading in enumerate(headings) if heading.language]
    if len(named) > 2 or targets:  # "id" is then a row number, not Indonesian
        named = [i for i in named if headings[i].role != "other"]
    if len({headings[i].language for i in named}) > 1:
        return named
    others = [i for i in named or texts if i not in targets]
    return others + targets if others and targets else []


def _is_header(table: Table, row: Row, options: ReadOptions) -> bool:
    columns = _named_columns(row)
    if len(columns) != 2 or options.header:
        return bool(columns)
    first, second = (read_heading(row.cells[i]).code for i in columns)
    if not first or not second:
        return True
    # Two bare codes may be short words, such as "is, est", and further down a word list they surely are.
    opens = row is table.rows[layout.first_wide_row(table.rows)]
    if len(first) != len(second) or not (opens or first in ("en", "eng")):
        return False
    if first not in _WORD_CODES or (second in ("en", "fr", "eng", "fra") and first not in ("to", "as")):
        return True
    raise table.error(row, f"'{first}, {second}' could be languages or a pair. Pass --header or --no-header.")


def _title_length(rows: list[Row]) -> int:
    """How many one-cell rows come before the first pair and are set apart from it."""
    length = layout.first_wide_row(rows)
    apart = rows[length].line > rows[length - 1].line + 1 or all(len(row.cells) == 1 for row in rows[:length])
    return length if apart else 0


def _choose_columns(table: Table) -> list[int]:
    named = _named_columns(table.header) if table.header else []
    columns = named or layout.text_columns(table)
    if len(columns) < 2:
        remedy = "Pass --separator to say what divides them" if table.separator else "Add the other side"
        raise table.error(table.rows[0], f"found 1 column, expected source and target. {remedy}.")
    if len(columns) > 2 and table.header:
        names = [table.header.cell(i) or str(i + 1) for i in columns]
        raise table.error(
            table.header,
            f"any two of {excerpt(', '.join(names))} could be source and target. "
            f"Pass --columns, as in --columns {columns[0] + 1},{columns[1] + 1}.",
        )
    if not table.header and any(len(row.cells) > 2 and len(row.filled()) > 2 for row in table.rows):
        table.notes.append(f"used only columns {columns[0] + 1} and {columns[1] + 1}")
    return columns[:2]


def _fit(table: Table) -> int:
    """How much a sheet looks like pairs."""
    top = table.rows[: layout.TOP_ROWS]
    return any(len(row.filled()) > 1 for row in top) + any(_named_columns(row) for row in top)
