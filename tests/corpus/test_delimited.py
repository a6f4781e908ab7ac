"""Separators and quotes in TSV, CSV and Markdown tables."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from encdec.corpus import AmbiguousFile, read_pairs

from .samples import QUICK, plain, spreadsheet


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


def test_a_bar_in_the_text_is_not_a_separator(write):
    rows = [("tea | milk", "thé | lait"), ("a fig", "une figue"), ("a pear", "une poire")]
    assert read_pairs(write("a.txt", plain(rows, " ||| "))).pairs == rows
    table = (
        "| en | fr |\n|--|--|\n| tea \\| milk | thé \\| lait |\n| a fig | une figue |\n| a pear | une poire |"
    )
    assert read_pairs(write("a.md", table)).pairs == rows
    with pytest.raises(AmbiguousFile, match="line 3: found"):
        read_pairs(write("a.md", table.replace("\\", "", 1)))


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
