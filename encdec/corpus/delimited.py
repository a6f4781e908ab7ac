"""TSV, CSV and Markdown tables: which character separates the cells, and whether quotes are syntax or text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from encdec.corpus.headings import names_columns, read_heading
from encdec.corpus.table import MAX_COLUMNS, AmbiguousFile, ReadOptions, Table, excerpt, rows_of

# What programs put above a table: Excel's sep=; and settings such as Anki's #deck column:2.
_PREAMBLE = re.compile(r'(?i)(?:\s*(?:"?sep=(.)"?[,;\t ]*|#columns:.*|#[a-z ][\w ]*:[^\t\n]*\t*)(?=\n|\Z))+')
# A whole cell in quotes. The look-behind follows the quote so that the search can skip ahead to one.
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")((?:[^"]++|"")*+)" *(?![^\t\n])')


def parse_delimited(text: str, name: str, suffix: str, options: ReadOptions, *, is_list: bool) -> Table:
    """Split text into rows. A list, unlike pairs, may have a single column."""
    separator, notes = "\t" if str(options.separator).lower() in ("tab", "\\t") else options.separator, []
    if separator is not None and (not separator or set(separator) & set('"\r\n')):
        raise AmbiguousFile(f"{name}: {separator!r} cannot separate columns.", "separator")
    if preamble := _PREAMBLE.match(text):
        separator = separator or (preamble[1] or "").replace('"', "\t")
        if "#" in preamble[0]:
            notes.append(f"dropped the title {excerpt(preamble[0])}")
        text = "\n" * preamble[0].count("\n") + text[preamble.end() :]
    separator, quoting = separator or _find_separator(text, name, suffix, is_list), options.quoting
    if quoting is None and '"' in text and separator in "\t|":
        quoting = (suffix == ".csv" and "\t" not in text) or _has_spreadsheet_quotes(text, name, is_list)
    if quoting is False or len(separator) > 1 or '"' not in text:
        rows = rows_of(enumerate((split_cells(line, separator) for line in text.split("\n")), 1))
    else:
        rows = rows_of(_quoted_records(text, separator, name))
    if ignored := {int(n) for n in re.findall(r"#\w+ column:(\d\d?)", preamble[0] if preamble else "")}:
        rows = rows_of(
            (line, ["" if n in ignored else c for n, c in enumerate(row, 1)]) for line, row in rows
        )
    quoted = len(separator) == 1 and (separator not in "\t|" if quoting is None else quoting)
    return Table(name, rows, separator=separator, quoted=quoted, notes=notes)


def is_boxed(line: str) -> bool:
    """Whether a line has a bar at each end, as the rows of most Markdown tables have."""
    return bool(re.fullmatch(r"\|.*(?<!\\)\|", line.strip()))


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of a line whose quotes are text. Between bars, Markdown's \\| is a bar of the text."""
    if separator != "|":
        return line.split(separator)
    cells = [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]
    return cells[:-1] if is_boxed(line) else cells


def quoted_cells(record: str, separator: str) -> tuple[str, ...] | None:
    """The stripped cells of one record as a spreadsheet quotes it, or None if a quote is left open."""
    try:
        _, cells = next(_quoted_records(record, separator, ""))
    except AmbiguousFile:
        return None
    return tuple(cell.strip() for cell in cells)


def _quoted_records(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    # Strict mode catches a quote left open, but also refuses harmless spaces after a closing one.
    edge = f"[^{re.escape(separator)}\n]"
    text = re.sub(rf'(?<!{edge})( *+"(?:[^"]++|"")*+") *(?!{edge})', r"\1", text) if '" ' in text else text
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error:
        cause = f'{name}, line {line}: a cell opens with " and does not end with one.'
        raise AmbiguousFile(cause, "quoting", "--no-quoting if quotes are part of the text") from None


def _find_separator(text: str, name: str, suffix: str, is_list: bool) -> str:
    """The separator. A tab also stands for none at all."""
    lines = [line for line in text[:200_000].split("\n") if line.strip()][:500]
    with_tabs = sum("\t" in line.strip() for line in lines)
    if suffix != ".csv" and with_tabs and (is_list or suffix == ".tsv" or with_tabs * 2 > len(lines)):
        return "\t"
    if sum(bool(re.match(r"\s*\|.*\|", line)) for line in lines) * 2 > len(lines):
        return "|"
    if sum(" ||| " in line for line in lines) * 2 > len(lines):  # as Moses and fast_align write pairs
        return "|||"
    quoted = r'(?<![^\t;,|\n]) *+"((?:[^"]++|"")*+)" *(?![^\t;,|\n])'  # says nothing about the separator
    masked = re.sub(quoted, lambda match: re.sub(r"[\t;,|\n]", "?", match[1]).strip(), "\n".join(lines))
    scores = {}
    for separator in "\t;,|":
        rows = [line.split(separator, MAX_COLUMNS) for line in masked.split("\n")]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / len(rows)
        tight = any(cell[0] != " " for row in rows for cell in row[1:] if cell)  # prose puts a space after it
        headers = [row for row in rows[:5] if names_columns(row)]
        fits = headers or widths.total() * 2 >= len(rows) + (not tight)
        if is_list:  # commas are part of the phrases unless a header or the file's suffix says otherwise
            saved = {".csv": tight or (share == 1 and len(rows) > 2), ".tsv": tight and share > 0.5}
            fits = saved.get(suffix) or any(read_heading(c).role == "text" for row in headers for c in row)
        if widths and fits:
            scores[separator] = (bool(headers), tight, share, separator == "\t")
    first, *others = [each for each, score in scores.items() if score == max(scores.values())] or ["\t"]
    if others:
        raise AmbiguousFile(f"{name}: both {first!r} and {others[0]!r} could separate columns.", "separator")
    return first


def _has_spreadsheet_quotes(text: str, name: str, is_list: bool) -> bool:
    """Whether the quotes in a TSV were put there by a program. If not, they are dialogue or inches."""
    quoted, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("\0", text)
    if '"' in rest:
        return False  # a spreadsheet leaves no quote outside a quoted cell
    if any("\t" in cell or "\n" in cell for cell in quoted):
        # Two stray quotes can enclose whole rows, which are then regular as they stand.
        widths = {line.count("\t") for line in text.split("\n") if line.strip()}
        return len(widths) > 1 and "\t" in rest and not any("\t" in cell and "\n" in cell for cell in quoted)
    if any('""' in cell for cell in quoted):
        return True
    # What remains is a program that quotes all text, or Excel, which quotes the cells with a comma.
    fits = not re.search(r"[^\s\d.\0-]", rest) or ("," not in rest and all("," in cell for cell in quoted))
    lines = [number for number, line in enumerate(rest.split("\n"), 1) if "\0" in line]
    if fits and len(lines) < 3 and not is_list:
        cause = f"{name}, line {lines[0]}: the quotes could be a spreadsheet's or part of the text."
        raise AmbiguousFile(cause, "quoting", "--quoting to remove them or --no-quoting to keep them")
    return fits and len(lines) >= 3 and "\t" in text
