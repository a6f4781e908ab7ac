"""JSON Lines, or one JSON array, as a table whose header is the keys."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from encdec.corpus.table import MAX_COLUMNS, Row, Table
from encdec.errors import InputError

# Numbers stay as they were written, and NaN, which pandas writes for a missing cell, is empty.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: "")
_BETWEEN = re.compile(r"[\s,]*")
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_ARRAY = re.compile(r"\s*\[(?=\s*[\[{\n])")


def looks_like_json(text: str, suffix: str) -> bool:
    return suffix in (".jsonl", ".ndjson", ".json") or bool(_OPENING.match(text))


def parse_json(text: str, name: str, suffix: str) -> Table:
    records = [(line, _fields(value)) for line, value in _values(text, name, suffix)]
    # The fullest record sets the order, so that a key missing from the first one cannot swap the sides.
    fullest = max((fields for _, fields in records), key=len, default={})
    keys = list(dict.fromkeys(chain(fullest, *(fields for _, fields in records))))
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS} different keys. Give every row the same keys.")

    table = Table(name, [])
    for line, fields in records:
        cells = tuple(_text(fields.get(key)) for key in keys)
        if re.search("[\ud800-\udfff]", "".join(cells)):
            table.skipped["with half a Unicode character"] += 1
        elif any(cells):
            table.rows.append(Row(line, cells))
        else:
            table.skipped["with no text"] += 1
    if table.rows and isinstance(keys[0], str):
        table.header = Row(table.rows[0].line, tuple(map(str, keys)))
    return table


def _values(text: str, name: str, suffix: str) -> Iterator[tuple[int, object]]:
    """Each value with its line. Values may span lines, and may sit in one enclosing array."""
    text = text.rstrip()
    is_array = _ARRAY.match(text) or (suffix == ".json" and re.fullmatch(r"\s*\[[^\n]*", text))
    position = text.index("[") + 1 if is_array else 0
    text = text.removesuffix("]") if is_array else text
    line, counted_to = 1, 0
    while (gap := _BETWEEN.match(text, position)) and (position := gap.end()) < len(text):
        line += text.count("\n", counted_to, position)
        counted_to = position
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError):
            raise InputError(f"{name}, line {line}: not valid JSON. Mend or remove that line.") from None
        yield line, value


def _fields(record: object) -> dict[str | int, object]:
    """Values by key or by position. The keys of Hugging Face's "translation" are lifted to the top."""
    if not isinstance(record, dict):
        return dict(enumerate(record if isinstance(record, list) else [record]))
    fields: dict[str | int, object] = {}
    for key, value in record.items():
        if not isinstance(value, dict):
            fields[key] = value
            continue
        for inner, item in value.items():
            fields[inner if key == "translation" else f"{key}.{inner}"] = item
    return fields


def _text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return value.strip() if isinstance(value, str) else ""
