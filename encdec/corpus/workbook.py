"""An xlsx workbook's sheets, with each cell as a spreadsheet shows it."""

import datetime
import decimal
import io
import re
import warnings
import zipfile
from collections import defaultdict
from typing import Any

from encdec.corpus.table import MAX_COLUMNS, ReadOptions, Row, Table, check_rows, rows_of
from encdec.corpus.unpack import unpacking

# Excel's Strict workbooks differ in their namespaces, and openpyxl finds nothing under those.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
# openpyxl pads each row up to its last cell, even one that is only formatted or is far past MAX_COLUMNS.
_UNREAD_CELL = re.compile(
    rb'<c r="[^<>]*/>|<c r="[A-Z]{3}\d[^<>]*>(?:[^<]++|<(?!/c>))*+</c>|<c r="[^<>]*></c>'
)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_LITERAL = r'"[^"]*"|[\\_*].'


def sheets(files: dict[str, bytes], name: str, options: ReadOptions) -> list[Table]:
    """Every visible sheet, and the one that is asked for."""
    from openpyxl.reader.excel import ExcelReader

    stored, tables = io.BytesIO(), []  # without compression, so that openpyxl cannot unpack past the limit
    with unpacking(name), warnings.catch_warnings(action="ignore"):  # about styles and extensions
        with zipfile.ZipFile(stored, "w") as archive:
            for member, data in files.items():
                data = _UNREAD_CELL.sub(
                    b"", _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
                )
                check_rows(data.count(b"</c></row>"), name, options)
                archive.writestr(member, data)
        reader = ExcelReader(stored, read_only=True, data_only=True)
        reader.read()
        members = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
        for sheet in reader.wb.worksheets:
            if sheet.sheet_state == "visible" or sheet.title.casefold() == (options.sheet or "").casefold():
                sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
                filled = ((line, row) for line, row in enumerate(sheet.iter_rows(), 1) if row)
                rows = rows_of((line, map(_shown, row[:MAX_COLUMNS])) for line, row in filled)
                tables.append(Table(name, _unmerged(rows, files[members[sheet.title]]), sheet=sheet.title))
    return tables or [Table(name, [])]


def _unmerged(rows: list[Row], xml: bytes) -> list[Row]:
    """A cell that is merged downwards stands in each of its rows. Only the first holds its value in the file."""
    from openpyxl.utils import column_index_from_string

    starts, held = defaultdict[int, dict[int, int]](dict), dict[int, tuple[int, str]]()
    for letters, top, bottom in _MERGED.findall(xml):
        starts[int(top)][column_index_from_string(letters.decode()) - 1] = int(bottom)
    for i, row in enumerate(rows if starts else ()):
        held = {column: merge for column, merge in held.items() if merge[0] >= row.line}
        if held:
            width = max(len(row.cells), max(held) + 1)
            rows[i] = Row(row.line, tuple(held[k][1] if k in held else row.cell(k) for k in range(width)))
        held |= {k: (bottom, row.cell(k)) for k, bottom in starts.get(row.line, {}).items() if row.cell(k)}
    return rows


def _shown(cell: Any) -> str:
    """A cell as an English-language spreadsheet shows it: 007, 1,200.50, 15% or $3."""
    from babel.numbers import format_decimal
    from openpyxl.utils.escape import unescape

    value = "" if cell.value is None or cell.data_type == "e" else cell.value
    if isinstance(value, bool | datetime.datetime):
        return str(value).upper().removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return re.sub(r"\r\n?", "\n", unescape(str(value)))
    # Keep the format for positive numbers, without its colours, padding and escapes.
    written = cell.number_format.partition(";")[0]
    pattern = re.sub(r'\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|["\\]', r"\1", written)
    if not (parts := re.fullmatch(r"([^#0?]*)([#0,]*[#0](?:\.[#0]+)?)([^#0?]*)", pattern)):
        return f"{value:.15g}"
    with decimal.localcontext(prec=400, rounding=decimal.ROUND_HALF_UP):
        size = abs(decimal.Decimal(f"{value:.15g}")) * 100 ** re.sub(_LITERAL, "", written).count("%")
        sign = "-" if value < 0 else ""
        return f"{sign}{parts[1]}{format_decimal(size, parts[2], locale='en')}{parts[3]}"
