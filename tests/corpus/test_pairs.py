"""Pairs, from files as people save them."""

import bz2
import codecs
import csv
import gzip
import io
import json
import lzma
import re
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from encdec.base.errors import InputError
from encdec.corpus import AmbiguousFile, ReadOptions, read_aligned, read_pairs, read_phrases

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


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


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


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, name):
    corpus = read_pairs(write(name, SAVED_AS[name]))
    assert (corpus.pairs, corpus.skipped) == (PAIRS, {})


@pytest.mark.parametrize(
    "rows",
    [
        [('"Open it', "Ouvre-le"), ("a fig", "une figue"), ("a pear", "une poire")],
        [('"Open it', "Ouvre-le"), ("a fig", "une figue"), ('now."', "vite.")],
        [("Open it", '"Ouvre-le'), ('now."', "vite.")],
        [('"Open it', 'Ouvre-le"'), ("a fig", "une figue")],
        [('"', '"'), ("a fig", "une figue")],
        [('a 5" nail', 'un clou de 5"')],
        [('"Sit," she said.', '"Assis", dit-elle.')],
        [('"Tea?" "Gladly."', '"Du thé ?" "Volontiers."')],
        [('"Mind the step!"', '"Gare à la marche !"'), ("a fig", "une figue")],
    ],
)
def test_quotes_in_plain_tsv_are_text_and_swallow_no_rows(write, rows):
    assert read_pairs(write("pairs.tsv", plain(rows))).pairs == rows


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ["one\ntwo", "one\ttwo", '"Sit!"', "one\n\ntwo"])
def test_spreadsheet_quotes_protect_any_cell(write, separator, cell):
    rows = [("a fig", "une figue"), (cell, "un"), ("one", cell), ("a pear", "une poire")]
    assert read_pairs(write("pairs.txt", spreadsheet(rows, separator))).pairs == rows


def test_a_cell_of_two_lines_is_read_in_a_middle_column_too(write):
    text = spreadsheet([("id", "en", "fr"), (1, "one\ntwo", "un")], "\t")
    assert read_pairs(write("pairs.tsv", text)).pairs == [("one\ntwo", "un")]


def test_quotes_that_excel_puts_around_commas_in_tsv_are_removed(write):
    text = '"Yes, do."\tOui.\nNo.\t"Non, merci."\nTea\tThé\n"Oh, well"\t"Bon, tant pis"\n'
    assert '"' not in plain(read_pairs(write("pairs.txt", text)).pairs)


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ("English\tFrench", ("en", "fr")),
        ("EN\tFR", ("en", "fr")),
        ("eng\tfra", ("en", "fr")),
        ("anglais\tfrançais", ("en", "fr")),
        ("Deutsch\t中文", ("de", "zh")),
        ("en-US\tpt_BR", ("en", "pt")),
        ("it\ten", ("it", "en")),
        ("id\ten", ("id", "en")),
        ("text_en\ttext_fr", ("en", "fr")),
        ("English words/sentences\tFrench words/sentences", ("en", "fr")),
        ("Source (English)\tTarget (French)", ("en", "fr")),
        ("English\tTwi", ("en", "tw")),
        ("Ewe\tFrench", ("ee", "fr")),
        ("English\tPapiamento", ("en", "pap")),
        ("src\ttgt", None),
        ("sourceText\ttargetText", None),
        ("English\tTranslation", None),
    ],
)
def test_a_header_is_recognised_unaided(write, header, languages):
    corpus = read_pairs(write("pairs.tsv", f"{header}\n{TSV}"))
    assert (corpus.pairs, corpus.languages) == (PAIRS, languages)


@pytest.mark.parametrize(
    "first",
    [
        ("English", "anglais"),
        ("French", "français"),
        ("no", "non"),
        ("it", "il"),
        ("is", "est"),
        ("in", "en"),
        ("my", "mon"),
        ("source", "source"),
        ("target", "cible"),
        ("translation", "traduction"),
        ("word", "mot"),
    ],
)
def test_a_first_pair_that_resembles_a_header_is_kept(write, first):
    assert read_pairs(write("pairs.tsv", plain([first, *PAIRS]))).pairs == [first, *PAIRS]


CAT = [("cat", "chat")]
AMBIGUOUS = [
    ("a.tsv", "it\tes\ncat\tchat\n", 1, "--header", {"header": True}, CAT),
    ("a.tsv", "it\tes\n", 1, "--no-header", {"header": False}, [("it", "es")]),
    ("a.tsv", "a\tb\nc\td\nen\tfr\ncat\tchat\n", 3, "--header", {"header": True}, CAT),
    ("a.tsv", "feline\tcat\tchat\n", 1, "--columns", {"columns": "2,3"}, CAT),
    (
        "a.tsv",
        "8\teng\tGo on.\n9\teng\tStop.\n",
        1,
        "--columns",
        {"columns": "1,2"},
        [("8", "eng"), ("9", "eng")],
    ),
    ("a.tsv", "eng\ttea\neng\tmilk\n", 1, "--columns", {"columns": "2,1"}, [("tea", "eng"), ("milk", "eng")]),
    ("a.csv", "source,text,target\nw.org/1,cat,chat\n", 1, "--columns", {"columns": "2,3"}, CAT),
    ("a.tsv", "8\tGo on.\n", 1, "--columns", {"columns": "1,2"}, [("8", "Go on.")]),
    ("a.txt", "cat = chat\n", 1, "--separator", {"separator": " = "}, CAT),
    ("a.csv", "en,de,fr\ncat,Katze,chat\n", 1, "--columns", {"columns": "EN, fr"}, CAT),
    ("a.jsonl", '{"a": "chat", "b": "x", "c": "cat"}', 1, "--columns", {"columns": "c,a"}, CAT),
    ("a.csv", "en,fr\ncat,chat, matou\n", 2, "--columns", {"columns": "1,2"}, CAT),
    (
        "a.csv",
        'cat,chat\n"a,b\nc,d\n',
        2,
        "--no-quoting",
        {"quoting": False},
        [*CAT, ('"a', "b"), ("c", "d")],
    ),
    ("a.tsv", '"cat"\t"chat"\n', 1, "--quoting", {"quoting": True}, CAT),
]


@pytest.mark.parametrize(("name", "text", "line", "flag", "options", "pairs"), AMBIGUOUS)
def test_an_ambiguous_file_names_the_line_and_the_option_that_settles_it(
    write, name, text, line, flag, options, pairs
):
    path = write(name, text)
    with pytest.raises(AmbiguousFile, match=f"^{name}, line {line}: .*{flag}") as caught:
        read_pairs(path)
    assert ("--" in caught.value.cause, [caught.value.option]) == (False, list(options))
    assert read_pairs(path, ReadOptions(**options)).pairs == pairs


def test_a_corpus_of_digits_and_their_names_is_read(write):
    rows = [("0", "zero"), ("1", "one"), ("21", "twenty-one")]
    assert read_pairs(write("a.tsv", plain(rows))).pairs == rows


@pytest.mark.parametrize("name", ["codes.tsv", "memory.tmx", "en-fr.txt.zip", "hub.parquet", "datasets.csv"])
def test_a_download_tells_its_languages(write, name):
    assert read_pairs(write(name, SAVED_AS[name])).languages == ("en", "fr")


def test_parquet_without_its_extra_says_what_to_install(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install .*parquet"):
        read_pairs(write("a.parquet", SAVED_AS["hub.parquet"]))


def test_several_sheets_of_pairs_need_the_sheet_option(write):
    path = write("a.xlsx", workbook(Kitchen=PAIRS, Pets=CAT))
    with pytest.raises(InputError, match=r"--sheet.*Kitchen.*Pets"):
        read_pairs(path)
    assert read_pairs(path, ReadOptions(sheet="pets")).pairs == CAT
    assert read_pairs(path, ReadOptions(sheet="2")).pairs == CAT


@pytest.mark.parametrize("options", [{"swap": True}, {"columns": "2,1"}])
@pytest.mark.parametrize("name", ["header.csv", "fra-eng.zip", "en-fr.txt.zip", "memory.tmx"])
def test_swapping_turns_the_pairs_and_the_languages_round(write, name, options):
    corpus = read_pairs(write(name, SAVED_AS[name]), ReadOptions(**options))
    assert (corpus.pairs, corpus.languages) == ([pair[::-1] for pair in PAIRS], ("fr", "en"))


def test_a_key_missing_from_the_first_record_does_not_swap_the_sides(write):
    corpus = read_pairs(write("a.jsonl", json_lines([{"fr": "chien"}, {"en": "cat", "fr": "chat"}])))
    assert (corpus.pairs, corpus.skipped) == (CAT, {"with an empty side": 1})


def test_the_summary_tells_all_that_was_dropped_or_guessed(write):
    text = "Week 3\nen;fr\nIt is very hot.;Il fait très chaud à l'école.\nmilk;\nen;fr\n;sel\nsugar;sucre\n"
    assert read_pairs(write("a.csv", text.encode("cp1252"))).summary() == (
        "a.csv: 2 pairs, en to fr; skipped 3 (1 repeating the header, 2 with an empty side); "
        "read as Windows-1252; "
        "dropped the title 'Week 3'; dropped the header 'en, fr'"
    )


@pytest.mark.parametrize(
    ("encoding", "phrases"),
    [
        ("cp1251", ["Чайник уже на плите.", "Где мой новый шарф?", "Мы пойдём гулять завтра."]),
        ("gb18030", ["水壶已经在炉子上了。", "我的新围巾在哪里？", "我们明天去公园散步。"]),
        ("cp932", ["やかんは火にかけてあります。", "私の新しいマフラーはどこですか。"]),
        ("cp1250", ["Czajnik już się gotuje.", "Gdzie są moje książki?", "Mały żółw śpi na łące."]),
    ],
)
def test_other_code_pages_are_not_mistaken_for_windows_1252(write, encoding, phrases):
    rows = [("some words", phrase) for phrase in phrases]
    path = write("a.tsv", plain(rows).encode(encoding))
    assert read_pairs(path).pairs == rows
    assert read_pairs(path, ReadOptions(encoding=encoding)).pairs == rows


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Windows-1252"), ("cp850", "cp850"), ("mac-roman", "MacRoman")]
)
def test_each_csv_that_excel_saves_is_read_and_its_encoding_named(write, encoding, name):
    rows = [
        ("The pupil is late.", "L'élève est en retard."),
        ("Where is the castle?", "Où est le château ?"),
        ("That is already my lesson.", "Ça, c'est déjà ma leçon."),
    ]
    corpus = read_pairs(write("a.csv", spreadsheet(rows, ";").encode(encoding)))
    assert (corpus.pairs, corpus.notes) == (rows, (f"read as {name}",))


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n\n"])
def test_scan_commands_are_read_with_their_actions(write, end):
    rows = [("wave", "I_WAVE"), ("wave left, twice", "I_LEFT I_WAVE I_LEFT I_WAVE"), ("bow", "I_BOW")]
    text = "".join(f"IN: {command} OUT: {actions}{end}" for command, actions in rows)
    assert read_pairs(write("tasks.txt", text)).pairs == rows
    assert read_phrases(write("tasks.txt", text)).phrases == [command for command, _ in rows]
    corpus = read_pairs(write("tasks.txt", f"{text}IN: cut short"), ReadOptions(swap=True))
    assert (corpus.pairs, corpus.skipped) == ([row[::-1] for row in rows], {"without IN: and OUT:": 1})


def test_a_bar_in_the_text_is_not_a_separator(write):
    rows = [("tea | milk", "thé | lait"), ("a fig", "une figue"), ("a pear", "une poire")]
    assert read_pairs(write("a.txt", plain(rows, " ||| "))).pairs == rows
    table = (
        "| en | fr |\n|--|--|\n| tea \\| milk | thé \\| lait |\n| a fig | une figue |\n| a pear | une poire |"
    )
    assert read_pairs(write("a.md", table)).pairs == rows
    with pytest.raises(AmbiguousFile, match="line 3: found"):
        read_pairs(write("a.md", table.replace("\\", "", 1)))


@pytest.mark.parametrize("word", ["猫", "ねこ", "кот", "แมว", "قطة", "Kätzchen"])
@pytest.mark.parametrize("count", [1, 20])
def test_utf_8_that_mixes_scripts_and_digits_is_not_taken_for_windows_1252(write, word, count):
    rows = [
        (f"The cat sees the {animal}.", f"{word}{n}。") for n, animal in enumerate(["cat", "dog"] * count)
    ]
    assert read_pairs(write("a.tsv", plain(rows).encode())).pairs == rows


def test_language_codes_in_another_case_are_not_a_header(write):
    rows = [
        ("Come in.", "Entrez."),
        ("It rains.", "Il pleut."),
        ("We left.", "On est partis."),
        ("Why?", "Pourquoi ?"),
    ]
    lines = [
        f"{codes}\t{s}\t{t}\n" for codes, (s, t) in zip(["ENG\tFRA", *["eng\tfra"] * 3], rows, strict=True)
    ]
    assert read_pairs(write("a.tsv", "".join(lines).encode())).pairs == rows


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (7, "General", "7"),
        (7.0, "General", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (1200.5, "#,##0.00", "1,200.50"),
        (15, "0_%", "15"),
        (0.125, "0%", "13%"),
        (15, '0"%"', "15%"),
        (15, "0\\%", "15%"),
        (3, '"$"#,##0_);[Red]\\("$"#,##0\\)', "$3"),
        (True, "General", "TRUE"),
        (45000, "yyyy-mm-dd", "2023-03-15"),
    ],
)
def test_workbook_numbers_read_as_displayed(write, value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append([value, "un nombre"])
    book.active["A1"].number_format = number_format
    assert read_pairs(write("a.xlsx", saved(book))).pairs == [(shown, "un nombre")]


REFUSED = [
    ("a.tsv", "", {}, "is empty"),
    ("a.tsv", "\ufeff \n\t\n", {}, "is empty"),
    ("a.csv", "source,target\nGo on.,\nStop.,\n", {}, r"column 2 .'target'. is empty[^-]*$"),
    ("a.csv", ",Go on.\n,Stop.\n", {}, "column 1 is empty"),
    ("a.json", '{"train": [["a", "b"]], "test": [["c", "d"]]}', {}, "several keys.*train, test"),
    *(
        (f"a.{name}", SAVED_AS[name], {"max_rows": 5}, "over 5 rows")
        for name in ("clean.tsv", "flat.jsonl", "book.xlsx", "memory.tmx", "hub.parquet")
    ),
    ("a.tsv", "en\tfr\n", {}, "nothing below the header"),
    ("a.txt", "One side only.\nAnd more, too.\nThe end.\n", {}, "found 1 column"),
    ("a.tsv", bytes(range(256)) * 8, {}, "not utf-8 text"),
    ("a.tsv", b"%PDF-1.7", {}, "not a text file"),
    ("a.csv", "cat;chat,matou\n", {}, "could separate.*--separator"),
    ("a.tsv", "<!DOCTYPE html>\n<p>Sign in, please</p>", {}, "web page"),
    ("a.tsv", TSV.encode() + b"caf\xe9\tx\n", {}, "line 7: .*--encoding"),
    ("a.tsv", TSV.encode("utf-16")[:-1], {}, "--encoding"),
    ("a.tsv", TSV, {"encoding": "klingon"}, "unknown encoding"),
    ("a.tsv", TSV, {"encoding": "base64"}, "unknown encoding"),
    ("a.tsv", TSV, {"separator": ""}, "--separator"),
    ("a.tsv", TSV, {"columns": "1,3"}, "no column '3'"),
    ("a.tsv", TSV, {"columns": "1"}, "2 different columns"),
    ("a.tsv", TSV, {"columns": "en,fr"}, "no column 'en'"),
    ("a.jsonl", '{"en": "a", "fr": "b"}\n{"en": \n', {}, "line 2: not valid JSON"),
    ("a.jsonl", "[" * 5000, {}, "not valid JSON"),
    ("a.tsv.gz", SAVED_AS["packed.tsv.gz"][:-12], {}, "cut short"),
    ("a.zip", SAVED_AS["fra-eng.zip"][:-30], {}, "damaged"),
    ("a.zip", zipped({"a.tsv": TSV, "b.tsv": TSV}), {}, "2 files"),
    ("a.xlsx", SAVED_AS["book.xlsx"][:900], {}, "damaged"),
    ("a.xlsx", zipped({"xl/workbook.xml": "<"}), {}, "damaged"),
    ("a.xlsx", SAVED_AS["book.xlsx"], {"sheet": "Verbs"}, "--sheet.*Words"),
    ("a.ods", zipped({"mimetype": "x", "content.xml": "x"}), {}, r"Save it as \.xlsx"),
    ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(60), {}, r"old \.xls"),
    ("a.tsv", TSV * 200, {"max_bytes": 20_000}, "over the limit"),
    ("a.tsv.gz", gzip.compress(TSV.encode() * 200), {"max_bytes": 20_000}, "over the limit"),
    ("a.zip", zipped({"a.tsv": TSV * 200}), {"max_bytes": 20_000}, "over the limit"),
    ("a.tsv.xz", lzma.compress(TSV.encode() * 200), {"max_bytes": 20_000}, "over the limit"),
    ("a.tsv.gz", gzip.compress(b"a" * 10**6) * 5000, {"max_bytes": 10**7}, "over the limit"),
    ("a.tsv.bz2", bz2.compress(b"a" * 10**6) * 5000, {}, "over the limit of 50,000,000"),
    ("a.parquet", parquet([{"en": "a" * 999, "fr": "b"}] * 999), {"max_bytes": 20_000}, "over the limit"),
    ("a.parquet", SAVED_AS["hub.parquet"][:-9], {}, "damaged"),
    ("a.tmx", tmx([("&b;", "x")], ' [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]'), {}, "XML entities"),
    ("a.tmx", tmx(PAIRS)[:-9], {}, "not valid XML"),
    ("a.zip", zipped({"a.en-fr.en": "a\nb\n", "a.en-fr.fr": "a\n"}), {}, "same number of lines"),
    ("a.zip", zipped({"a.tsv.gz": gzip.compress(b"a")}), {}, "Unpack it first"),
    ("a.xlsx", workbook(Words=PAIRS * 60), {"max_bytes": 20_000}, "over the limit"),
]


@pytest.mark.parametrize(("name", "content", "options", "cause"), REFUSED, ids=[case[3] for case in REFUSED])
def test_a_bad_file_is_refused_in_one_line_that_names_it(write, name, content, options, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_pairs(write(name, content), ReadOptions(**options))
    assert str(caught.value).startswith("a.")
    assert "\n" not in str(caught.value)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"^gone\.tsv: no such file"):
        read_pairs(tmp_path / "gone.tsv")
    with pytest.raises(InputError, match="is a folder"):
        read_pairs(tmp_path)


@pytest.mark.parametrize(
    ("source", "target", "languages"),
    [
        ("news.fr-en.en", "news.fr-en.fr", ("en", "fr")),
        ("train_eng.txt", "train_fra.txt", ("en", "fr")),
        ("english.txt", "french.txt", ("en", "fr")),
        ("train.src", "train.tgt", None),
    ],
)
def test_aligned_files_stay_aligned(write, source, target, languages):
    corpus = read_aligned(
        write(source, 'tea\n\nmilk\n"a\tb\u2028c\n\n\n'), write(target, "thé\r\n\r\n\r\nd".encode("utf-16"))
    )
    assert corpus.pairs == [("tea", "thé"), ('"a\tb\u2028c', "d")]
    assert (corpus.skipped, corpus.languages) == ({"with an empty side": 1}, languages)


def test_a_stray_carriage_return_does_not_shift_aligned_files(write):
    corpus = read_aligned(write("a.en", "green\rtea\nmilk\n"), write("a.fr", "thé vert\ndu\rlait\n"))
    assert corpus.pairs == [("green tea", "thé vert"), ("milk", "du lait")]


def test_aligned_files_of_different_lengths_are_refused(write):
    with pytest.raises(InputError, match=r"a\.en has 2 lines but a\.fr has 1"):
        read_aligned(write("a.en", "tea\nmilk\n"), write("a.fr", "thé\n"))


def test_importing_the_reader_loads_no_heavy_library():
    heavy = {"torch", "openpyxl", "babel", "chardet", "pyarrow"}
    code = f"import sys, encdec.corpus; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def rows_of(alphabet):
    cell = st.text(alphabet, min_size=1, max_size=8).map(str.strip).filter(bool)
    return st.lists(st.tuples(cell, cell), min_size=1, max_size=6)


@QUICK
@given(
    rows=rows_of('xq ",;\t\n'),
    separator=st.sampled_from(",;"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_the_csv_module_writes_is_read_back(write, rows, separator, quoting, encoding):
    text = spreadsheet([("source", "target"), *rows], separator, quoting=quoting)
    assert read_pairs(write("a.csv", text.encode(encoding))).pairs == rows


@QUICK
@given(rows=rows_of('xq ",;\u2028\x85'))
def test_plain_tsv_with_a_bare_quote_is_read_verbatim(write, rows):
    rows = [*rows, ('a 5" nail', "un clou")]
    assert read_pairs(write("a.tsv", plain(rows))).pairs == rows


@QUICK
@given(
    name=st.sampled_from(sorted(SAVED_AS)), at=st.floats(0, 1), junk=st.binary(max_size=4), cut=st.booleans()
)
def test_damage_raises_nothing_but_input_error(write, name, at, junk, cut):
    data = write(name, SAVED_AS[name]).read_bytes()
    position = int(at * len(data))
    path = write(name, data[:position] + junk + (b"" if cut else data[position + len(junk) :]))
    for read in (read_pairs, read_phrases):
        try:
            read(path)
        except InputError as error:
            assert "\n" not in str(error)


CLEAN = [
    *PAIRS[:3],
    ("Where is my scarf?", "Où est mon écharpe ?"),
    ("Where is my scarf?", "Où est passée mon écharpe ?"),
    ("green tea", "thé vert"),
    ("ladder", "échelle"),
    ("Room 12", "Salle 12"),
    ("The bus is late.", "バスが遅れています。"),
    ("thank you", "ขอบคุณ"),
]
DECOY_COLUMNS = [
    lambda i: str(i + 1),
    lambda i: f"{i * 0.37 - 1:.2e}",
    lambda i: f"book_{i // 3}.s{i}",
    lambda i: f"{(i + 1) * 2654435761:x}",
    lambda i: f"2021-04-{i + 1:02} 10:00",
    lambda i: f"https://example.org/{'abcdefghij'[i]}",
    lambda i: "eng",
    lambda i: "fra_Latn",
    lambda i: ["train", "test"][i % 2],
    lambda i: f"Words::Week {i}",
    lambda i: "Basic (and reversed card)",
    lambda i: "",
]
DECOY_ROWS = [
    lambda width: [["#html:true"], ["#tags column:9"]],
    lambda width: [["Spring term"], []],
    lambda width: [list(map(str, range(width)))],
    lambda width: [[f"Column{i + 1}" for i in range(width)], ["---"] * width],
    lambda width: [],
]


@settings(QUICK, max_examples=300)
@given(
    pairs=st.lists(st.sampled_from(CLEAN), min_size=1, max_size=10, unique=True),
    columns=st.lists(st.tuples(st.integers(0, 4), st.sampled_from(DECOY_COLUMNS)), max_size=3),
    top=st.sampled_from(DECOY_ROWS),
    separator=st.sampled_from("\t,;"),
)
def test_decoy_columns_and_rows_never_change_the_pairs(write, pairs, columns, top, separator):
    rows = [list(pair) for pair in pairs]
    for position, decoy in columns:
        for i, row in enumerate(rows):
            row.insert(position, decoy(i))
    rows = top(len(rows[0])) + rows
    path = write("a.txt", plain(rows) if separator == "\t" else spreadsheet(rows, separator))
    try:
        assert read_pairs(path).pairs == pairs
    except AmbiguousFile:
        assert len(pairs) < 6  # enough rows leave no doubt
