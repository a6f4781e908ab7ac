"""Files that cannot be read, and what is said of them."""

import bz2
import gzip
import lzma
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from encdec.base.errors import InputError
from encdec.corpus import ReadOptions, read_pairs, read_phrases

from .samples import (
    PAIRS,
    QUICK,
    SAVED_AS,
    TSV,
    parquet,
    tmx,
    workbook,
    zipped,
)


def test_parquet_without_its_extra_says_what_to_install(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"pip install .*parquet"):
        read_pairs(write("a.parquet", SAVED_AS["hub.parquet"]))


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
