"""Choosing how a sheet is read, and taking its text back unaltered."""

import openpyxl

from .conftest import both_hosts

pytestmark = both_hosts


def cells(path):
    with path.open("rb") as file:
        return [
            (cell.value, cell.data_type) for row in openpyxl.load_workbook(file).active.rows for cell in row
        ]


def test_a_studys_columns_are_chosen_and_its_conditions_come_back_as_text(visit, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "source,A,B,condition\nThank you.,Le chat dort.,Merci.,+thanks\nYes.,Oui.,Oui.,filler\n"
    )
    visitor = visit(tab="study")
    visitor.upload(path, "Upload a sheet")
    for role, column in (("Right translations", "3"), ("Wrong translations", "2")):
        with visitor.redrawn():
            visitor.panel.get_by_role("combobox", name=role).select_option(column)
    visitor.press("filler")
    visitor.press("Study it this way")
    assert visitor.drawn("study", "Trained", "y") == [1]
    assert ("+thanks", "s") in cells(visitor.download("pairs.xlsx"))


def test_a_workbook_is_made_though_no_file_was_ever_read(visit):
    visitor = visit(text="- Thank you.")
    assert ("- Thank you.", "s") in cells(visitor.download("river.xlsx"))
