from encdec.export import projector_files, to_csv


def test_only_the_spreadsheet_guards_against_formulas():
    table = {"phrase": ["-ish", "=1+1"], "category": ["a\tb", "+"]}
    assert to_csv(table).decode("utf-8-sig").splitlines()[2] == "'=1+1,'+"
    assert projector_files([[0], [1]], table)["metadata.tsv"] == b"phrase\tcategory\n-ish\ta b\n=1+1\t+\n"
