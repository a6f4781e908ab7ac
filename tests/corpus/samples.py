"""A few pairs, the same pairs in each form that people save them in, and the makers of those files."""

import bz2
import codecs
import csv
import gzip
import io
import json
import lzma
import re
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
from hypothesis import HealthCheck, settings

PAIRS = [
    ("The kettle is on.", "La bouilloire est allumée."),
    ("Well, I tried; twice.", "Eh bien, j’ai essayé ; deux fois."),
    ('She wrote "maybe" on it.', "Elle y a écrit « peut-être »."),
    ("NA", "null"),
    ("007", "007"),
    ("a brave heart", "un cœur vaillant"),
]
QUICK = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def plain(rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in rows)


def spreadsheet(rows, separator=",", **style):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **style).writerows(rows)
    return buffer.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def strict(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    usual = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
    return zipped({k: re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", v) for k, v in members.items()})


def parquet(records, schema=None):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records, schema), buffer, compression="zstd")
    return buffer.getvalue()


def tmx(pairs, declarations=""):
    """With the target first in each unit, and the notes and formatting codes that translators' tools add."""
    units = "".join(
        f'<tu><prop type="x">p</prop><tuv xml:lang="FR-FR"><note>n</note><seg><hi>{target}</hi></seg></tuv>\n'
        f'<tuv xml:lang="en-GB">\n <seg><bpt i="1">&lt;b&gt;</bpt>{source}<ept i="1">&lt;/b&gt;</ept></seg></tuv></tu>'
        for source, target in pairs
    )
    head = f'<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd"{declarations}>'
    return f'{head}<tmx version="1.4"><header srclang="en-GB"/><body>{units}</body></tmx>'


def moses(name, first, second):
    sides = ("".join(pair[i] + "\n" for pair in PAIRS) for i in (0, 1))
    files = dict(zip((f"{name}.{first}", f"{name}.{second}"), sides, strict=True))
    return zipped(
        {"README": "About", "LICENSE": "CC0", f"{name}.ids": "1\n" * 6, f"{name}.xml": "<a/>"} | files
    )


TSV = plain(PAIRS)
HEADED = [("English", "French"), *PAIRS]
CREDITED = plain((*pair, "CC BY, Ada") for pair in PAIRS)
SAVED_AS = {
    "clean.tsv": TSV,
    "no-suffix": TSV,
    "tabs.csv": TSV,
    "bom.tsv": TSV.encode("utf-8-sig"),
    "crlf.tsv": TSV.replace("\n", "\r\n"),
    "cr.tsv": TSV.replace("\n", "\r"),
    "utf16.txt": TSV.encode("utf-16"),
    "utf16-be-bom.txt": codecs.BOM_UTF16_BE + TSV.encode("utf-16-be"),
    "utf16-no-mark.txt": TSV.encode("utf-16-le"),
    "utf32.txt": TSV.encode("utf-32"),
    "windows.tsv": TSV.encode("cp1252"),
    "padded.tsv": TSV.replace("\t", "  \t ").replace("NA", "NA\0"),
    "blank-rows.tsv": "\n \n" + TSV.replace("\n", "\n\t\n"),
    "empty-columns.tsv": plain(("", *pair, "", "") for pair in PAIRS),
    "credits.tsv": CREDITED,
    "numbered.tsv": plain((str(i), source, str(i + 50), target) for i, (source, target) in enumerate(PAIRS)),
    "title.tsv": "Kitchen words\n\n" + TSV,
    "fenced.txt": f"```tsv\n{TSV}```\n",
    "quoted.tsv": spreadsheet(PAIRS, "\t"),
    "all-quoted.tsv": spreadsheet(PAIRS, "\t", quoting=csv.QUOTE_ALL),
    "bars.txt": plain(PAIRS, " ||| "),
    "commas.csv": spreadsheet(PAIRS),
    "commas.txt": spreadsheet(PAIRS),
    "spaces-around-quotes.csv": spreadsheet(PAIRS, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "semicolons.csv": spreadsheet(PAIRS, ";"),
    "sep.csv": ("sep=;\r\n" + spreadsheet(PAIRS, ";")).encode("utf-8-sig"),
    "header.csv": spreadsheet(HEADED),
    "title-and-header.csv": spreadsheet([("Week 3", ""), ("", ""), *HEADED], ";"),
    "title-with-comma.csv": "Words, week 3\n" + spreadsheet(HEADED),
    "pandas.csv": spreadsheet([("", "left", "right"), *((i, *pair) for i, pair in enumerate(PAIRS))]),
    "target-first.csv": spreadsheet([("id", "tgt", "src"), *(("x", t, s) for s, t in PAIRS)]),
    "source-of-credits.csv": spreadsheet([("English", "French", "Source"), *((*p, "Ada") for p in PAIRS)]),
    "flat.jsonl": json_lines({"id": 1, "source": s, "target": t} for s, t in PAIRS),
    "any-keys.jsonl": json_lines({"q": s, "a": t} for s, t in PAIRS),
    "hub.jsonl": json_lines({"id": "a1", "translation": {"en": s, "fr": t}} for s, t in PAIRS),
    "arrays.jsonl": json_lines(PAIRS),
    "array.json": json.dumps([{"en": s, "fr": t} for s, t in PAIRS], indent=2),
    "wrapped.json": json.dumps({"version": 1, "tags": ["a"], "rows": [{"en": s, "fr": t} for s, t in PAIRS]}),
    "split.json": json.dumps({"columns": ["target", "source"], "data": [pair[::-1] for pair in PAIRS]}),
    "columns.json": json.dumps({"en": [s for s, _ in PAIRS], "fr": [t for _, t in PAIRS]}, indent=1),
    "binary.parquet": parquet([{"en": s.encode(), "fr": t.encode()} for s, t in PAIRS]),
    "map.parquet": parquet(
        [{"translation": [("en", s), ("fr", t)]} for s, t in PAIRS],
        pyarrow.schema({"translation": pyarrow.map_(pyarrow.string(), pyarrow.string())}),
    ),
    "strict.xlsx": strict(workbook(Words=PAIRS)),
    "json.txt": json_lines({"en": s, "fr": t} for s, t in PAIRS),
    "packed.tsv.gz": gzip.compress(TSV.encode()),
    "packed.csv.gz": gzip.compress(spreadsheet(PAIRS).encode("utf-16")),
    "not-packed.tsv.gz": TSV,
    "fra-eng.zip": zipped({"_about.txt": "About", "fra.txt": CREDITED, "__MACOSX/._fra.txt": "x"}),
    "packed.tsv.xz": lzma.compress(TSV.encode()),
    "packed.csv.bz2": bz2.compress(spreadsheet(PAIRS).encode()),
    "stray-return.tsv": TSV.replace("is on", "is\r on"),
    "codes.tsv": plain(("eng", "fra", *pair) for pair in PAIRS),
    "codes-between.tsv": plain((str(i), "eng", s, str(i + 9), "fra", t) for i, (s, t) in enumerate(PAIRS)),
    "codes-below-header.csv": spreadsheet([("src", "tgt", "a", "b"), *(("en", "fr", *p) for p in PAIRS)]),
    "text-ids.tsv": plain((f"unit{i}_b", *pair) for i, pair in enumerate(PAIRS)),
    "scores.tsv": plain((f"-{i}.5e-02", *pair) for i, pair in enumerate(PAIRS)),
    "attribution.tsv": plain(
        (*p, f"Licensed CC BY, by #{i} ({'abcdef'[i] * 4})") for i, p in enumerate(PAIRS)
    ),
    "anki.txt": "#separator:tab\n#html:false\n#deck column:2\n"
    + plain(("Basic", f"Words::Day {i}", *pair, "") for i, pair in enumerate(PAIRS)),
    "anki-tags.txt": "#tags column:3\n" + plain((*p, "abcdef"[i] * 3) for i, p in enumerate(PAIRS)),
    "source-is-a-corpus.csv": spreadsheet([("source", "text", "translation"), *(("web", *p) for p in PAIRS)]),
    "short-rule.md": plain((("", *r, "") for r in [("Mine", "Yours"), ("-", "-"), *PAIRS]), "|"),
    "numbered-header.csv": spreadsheet([(0, 1), *PAIRS]),
    "numbered-header-and-rows.csv": spreadsheet([("", 0, 1), *((i, *p) for i, p in enumerate(PAIRS))]),
    "r.csv": spreadsheet([("V1", "V2"), *PAIRS]),
    "markdown.md": plain((("", *r, "") for r in [("Mine", "Yours"), (":--", "--:"), *PAIRS]), " | "),
    "datasets.csv": spreadsheet([("id", "translation"), *((7, {"en": s, "fr": t}) for s, t in PAIRS)]),
    "datasets-alone.csv": spreadsheet([("translation",), *(({"en": s, "fr": t},) for s, t in PAIRS)]),
    "memory.tmx": tmx(PAIRS),
    "memory.tmx.gz": gzip.compress(tmx(PAIRS).encode("utf-16")),
    "en-fr.txt.zip": moses("Books.en-fr", "en", "fr"),
    "tlh-en.txt.zip": moses("Books.tlh-en", "tlh", "en"),
    "hub.parquet": parquet([{"id": 3, "translation": {"en": s, "fr": t}} for s, t in PAIRS]),
    "flat.parquet": parquet([{"score": 0.5, "left": s, "right": t} for s, t in PAIRS]),
    "book.xlsx": workbook(Words=PAIRS),
    "untidy.xlsx": workbook(Notes=[["Read me"]], Words=[["Week 3"], [], *((None, *row) for row in HEADED)]),
}
CAT = [("cat", "chat")]
