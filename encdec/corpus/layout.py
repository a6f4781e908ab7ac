"""Where the data is: on which sheet, below which title and header, and in which columns.

One rule tells phrases from ids, scores, codes and categories: a column of phrases varies and holds words.
"""

import re
from collections import Counter
from collections.abc import Sequence

from encdec.base.errors import InputError
from encdec.base.text import word_spans
from encdec.corpus.headings import language_of_code, names_columns, read_heading
from encdec.corpus.table import MAX_COLUMNS, AmbiguousFile, ReadOptions, Row, Table, counted, excerpt

_TOP = 10  # rows among which a header is looked for
_SAMPLE = 500  # cells of a column
_SENTENCE = re.compile(r"[.!?…。！？؟।][\s\"'»”’)」]{0,3}$")
_IDENTIFIER = re.compile(r"(?=[!-~]*$).*?([\d_/@#]|\w[.:]\w\w)|nan$")  # 1.04e-01, s_12, a path or an address
_LONE_HEADING = re.compile(r"(?i)(phrase|text|sentence|utterance)s?|stimul(us|i)")
_ABOUT = re.compile(r"(?i)note|read ?me|about|info|instruction|legend|comment|credit")  # in a sheet's name
# Language codes that may as well open a word list: "it, es" is Italian and Spanish, or English and German.
_WORD_CODE = re.compile("am|an|as|be|he|hi|is|it|my|no|or|so|to|arm|cat|dan|fin|her|ice|may|per|run|sin|sun")


class Column:
    """What the cells of a column are like."""

    def __init__(self, rows: Sequence[Row], index: int, header: Row | None) -> None:
        filled = [cell for row in rows if (cell := row.cell(index))]
        cells = [cell[:200] for cell in filled[:: len(filled) // _SAMPLE + 1]]
        self.index, self.values, half = index, set(cells), len(cells) / 2
        self.role, self.language, _ = read_heading(header.cell(index) if header else "")
        self.length = sum(len(word_spans(cell)) for cell in cells) / len(cells)  # in words
        self.sentences = sum(bool(_SENTENCE.search(cell)) for cell in cells) > half
        self.few = len(self.values) <= half and not self.sentences  # as of a category
        self.codes = self.few and all(map(language_of_code, self.values))
        self.words = not self.codes and sum(map(_is_words, cells)) > half
        self.groups = 1 < len(self.values) < len(cells)
        # Cells that differ only in their numbers or far from their start are one template, as credits are.
        varies = len({re.sub(r"\d", "", cell)[:20] for cell in cells}) > half
        self.phrases = self.words and (varies or self.sentences) and len(filled) * 3 > len(rows)


def _is_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _IDENTIFIER.match(cell)


def _is_name(cell: str, column: Column) -> bool:
    """Whether a cell over ids is no id: words, or a name such as item_id over ids that all have digits."""
    numbered = all(re.search(r"\d", value) for value in column.values)
    return _is_words(cell) or (numbered and bool(re.fullmatch(r"[^\W\d_]+([_.][^\W\d_]+)+", cell)))


def columns_of(rows: Sequence[Row], header: Row | None = None) -> list[Column]:
    """The columns that hold anything."""
    shapes = {tuple(map(bool, row.cells[:MAX_COLUMNS])) for row in rows}
    return [Column(rows, i, header) for i in sorted({i for s in shapes for i, full in enumerate(s) if full})]


def _could_be_list(table: Table) -> bool:
    """Whether a sheet with no known heading may hold the phrases all the same."""
    about = _ABOUT.search(table.sheet or "")
    return (
        not about and len(table.rows) > 2 and any(c.phrases and c.sentences for c in columns_of(table.rows))
    )


def choose_sheet(tables: list[Table], wanted: str | None, *, is_list: bool) -> Table:
    """The sheet that is asked for by name or number, or else the one most like a table of phrases."""

    def fit(table: Table) -> int:
        top = [row.filled() for row in table.rows[:_TOP]]
        headed = any(names_columns(cells) or _LONE_HEADING.fullmatch(cells[0]) for cells in top)
        return headed + (not is_list and max(map(len, top)) > 1)

    name, flags = tables[0].name, "--sheet with one of " + ", ".join(excerpt(str(t.sheet)) for t in tables)
    if wanted is not None and tables[0].sheet is not None:
        named = [table for table in tables if str(table.sheet).casefold() == wanted.casefold()]
        if not (tables := named or [table for i, table in enumerate(tables, 1) if str(i) == wanted]):
            raise AmbiguousFile(f"{name} has no sheet {wanted!r}.", "sheet", flags)
    if not (tables := [table for table in tables if table.rows]):
        raise InputError(f"{name} is empty. It needs one {'phrase' if is_list else 'pair'} per row.")
    if len(tables) > 1:
        tables.sort(key=fit, reverse=True)
        if fit(tables[0]) == fit(tables[1]) or (is_list and any(map(_could_be_list, tables[1:]))):
            raise AmbiguousFile(f"{name} has data in several sheets.", "sheet", flags)
        tables[0].notes.append(f"read only the sheet {excerpt(str(tables[0].sheet))}")
    return tables[0]


def is_rule(cells: Sequence[str], separator: str | None) -> bool:
    """Whether a row is only a line drawn across the table, as below a Markdown header."""
    return bool(re.fullmatch("[-:]{2,}" if separator == "|" else "[-:=+]{3,}", "".join(cells)))


def take_header(table: Table, options: ReadOptions, *, is_list: bool) -> None:
    """Move the header out of the rows, and drop the title above it and any rules and repeats below."""
    ruled = {row.line for row in table.rows if is_rule(row.cells, table.separator)}
    rows = table.rows = [row for row in table.rows if row.line not in ruled] or table.rows
    if table.header or options.header is False:
        return
    top, names = rows[:_TOP], {name.casefold() for name in _requested(options) if not name.isdecimal()}
    start = next((i for i, row in enumerate(top) if len(row.filled()) > 1 or row.cells == ("", "0")), 0)
    found = [i for i, row in enumerate(top) if names and names <= {cell.casefold() for cell in row.cells}]
    found = found or [i for i, row in enumerate(top) if _is_named(table, row, i == start, options, is_list)]
    underlined = table.separator == "|" and rows[start].line + 1 in ruled
    if found or options.header or underlined or _unlike(rows[start], rows[start + 1 : _SAMPLE], is_list):
        start = found[0] if found else start
        header, shown = rows[start], excerpt(*rows[start].filled())
        above = [row for row in rows[:start] if len(row.filled()) > 1 and not row.cells[0].startswith("#")]
        if len(above) > 1 and header.line == rows[start - 1].line + 1 and not options.header:
            cause = f"{shown} looks like a header, but has data above it."
            raise table.ask(header, cause, "header", "--header to start below it or --no-header to keep all")
        if not (below := [row for row in rows[start + 1 :] if row.cells != header.cells]):
            raise table.ask(
                header, "there is nothing below the header.", "header", "--no-header if it is data"
            )
        table.header, table.rows = header, below
        table.skip("repeating the header", len(rows) - start - 1 - len(below))
    elif start and _is_title(rows, start, is_list):
        table.rows = rows[start:]
    else:
        return
    if start:
        more = f" and {counted(start - 1, 'more line')}" if start > 1 else ""
        table.notes.append(f"dropped the title {excerpt(*rows[0].filled())}{more}")
    if table.header:
        table.notes.append(f"dropped the header {shown}")


def _is_title(rows: list[Row], start: int, is_list: bool) -> bool:
    """Whether the rows before `start`, which have one cell each, are a title over a table with no header."""
    apart = rows[start].line > rows[start - 1].line + 1 or rows[0].cells[0].startswith("# ")
    if is_list:  # they could be phrases with no label, unless all the others have one
        return apart and len(rows) > 2 * start and all(len(row.filled()) > 1 for row in rows[start:])
    return apart or all(len(row.cells) == 1 for row in rows[:start])


def _is_named(table: Table, row: Row, opens: bool, options: ReadOptions, is_list: bool) -> bool:
    """Whether a row is a header by its words."""
    cells, others = (
        row.filled()[:MAX_COLUMNS],
        [each for each in table.rows[:_TOP] if each.cells != row.cells],
    )
    if is_list and len(cells) == 1 and others and _LONE_HEADING.fullmatch(cells[0]):
        above = [each.line for each in others if each.line < row.line]  # further down, "text" is just a word
        return not above or (bool(table.sheet) and len(above) <= 2 and row.line > above[-1] + 1)
    # What comes again and again in a column is its data, as in eng⇥fra⇥source⇥target.
    folded = [cell.casefold() for cell in row.cells[:MAX_COLUMNS]]
    again = [sum(each.cell(i).casefold() == cell for each in others) for i, cell in enumerate(folded)]
    own = [cell for cell, times in zip(row.cells, again, strict=False) if times < min(2, len(others) or 1)]
    if not names_columns(own):
        languages = [h for h in map(read_heading, cells) if h.language and not h.code]
        titled = len(cells) == 2 and all(cell.istitle() and cell.isalpha() for cell in cells)
        if (
            opens
            and titled
            and len(languages) == 1
            and not (is_list or options.header or _unlike(row, others, False))
        ):
            cause = f"{excerpt(*cells)} could be languages or data."
            raise table.ask(row, cause, "header", "--header or --no-header")
        return False
    codes = [read_heading(cell).code for cell in cells]
    if len(cells) > 2 or not all(codes) or options.header or codes[0] in ("en", "eng"):
        return True
    if opens and _WORD_CODE.fullmatch(str(codes[0])) and codes[1] not in ("en", "fr", "eng", "fra"):
        cause = f"{excerpt(*cells)} could be languages or data."
        raise table.ask(row, cause, "header", "--header or --no-header")
    return opens


def _unlike(row: Row, below: list[Row], is_list: bool) -> bool:
    """Whether a row is a header by how it differs from the columns below it, whatever its words."""
    cells, heads = row.filled(), [(row.cell(column.index), column) for column in columns_of(below)]
    stem, first = cells[0][:-1], int(cells[0][-1] == "1")
    if cells == [f"{stem}{first + i}" for i in range(len(cells))] and (len(cells) > 1 or cells == ["0"]):
        return any(column.words for _, column in heads)  # pandas' 0, 1 and R's V1, V2
    if is_list and any(_LONE_HEADING.fullmatch(cell) and column.length > 2 for cell, column in heads):
        return True
    if len(below) < 2 or any(_SENTENCE.search(cell) or cell in column.values for cell, column in heads):
        return False
    over_sentences = any(0 < len(cell.split()) <= 4 and column.sentences for cell, column in heads)
    if ids := [(cell, column) for cell, column in heads if not any(map(_is_words, column.values))]:
        named = all(_is_name(cell, column) if cell else column.index == 0 for cell, column in ids)
        return named and (over_sentences or len(heads) > 2)
    languages = [
        heading.language for cell in cells if (heading := read_heading(cell)).language and not heading.code
    ]
    if (
        len(languages) == 1
        and len(heads) > 1
        and all(len(cell.split()) < 3 and c.sentences for cell, c in heads)
    ):
        return True  # the other is a language that no list holds
    labels = [column for cell, column in heads if cell and column.few]
    return over_sentences and any(column.groups if is_list else len(column.values) == 1 for column in labels)


def requested_columns(table: Table, options: ReadOptions, counts: tuple[int, ...]) -> list[int]:
    """The columns that the options name, counted from 0. `counts` is how many they may name."""
    top = table.header or table.rows[0]
    names = [cell.casefold() for cell in top.cells] if table.header else []
    width = max(len(names), max(len(row.cells) for row in table.rows))
    known = {name: names.index(name) for name in names if name} | {str(i + 1): i for i in range(width)}
    for name in _requested(options):  # en-GB finds en
        if (language := language_of_code(name)) and language in known:
            known.setdefault(name.casefold(), known[language])
    flags = f"--columns with numbers from 1 to {width}"
    if names:
        flags += f" or from {excerpt(*top.filled())}"
    if unknown := [name for name in _requested(options) if name.casefold() not in known]:
        raise table.ask(top, f"there is no column {unknown[0]!r}.", "columns", flags)
    columns = [known[name.casefold()] for name in _requested(options)]
    if len(columns) not in counts or len(set(columns)) < len(columns):
        raise table.ask(top, f"choose {' or '.join(map(str, counts))} different columns.", "columns", flags)
    return columns


def refuse_split_cells(table: Table) -> None:
    """A CSV row that is longer than the rest has, as a rule, a separator in its text."""
    widths = Counter(len(row.cells) for row in table.rows if len(row.cells) > 1)
    usual = max(sorted(widths), key=widths.__getitem__, default=1)
    if table.header:  # which may lack a name for the last column, if every row has it
        in_every_row = widths[usual] == len(table.rows) > 2
        usual = max(len(table.header.cells), usual) if in_every_row else len(table.header.cells)
    for row in table.rows if table.separator not in (None, "\t") else ():
        if any(row.cells[usual:]):
            cause = f"found {len(row.cells)} columns, not {usual}. Quote text that has {table.separator!r}."
            raise table.ask(row, cause, "columns", "--columns to ignore the extra ones")


def _requested(options: ReadOptions) -> list[str]:
    return [name.strip() for name in options.columns.split(",")] if options.columns else []
