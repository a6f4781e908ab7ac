"""From bytes to text."""

import pytest

from encdec.corpus import ReadOptions, read_pairs

from .samples import plain, spreadsheet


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


@pytest.mark.parametrize("word", ["猫", "ねこ", "кот", "แมว", "قطة", "Kätzchen"])
@pytest.mark.parametrize("count", [1, 20])
def test_utf_8_that_mixes_scripts_and_digits_is_not_taken_for_windows_1252(write, word, count):
    rows = [
        (f"The cat sees the {animal}.", f"{word}{n}。") for n, animal in enumerate(["cat", "dog"] * count)
    ]
    assert read_pairs(write("a.tsv", plain(rows).encode())).pairs == rows
