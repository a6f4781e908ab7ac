"""The sheets of an xlsx file as tables of text."""

import datetime
import decimal
import io
import re
import warnings
from typing import Any

from encdec.corpus.records import excerpt
from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.corpus.unpack import damaged
from encdec.errors import InputError

_NUMBER_FORMAT = re.compile(r"([^#0?]*)([#0,]*[#0](?:\.[#0]+)?)([^#0?]*)")


def parse_workbook(data: bytes, name: str, sheet: str | None) -> list[Table]:
    """The sheet that is asked for, by name or number, or else every visible one."""
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            if sheet is None:
                chosen = [each for each in sheets if each.sheet_state == "visible"]
            else:
                chosen = [each for each in sheets if each.title.casefold() == sheet.casefold()]
                chosen = chosen or [each for number, each in enumerate(sheets, 1) if str(number) == sheet]
            tables = [Table(name, _rows(each), sheet=each.title) for each in chosen]
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise damaged(name, "xlsx") from error
    if sheet is not None and not tables:
        titles = ", ".join(excerpt(each.title) for each in sheets)
        raise InputError(f"{name} has no sheet {sheet!r}. Pass --sheet with one of {titles}.")
    return tables


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    return [
        Row(number, cells)
        for number, row in enumerate(sheet.iter_rows(), 1)
        if any(cells := tuple(map(_text, row[:MAX_COLUMNS])))
    ]


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _displayed(value, cell.number_format or "General")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return re.sub(r"\r\n?", "\n", unescape(str(value))).strip()


def _displayed(number: float, number_format: str) -> str:
    """A number as an English-language spreadsheet shows it: 007, 1,200.50, 15% or $3."""
    from babel.numbers import format_decimal

    general = f"{number:.15g}"
    # Keep the format for positive numbers, without its colours, padding and escapes.
    pattern = re.sub(r"\[\$([^]-]*)[^]]*]", r"\1", number_format.partition(";")[0])
    match = _NUMBER_FORMAT.fullmatch(re.sub(r'\[[^]]*]|[_*].|["\\]', "", pattern))
    if not match:
        return general
    prefix, digits, suffix = match.groups()
    value = abs(decimal.Decimal(general)) * (100 if "%" in suffix else 1)
    with decimal.localcontext(prec=400, rounding=decimal.ROUND_HALF_UP):
        return (
            f"{'-' if number < 0 else ''}{prefix}{format_decimal(value, digits, locale='en')}{suffix}".strip()
        )
