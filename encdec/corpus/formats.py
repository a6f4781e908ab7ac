"""From a file of any format to tables: JSON, TMX, Parquet, xlsx, SCAN and aligned text."""

import ast
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from encdec.base.errors import InputError
from encdec.corpus import tmx, workbook
from encdec.corpus.decoding import decode
from encdec.corpus.delimited import parse_delimited
from encdec.corpus.headings import language_of_code, language_of_file
from encdec.corpus.table import (
    MAX_COLUMNS,
    ReadOptions,
    Row,
    Table,
    check_each,
    check_rows,
    counted,
    excerpt,
    rows_of,
)
from encdec.corpus.unpack import check_size, unpack, unpacking

_NOT_DATA = re.compile(r"(^|/)([._]|readme|licen[cs]e|$)[^/]*$", re.IGNORECASE)
_SCAN = re.compile(r"\s*IN:(.*?)\sOUT:(.*)", re.IGNORECASE)
# Numbers stay as they were written, and NaN, which pandas writes for a missing cell, is empty.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "")


def read_tables(path: str | Path, options: ReadOptions, *, is_list: bool) -> list[Table]:
    """One table, or one for each sheet of a workbook."""
    name, files, limit = unpack(path, options.max_bytes)
    if "xl/workbook.xml" in files:
        return workbook.sheets(files, name, options)
    if "mimetype" in files or "[Content_Types].xml" in files:
        raise InputError(f"{name} is an office document, but not .xlsx. Save it as .xlsx, CSV or plain text.")
    inner = [each for each in files if len(files) == 1 or not _NOT_DATA.search(each)]
    if len(sides := sorted(filter(language_of_file, inner))) == 2:  # OPUS's X.en-fr.en and X.en-fr.fr
        sides.sort(key=lambda side: f"-{side.rpartition('.')[2]}." in side)
        table = aligned_table([(side, files[side]) for side in sides], options.encoding)
        return [Table(name, table.rows, Row(1, tuple(map(str, table.languages))), notes=table.notes)]
    if len(inner) != 1:
        raise InputError(f"{name} holds {len(inner)} files of data ({excerpt(*inner)}). Unpack it first.")
    data, file = files[inner[0]], PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", inner[0].lower()))
    if data.startswith(b"PAR1"):
        return [_from_records(_parquet(data, name, limit, options), name)]
    text, notes = decode(data, name, options.encoding)
    table = parse_text(text, name, file.suffix, options, is_list=is_list)
    table.notes[:0] = notes
    if name.startswith(f"{file.stem}-eng") or str(file.parent / "_about.txt") in files:
        table.languages = "en", language_of_code(file.stem)  # manythings.org's fra-eng.zip has English first
    return [table]


def parse_text(text: str, name: str, suffix: str, options: ReadOptions, *, is_list: bool) -> Table:
    if fence := re.match(r"\s*```\w*(?=\n)", text):  # copied from a chat or a README
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    if re.match(r"\s*<(\?xml|!doctype|html|tmx)", text, re.IGNORECASE):
        return _from_records(check_each(tmx.records(text.strip(), name), name, options), name)
    is_json = suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text)
    if is_json and options.separator is None:
        values = _json_values(text.rstrip(), name, suffix)
        return _from_records(_unwrapped(list(check_each(values, name, options)), name), name)
    if options.max_rows is not None:
        check_rows(len([*islice(re.finditer(r"[^\s,;|].*", text), options.max_rows + 1)]), name, options)
    if options.separator is None and (scan := _scan_table(text, name)):
        return scan
    table = parse_delimited(text, name, suffix, options, is_list=is_list)
    # Hugging Face datasets saves its translations to CSV as Python dictionaries, below a header.
    if [dict in map(type, map(_literal, row.cells)) for row in table.rows[:2]] == [False, True]:
        keys, rows = table.rows[0].cells, table.rows[1:]
        records = (dict(zip(keys, map(_literal, row.cells), strict=False)) for row in rows)
        return _from_records(zip((row.line for row in rows), records, strict=True), name)
    return table


def aligned_table(files: list[tuple[str, bytes]], encoding: str | None) -> Table:
    """Two texts in which line n of one translates line n of the other."""
    (first, second), columns, notes = (name for name, _ in files), [], []
    for name, data in files:
        text, guessed = decode(data, name, encoding)
        columns.append(text.removesuffix("\n").split("\n"))
        notes += [f"{name} {note}" for note in guessed]
    if any(line.strip() for lines in columns for line in lines[min(map(len, columns)) :]):
        lengths = f"{first} has {counted(len(columns[0]), 'line')} but {second} has {len(columns[1]):,}"
        raise InputError(f"{lengths}. Aligned files need the same number of lines.")
    rows, languages = enumerate(zip(*columns, strict=False), 1), map(language_of_file, (first, second))
    return Table(f"{first} + {second}", rows_of(rows), languages=tuple(languages), notes=notes)


def _scan_table(text: str, name: str) -> Table | None:
    """The pairs of a text whose lines read "IN: jump twice OUT: I_JUMP I_JUMP", as SCAN's do."""
    if not any(map(_SCAN.fullmatch, text[:10_000].split("\n"))):
        return None
    matches = {
        number: _SCAN.fullmatch(line) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }
    rows = rows_of((number, match.groups()) for number, match in matches.items() if match)
    if 2 * len(rows) <= len(matches):
        return None
    table = Table(name, rows, Row(rows[0].line, ("source", "target")))
    table.skip("without IN: and OUT:", len(matches) - len(rows))
    return table


def _from_records(values: Iterable[tuple[int, object]], name: str) -> Table:
    """Dictionaries or lists, each with its line, as a table whose header is the keys."""
    records = [(line, dict(_fields(value))) for line, value in values]
    # The fullest record sets the order, so that a key missing from the first one cannot swap the sides.
    fullest = max((fields for _, fields in records), key=len, default={})
    keys = list(dict.fromkeys(chain(fullest, *(fields for _, fields in records))))
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS} different keys. Give every row the same keys.")
    rows = rows_of((line, [fields.get(key, "") for key in keys]) for line, fields in records)
    table = Table(name, [row for row in rows if not re.search("[\ud800-\udfff]", "".join(row.cells))])
    table.skip("with no text", len(records) - len(rows))
    table.skip("with half a Unicode character", len(rows) - len(table.rows))
    table.header = Row(rows[0].line, tuple(map(str, keys))) if rows and isinstance(keys[0], str) else None
    return table


def _fields(record: object) -> Iterator[tuple[object, str]]:
    """Text by key or by position. The keys of Hugging Face's "translation" are lifted to the top."""
    if not isinstance(record, dict):
        record = dict(enumerate(record if isinstance(record, list) else [record]))
    for key, value in record.items():
        prefix = "" if key == "translation" else f"{key}."
        if isinstance(value, list) and all(isinstance(item, tuple) for item in value):  # a map of Parquet's
            value = dict(value) or ""
        nested = {f"{prefix}{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
        yield from ((k, _as_text(v)) for k, v in nested.items())


def _as_text(value: object) -> str:
    if isinstance(value, bytes):  # bytes that are not UTF-8 become half characters, and their row is skipped
        return value.decode(errors="surrogateescape")
    return str(value) if isinstance(value, str | int | float) else ""


def _unwrapped(values: list[tuple[int, object]], name: str) -> list[tuple[int, object]]:
    """The rows of a lone object that holds them under one key, or that holds a list for each column."""
    if len(values) != 1 or not isinstance(whole := values[0][1], dict):
        return values
    lists = {key: value for key, value in whole.items() if isinstance(value, list) and value}
    tables = [key for key, rows in lists.items() if isinstance(rows[0], dict | list)]
    if len(tables) > 1:
        raise InputError(f"{name} has rows under several keys ({excerpt(*tables)}). Save one of them alone.")
    if not tables and len(set(map(len, lists.values()))) > 1:
        raise InputError(f"{name} has lists of different lengths ({excerpt(*lists)}). Give one value a row.")
    rows = (
        lists[tables[0]]
        if tables
        else [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    )
    if tables and (names := lists.get("columns")) and isinstance(rows[0], list):  # as pandas can save it
        rows = [
            dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in rows
        ]
    return list(enumerate(rows, 1)) or values


def _literal(cell: str) -> object:
    try:
        return ast.literal_eval(cell) if cell.startswith(("{'", '{"')) else cell
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return cell


def _json_values(text: str, name: str, suffix: str) -> Iterator[tuple[int, object]]:
    """Each value with its line. Values may span lines, and may sit in one enclosing array."""
    if re.match(r"\s*\[\s*[\[{\n]", text) or (suffix == ".json" and re.fullmatch(r"\s*\[[^\n]*", text)):
        text = text.replace("[", " ", 1).removesuffix("]")
    line, start, end, value_start = 1, 0, 0, re.compile(r"[^\s,]")
    while found := value_start.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError):
            raise InputError(f"{name}, line {line}: not valid JSON. Mend or remove that line.") from None
        yield line, value


def _parquet(data: bytes, name: str, limit: int, options: ReadOptions) -> Iterator[tuple[int, object]]:
    try:
        from pyarrow import parquet
    except ImportError:
        raise InputError(f'{name} is a Parquet file. Reading it needs: pip install ".[parquet]"') from None
    with unpacking(name):
        file, size = parquet.ParquetFile(io.BytesIO(data)), 0
        check_rows(file.metadata.num_rows, name, options)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), name, limit)
        for i, batch in enumerate(file.iter_batches(64)):  # small, as one stored value can fill every row
            check_size(size := size + batch.nbytes, name, limit)
            yield from enumerate(batch.to_pylist(), 64 * i + 1)
