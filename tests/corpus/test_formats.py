"""Each format that people save pairs in gives the same pairs."""

import openpyxl
import pytest

from encdec.corpus import ReadOptions, read_pairs, read_phrases

from .samples import PAIRS, SAVED_AS, saved


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, name):
    corpus = read_pairs(write(name, SAVED_AS[name]))
    assert (corpus.pairs, corpus.skipped) == (PAIRS, {})


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n\n"])
def test_scan_commands_are_read_with_their_actions(write, end):
    rows = [("wave", "I_WAVE"), ("wave left, twice", "I_LEFT I_WAVE I_LEFT I_WAVE"), ("bow", "I_BOW")]
    text = "".join(f"IN: {command} OUT: {actions}{end}" for command, actions in rows)
    assert read_pairs(write("tasks.txt", text)).pairs == rows
    assert read_phrases(write("tasks.txt", text)).phrases == [command for command, _ in rows]
    corpus = read_pairs(write("tasks.txt", f"{text}IN: cut short"), ReadOptions(swap=True))
    assert (corpus.pairs, corpus.skipped) == ([row[::-1] for row in rows], {"without IN: and OUT:": 1})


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
