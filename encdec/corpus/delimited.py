"""TSV and CSV: which character separates the cells, and whether quotes are syntax or text."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from encdec.corpus.headings import read_heading
from encdec.corpus.records import ReadOptions
from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.errors import InputError

_SEP_LINE = re.compile(r'\s*"?sep=([^\n])"?[,;\t ]*(?=\n|\Z)', re.IGNORECASE)
# A whole cell in quotes. The look-behind follows the quote so that the search can skip ahead to one.
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")((?:[^"]++|"")*+)" *(?![^\t\n])')
_SAMPLE_LINES = 500
_NEARBY = 10_000  # characters
_ENOUGH_LINES = 3  # for a pattern of quotes to be a program's doing rather than chance


def parse_delimited(text: str, name: str, suffix: str, options: ReadOptions, *, is_list: bool) -> Table:
    """Split text into rows. A list, unlike pairs, may have a single column."""
    separator = options.separator
    if separator is not None:
        separator = "\t" if separator.lower() in ("tab", "\\t") else separator
        if not separator or set(separator) & set('"\r\n'):
            raise InputError(f"{name}: {separator!r} cannot separate columns. Pass another --separator.")
    if declared := _SEP_LINE.match(text):
        separator = separator or declared[1].replace('"', "\t")
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    separator = separator or _find_separator(text, name, suffix, is_list)

    quoting = options.quoting
    if len(separator) > 1 or '"' not in text:
        quoting = False
    elif quoting is None and separator == "\t" and (suffix != ".csv" or "\t" in text):
        quoting = _has_spreadsheet_quotes(text, name, is_list)
    rows = _plain_rows(text, separator) if quoting is False else _quoted_rows(text, separator, name)
    return Table(name, rows, separator=separator)


def _plain_rows(text: str, separator: str) -> list[Row]:
    return [
        Row(number, cells)
        for number, line in enumerate(text.split("\n"), 1)
        if any(cells := tuple(map(str.strip, line.split(separator))))
    ]


def _quoted_rows(text: str, separator: str, name: str) -> list[Row]:
    # Strict mode catches a quote left open, but also refuses harmless spaces after a closing one.
    mark = re.escape(separator)
    cell = rf'(?<![^{mark}\n])( *+"(?:[^"]++|"")*+") *(?![^{mark}\n])'
    text = re.sub(cell, r"\1", text) if '" ' in text else text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    line = 1
    try:
        for record in reader:
            if any(cells := tuple(map(str.strip, record))):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{name}, line {line}: a cell opens with " and does not end with one. '
            "Pass --no-quoting if quotes are part of the text."
        ) from None
    return rows


def _find_separator(text: str, name: str, suffix: str, is_list: bool) -> str:
    """The separator. A tab also stands for none at all."""
    numbered = (
        (number, line) for number, line in enumerate(io.StringIO(text[:1_000_000]), 1) if line.strip()
    )
    sample = dict(islice(numbered, _SAMPLE_LINES))
    lines = [line.rstrip("\n") for line in sample.values()]
    with_tabs = sum("\t" in line.strip() for line in lines)
    if suffix != ".csv" and with_tabs and (is_list or suffix == ".tsv" or with_tabs * 2 > len(lines)):
        return "\t"
    if not is_list and sum(" ||| " in line for line in lines) * 2 > len(lines):
        return "|||"

    scores = {}
    for separator in "\t;,|":
        rows = _sample_rows(lines, separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        # In prose, a space follows a comma.
        tight = any(not cell.startswith(" ") for row in rows for cell in row[1:] if cell)
        headed = any(_is_header(row, is_list) for row in rows[:5])
        share = max(widths.values()) / len(rows)
        if is_list:
            # Commas are part of the phrases unless a header or the file's suffix says otherwise.
            regular = share == 1 and len(rows) >= _ENOUGH_LINES
            fits = headed or {".csv": tight or regular, ".tsv": tight and share > 0.5}.get(suffix, False)
        else:
            fits = headed or widths.total() * 2 >= len(rows) + (not tight)
        if fits:
            scores[separator] = (headed, tight, share, separator == "\t")
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InputError(
            f"{name}, line {min(sample)}: both {best[0]!r} and {best[1]!r} could separate the columns. "
            "Pass --separator."
        )
    return best[0] if best else "\t"


def _sample_rows(lines: list[str], separator: str) -> list[list[str]]:
    """Rows with quoted cells masked: their content says nothing about the separator."""
    masked = re.sub(
        r'(?<![^\t;,|\n]) *+"((?:[^"]++|"")*+)" *(?![^\t;,|\n])',
        lambda match: re.sub(r"[\t;,|\n]", "?", match[1]).strip(),
        "\n".join(lines),
    )
    return [line.split(separator) for line in masked.split("\n")]


def _is_header(row: list[str], is_list: bool) -> bool:
    if not 1 < len(row) <= MAX_COLUMNS:
        return False
    headings = [read_heading(cell.strip()) for cell in row if cell.strip()]
    if is_list:
        roles = {heading.role for heading in headings}
        return "text" in roles and bool(roles & {"label", "other"})
    return len(headings) > 1 and all(heading.role or heading.language for heading in headings)


def _has_spreadsheet_quotes(text: str, name: str, is_list: bool) -> bool:
    """Whether the quotes in a TSV were put there by a program. If not, they are dialogue or inches."""
    quoted = list(_QUOTED_CELL.finditer(text))
    if sum(match[0].count('"') for match in quoted) != text.count('"'):
        return False  # a spreadsheet leaves no quote outside a quoted cell
    if is_list and "\t" not in text:
        return any('""' in match[1] for match in quoted)
    tabs = Counter(
        line.count("\t") for line in text[:_NEARBY].split("\n") if "\t" in line and '"' not in line
    )
    usual_tabs = max(tabs, key=tabs.__getitem__, default=1)
    spanning = [match for match in quoted if "\t" in match[1] or "\n" in match[1]]
    if any(_joins_rows(text, match, usual_tabs) for match in spanning[:_SAMPLE_LINES]):
        return False
    if spanning or any('""' in match[1] for match in quoted):
        return True

    # What remains is a program that quotes all text, or Excel, which quotes the cells with a comma.
    unquoted = _QUOTED_CELL.sub("", text)
    all_text = not re.search(r"[^\s\d.-]", unquoted)
    if not all_text and ("," in unquoted or not all("," in match[1] for match in quoted)):
        return False
    lines = len({text.rfind("\n", 0, match.start()) for match in quoted[:_SAMPLE_LINES]})
    if lines >= _ENOUGH_LINES or (all_text and lines > 1 and quoted[0][1][-1:].isalnum()):
        return True
    if is_list:
        return False
    line = text.count("\n", 0, quoted[0].start()) + 1
    raise InputError(
        f"{name}, line {line}: the quotes could be a spreadsheet's or part of the text. "
        "Pass --quoting to remove them or --no-quoting to keep them."
    )


def _joins_rows(text: str, cell: re.Match[str], usual_tabs: int) -> bool:
    """Whether the cell is two stray quotes around what are whole rows by themselves."""
    if "\t" in cell[1] and "\n" in cell[1]:
        return True
    before = text[max(0, cell.start() - _NEARBY) : cell.start()].rpartition("\n")[2]
    after = text[cell.end() : cell.end() + _NEARBY].partition("\n")[0]
    return all(
        line.count("\t") == usual_tabs for line in (before + cell[0] + after).split("\n") if line.strip()
    )
