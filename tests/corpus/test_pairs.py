"""What `read_pairs` tells of a file besides its pairs: languages, direction and a summary."""

import subprocess
import sys

import pytest

from encdec.corpus import ReadOptions, read_pairs

from .samples import PAIRS, SAVED_AS


@pytest.mark.parametrize("name", ["codes.tsv", "memory.tmx", "en-fr.txt.zip", "hub.parquet", "datasets.csv"])
def test_a_download_tells_its_languages(write, name):
    assert read_pairs(write(name, SAVED_AS[name])).languages == ("en", "fr")


@pytest.mark.parametrize("options", [{"swap": True}, {"columns": "2,1"}])
@pytest.mark.parametrize("name", ["header.csv", "fra-eng.zip", "en-fr.txt.zip", "memory.tmx"])
def test_swapping_turns_the_pairs_and_the_languages_round(write, name, options):
    corpus = read_pairs(write(name, SAVED_AS[name]), ReadOptions(**options))
    assert (corpus.pairs, corpus.languages) == ([pair[::-1] for pair in PAIRS], ("fr", "en"))


def test_the_summary_tells_all_that_was_dropped_or_guessed(write):
    text = "Week 3\nen;fr\nIt is very hot.;Il fait très chaud à l'école.\nmilk;\nen;fr\n;sel\nsugar;sucre\n"
    assert read_pairs(write("a.csv", text.encode("cp1252"))).summary() == (
        "a.csv: 2 pairs, en to fr; skipped 3 (1 repeating the header, 2 with an empty side); "
        "read as Windows-1252; "
        "dropped the title 'Week 3'; dropped the header 'en, fr'"
    )


def test_importing_the_reader_loads_no_heavy_library():
    heavy = {"torch", "openpyxl", "babel", "chardet", "pyarrow"}
    code = f"import sys, encdec.corpus; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
