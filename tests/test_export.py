"""Tables as files."""

import io

import numpy as np
import openpyxl
import pytest

from encdec import InputError
from encdec.corpus import read_phrases
from encdec.export import fits_csv, projector_files, to_csv, to_xlsx

TEXTS = ["+neg", "-neg", "=1+1", "@me", "007", "#N/A", "a\x01b", "_x0041_", "two\nlines"]


def test_only_the_spreadsheet_guards_against_formulas():
    table = {"phrase": ["-ish", "=1+1"], "category": ["a\tb", "+"]}
    assert to_csv(table).decode("utf-8-sig").splitlines()[2] == "'=1+1,'+"
    assert projector_files([[0], [1]], table)["metadata.tsv"] == b"phrase\tcategory\n-ish\ta b\n=1+1\t+\n"


@pytest.mark.parametrize(
    ("table", "fits"),
    [
        ({"phrase": ["a-b", "1+1"], "x": [-1.5, 2], "y": np.array([-1, 1])}, True),
        ({"phrase": ["a", "+neg"]}, False),
        ({"phrase": np.array(["a", " =b"])}, False),
        ({"=name": [1]}, False),
    ],
)
def test_a_table_fits_a_csv_if_no_cell_would_be_altered(table, fits):
    assert fits_csv(table) == fits == (b"'" not in to_csv(table))


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    content = to_xlsx(
        {"phrase": TEXTS, "=x": np.full(len(TEXTS), -0.1, np.float32), "n": np.arange(len(TEXTS))}
    )
    (tmp_path / "a.xlsx").write_bytes(content)
    texts, x, n = openpyxl.load_workbook(io.BytesIO(content)).active.columns
    assert {cell.data_type for cell in (*texts, x[0])} == {"s"} and (x[1].value, n[2].value) == (-0.1, 1)
    assert read_phrases(tmp_path / "a.xlsx").columns["phrase"] == TEXTS


def test_text_too_long_for_a_cell_is_refused_and_not_cut():
    with pytest.raises(InputError, match="32,767"):
        to_xlsx({"phrase": ["a" * 40_000]})
