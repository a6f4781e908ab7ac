"""A visitor's file or pasted text: its first rows, and their say in how it is read."""

import json
import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from encdec import InputError
from encdec.corpus import (
    AmbiguousFile,
    PhraseList,
    Preview,
    ReadOptions,
    parse_phrases,
    preview_file,
    preview_text,
    read_phrases,
)
from encdec.plot.chart import shorten

from .. import settings
from ..files import write
from ..lists import MAX_BYTES, MAX_PHRASES, Upload
from ..markup import button, card, div, fold, join, note, notice, select, span, table
from ..scene import Scene

T = TypeVar("T")
NO_LABEL = "none"
AS_FOUND = {"": "As found"}
ANSWERS = {"": None, "yes": True, "no": False}
HEADERS = AS_FOUND | {"yes": "Is a header", "no": "Is a phrase"}
FORMS = {
    "separator": ("Separator", AS_FOUND | {"tab": "Tab", ",": "Comma", ";": "Semicolon", "|": "Bar"}),
    "quoting": ("Quotation marks", AS_FOUND | {"yes": "Enclose cells", "no": "Are text"}),
    "encoding": (
        "Encoding",
        AS_FOUND
        | {
            name: name
            for name in ("utf-8", "utf-16", "cp1252", "mac_roman", "cp1251", "gb18030", "shift_jis")
        },
    ),
}
_NEW = ("upload",)
SETTINGS = [
    settings.text("upload", private=True),
    settings.text("sheet", private=True, outdated_by=_NEW),
    settings.choice("header", "", HEADERS, private=True, outdated_by=(*_NEW, "sheet")),
    *(
        settings.choice(key, "", choices, private=True, outdated_by=_NEW)
        for key, (_, choices) in FORMS.items()
    ),
    *(
        settings.text(key, private=True, outdated_by=(*_NEW, "sheet", "separator"))
        for key in ("phrase_column", "label_column")
    ),
    settings.text("read_as", private=True),  # the `choice` that the list on the map came from
]
AFRESH = {setting.key: "" for setting in SETTINGS if setting.outdated_by}


def within_limit(given: Upload | None) -> Upload:
    upload = given or Upload("", b"")
    if len(upload.content) > MAX_BYTES:
        raise InputError(
            f"{upload.name or 'The pasted text'} is over the page's limit of {MAX_BYTES // 10**6} MB."
        )
    return upload


def _through(upload: Upload, options: ReadOptions, file: Callable[..., T], pasted: Callable[..., T]) -> T:
    if not upload.name:
        return pasted(upload.content.decode(), options)
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, upload.name), upload.content)
        return file(path, options)


@lru_cache(maxsize=8)
def _preview(upload: Upload, options: ReadOptions) -> Preview:
    try:
        return _through(upload, options, preview_file, preview_text)
    except AmbiguousFile as error:  # it cannot even be cut into cells
        return Preview(upload.name or "Pasted text", (), None, None, [], (), error.cause)


def _options(upload: Upload, chosen: Any) -> ReadOptions:
    """`chosen` holds the settings. Whichever column the visitor has not chosen stays the reader's."""
    form: dict[str, Any] = {key: chosen[key] or None for key in ("sheet", "separator", "encoding")}
    form |= {key: ANSWERS[chosen[key]] for key in ("header", "quoting")}
    form |= {"max_bytes": MAX_BYTES, "max_rows": 2 * MAX_PHRASES}  # some rows hold no phrase
    if not (chosen["phrase_column"] or chosen["label_column"]):
        return ReadOptions(**form)
    found = [*map(str, _preview(upload, ReadOptions(**form)).columns), "", ""]
    phrase, label = chosen["phrase_column"] or found[0], chosen["label_column"] or found[1]
    columns = phrase if label in ("", NO_LABEL, phrase) else f"{phrase},{label}"
    return ReadOptions(**form, columns=columns if phrase else None)


def question(upload: Upload, chosen: Any) -> str | None:
    return _preview(upload, _options(upload, chosen)).question


@lru_cache(maxsize=8)
def _read(upload: Upload, options: ReadOptions) -> PhraseList:
    return _through(upload, options, read_phrases, parse_phrases)


def read(upload: Upload, chosen: Any) -> PhraseList:
    try:
        return _read(upload, _options(upload, chosen))
    except AmbiguousFile as error:
        raise InputError(f"{error.cause} Choose under its first rows.") from error


def choice(chosen: Any) -> str:
    return json.dumps([chosen[key] for key in ("upload", *AFRESH)])


def draw(scene: Scene) -> Markup:
    """Open while the map does not show the file as chosen; afterwards, one line that says how it was read."""
    if (upload := scene.shared.uploads.get(scene["upload"])) is None:
        return Markup()
    try:
        seen = _preview(upload, _options(upload, scene))
    except InputError as error:  # a choice that the file does not bear out
        seen = Preview(upload.name or "Pasted text", (), None, None, [], (), str(error))
    width = len(seen.header or (seen.rows or [()])[0])
    names = {
        str(i + 1): f"{i + 1}: {shorten(seen.header[i], 20)}"
        if seen.header and seen.header[i]
        else f"Column {i + 1}"
        for i in range(width)
    }
    phrase, label = [*map(str, seen.columns), "", ""][:2]
    roles = {phrase: "phrases", label: "labels"}
    heads = [join([name, span("flag", roles[key]) if key in roles else ""]) for key, name in names.items()]
    sheet = scene["sheet"] or ("" if seen.question else seen.sheet or "")
    sheets = ({} if sheet else {"": "Choose"}) | {name: name for name in seen.sheets}
    fields = div(
        "fields",
        select("sheet", "Sheet", sheets, sheet) if seen.sheets[1:] else "",
        select("header", "The first row", HEADERS, scene["header"]),
        select("phrase_column", "Phrases", ({} if phrase else {"": "Choose"}) | names, phrase),
        select(
            "label_column", "Labels", {NO_LABEL: "None"} | names, label or scene["label_column"] or NO_LABEL
        ),
        *(select(key, name, choices, scene[key]) for key, (name, choices) in FORMS.items()),
    )
    rows = table(heads, ([shorten(cell, 60) for cell in row] for row in seen.rows)) if seen.rows else Markup()
    if scene["read_as"] == choice(scene) and not seen.question:
        took = " and ".join(f"{role} from “{names[key]}”" for key, role in roles.items() if key in names)
        where = f", sheet {seen.sheet}" if seen.sheet else ""
        return fold(
            f"{seen.name}{where}: {took}. See its first rows, or change",
            card("", rows, fields),
            css="reading",
        )
    return div(
        "reading",
        card(
            f"How should {seen.name} be read?",
            notice(seen.question) if seen.question else "",
            rows,
            fields,
            note("Choose above to go on.")
            if seen.question
            else div("row", button("Map it this way", json.dumps({"action": "reread"}), css="primary")),
        ),
        data_reveal=scene["upload"],
    )
