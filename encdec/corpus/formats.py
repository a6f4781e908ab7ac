"""Picks the parser for a file, and the sheet of a workbook."""

from collections.abc import Callable
from pathlib import Path

from encdec.corpus.decoding import decode, without_fence
from encdec.corpus.delimited import parse_delimited
from encdec.corpus.jsonl import looks_like_json, parse_json
from encdec.corpus.records import ReadOptions, excerpt
from encdec.corpus.table import Table
from encdec.corpus.unpack import unpack
from encdec.corpus.workbook import parse_workbook
from encdec.errors import InputError


def read_table(
    path: str | Path, options: ReadOptions, fit: Callable[[Table], int], *, is_list: bool
) -> Table:
    """A table with at least one row. Of several sheets, the one that `fit` rates highest."""
    content = unpack(path, options.max_bytes)
    name = content.name
    if content.is_workbook:
        tables = parse_workbook(content.data, name, options.sheet)
    else:
        text, notes = decode(content.data, name, options.encoding)
        text = without_fence(text)
        if text[:100].lstrip().lower().startswith(("<!doctype", "<html", "<?xml")):
            raise InputError(f"{name} is a web page or XML. Save the data as TSV, CSV, JSON Lines or xlsx.")
        if options.separator is None and looks_like_json(text, content.suffix):
            table = parse_json(text, name, content.suffix)
        else:
            table = parse_delimited(text, name, content.suffix, options, is_list=is_list)
        table.notes += notes
        table.languages = content.languages
        tables = [table]

    tables = [table for table in tables if table.rows]
    if not tables:
        raise InputError(f"{name} is empty. It needs one {'phrase' if is_list else 'pair'} per row.")
    if len(tables) == 1:
        return tables[0]
    first, second, *_ = sorted(tables, key=fit, reverse=True)
    if fit(first) == fit(second):
        titles = ", ".join(excerpt(table.sheet or "") for table in tables)
        raise InputError(f"{name} has data in several sheets. Pass --sheet with one of {titles}.")
    first.notes.append(f"read only the sheet {excerpt(first.sheet or '')}")
    return first
