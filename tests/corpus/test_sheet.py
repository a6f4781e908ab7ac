"""One reader gives each column its role, for the map, a probe and a study."""

import openpyxl
import pytest

from encdec import InputError
from encdec.corpus import (
    PROBE,
    STUDY,
    AmbiguousFile,
    MinimalPair,
    ReadOptions,
    preview_file,
    read_minimal_pairs,
    read_phrases,
    read_probe_sheet,
)

NOUNS = ["owl", "fox", "hen", "cow", "ant", "bee"]
PHRASES = [f"The {noun} {verb}." for noun in NOUNS for verb in ("slept", "sleeps")]
LABELS, ITEMS = ["past", "present"] * 6, [str(n // 2 + 1) for n in range(12)]
COLUMNS = {
    "P": PHRASES,
    "L": LABELS,
    "I": ITEMS,
    "R": [str(n) for n in range(12)],  # a number for each row
    "S": ["tr"] * 4 + ["va"] * 4 + ["te"] * 4,
    "O": ["the news", "the news", "my notes", "my notes", "a novel", "a novel"] * 2,
    "N": [noun for noun in NOUNS for _ in range(2)],
}
PAIR = MinimalPair("It sleeps.", "Il dort.", "Il dorment.")


@pytest.fixture
def saved(tmp_path):
    def save(header, order="", rows=()):
        lines = [header.split(","), *zip(*map(COLUMNS.get, order), strict=True), *rows]
        (path := tmp_path / "s.tsv").write_text("\n".join(map("\t".join, lines)), "utf-8")
        return path

    return save


@pytest.mark.parametrize(
    ("header", "order"),
    [
        ("item,condition,sentence", "ILP"),
        ("Item No.,Cond,Stimulus", "ILP"),
        ("id,item,condition,sentence", "RILP"),
        ("item,set,condition,sentence", "RILP"),
        ("id,condition,sentence", "ILP"),
        ("sentence,label,group", "PLI"),
        ("set,tense,sentence", "ILP"),
        ("item,category,condition,sentence", "IOLP"),
        ("condition,label,phrase", "OLP"),
        ("phrase,label,source", "PLO"),
        ("source,phrase,label", "OPL"),
        ("set,tense,sentence", "SLP"),
        ("", "SLP"),
        ("", "ILP"),
    ],
)
def test_a_probe_and_the_map_take_the_same_columns(saved, header, order):
    found, mapped = read_probe_sheet(saved(header, order)), read_phrases(saved(header, order))
    assert (found.phrases, found.labels) == (mapped.phrases, mapped.labels) == (PHRASES, LABELS)
    assert found.items == (ITEMS if "I" in order else None)


@pytest.mark.parametrize(
    ("header", "order", "said", "roles"),
    [
        ("sentence,category,tense", "POL", "'category' or 'tense' holds the labels", {"label": "Tense"}),
        ("sentence,condition,noun", "PLN", "'noun' holds items", {"item": None}),
        ("sentence,condition,noun", "PLN", "'noun' holds items", {"item": 3}),
    ],
)
def test_a_probe_asks_where_another_column_would_give_another_number(saved, header, order, said, roles):
    with pytest.raises(AmbiguousFile, match=f"{said}.*roles="):
        read_probe_sheet(saved(header, order))
    assert said in preview_file(saved(header, order), purpose=PROBE).question
    found = read_probe_sheet(saved(header, order), roles=roles)
    assert (found.labels, found.items) == (LABELS, COLUMNS["N"] if roles.get("item") else None)


def test_naming_the_phrases_and_labels_still_keeps_the_items(saved):
    path = saved("item,x,y", "ILP")
    found = read_probe_sheet(path, ReadOptions(columns="y,x"))
    assert found.items == ITEMS and "items from column 1" in found.summary()


def test_an_item_is_one_however_its_id_is_typed(saved):
    more = [(item, "past", f"It rained {n} times.") for n, item in enumerate(["1.0", "１", "1.10", "1.1"])]
    assert read_probe_sheet(saved("item,condition,sentence", "ILP", more)).items[12:] == [
        "1",
        "1",
        "1.10",
        "1.1",
    ]


def test_labels_that_look_alike_are_one(saved):
    rows = [("It ran.", "passé simple"), ("It sang.", "passe\u0301\u00a0simple"), ("It runs.", "présent")]
    assert read_probe_sheet(saved("phrase,label", rows=rows)).labels == ["passé simple"] * 2 + ["présent"]


def test_no_other_column_stands_in_for_empty_phrases(saved):
    with pytest.raises(AmbiguousFile, match="'sentence' is empty"):
        read_phrases(saved("context,condition,sentence", "PL"))


def test_a_condition_is_left_out_and_counted(saved):
    path = saved("item,condition,sentence", "ILP", [("", "filler", "It rains."), ("7", "", "It snows.")])
    assert preview_file(path, purpose=PROBE).conditions == ("past", "present", "filler")
    found = read_probe_sheet(path, leave_out=["filler"])
    assert (found.phrases, found.skipped) == (PHRASES, {"left out": 1, "with no label": 1})
    assert read_phrases(path, leave_out=["past", "present"]).phrases == ["It rains.", "It snows."]


@pytest.mark.parametrize(
    ("row", "given", "said"),
    [
        (("", "past", "It rained."), {}, "line 14: the item is empty"),
        (("7", "Past", "It rained."), {}, "'past' and 'Past' differ only in case"),
        ((), {"leave_out": ["future"]}, "no condition 'future'"),
        ((), {"leave_out": ["past", "present"]}, "Every row"),
        ((), {"roles": {"label": 2, "item": 2}}, "both label and item"),
        ((), {"roles": {"group": 1}}, "no role 'group'"),
    ],
)
def test_what_would_mislead_a_probe_is_refused(saved, row, given, said):
    with pytest.raises(InputError, match=said):
        read_probe_sheet(saved("item,condition,sentence", "ILP", [row]), **given)


@pytest.mark.parametrize(
    "header", ["source,correct,incorrect", "English,Good translation,Bad translation", "Source:,RIGHT,wrong "]
)
def test_a_study_knows_the_usual_headings(saved, header):
    assert read_minimal_pairs(saved(header, rows=[PAIR[:3]])) == [PAIR]


def test_a_study_names_the_column_that_it_lacks_and_takes_a_choice(saved):
    path = saved("source,nein,ja", rows=[(PAIR.source, PAIR.wrong, PAIR.right)])
    with pytest.raises(AmbiguousFile, match="no column headed right"):
        read_minimal_pairs(path)
    assert read_minimal_pairs(path, roles={"right": "ja", "wrong": 2}) == [PAIR]
    assert read_minimal_pairs(path, ReadOptions(columns="1,3,2")) == [PAIR]


def test_a_study_is_found_among_a_workbooks_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in [("English", "French"), ("tea", "thé")]:
        book.active.append(row)
    pairs = book.create_sheet("Pairs")
    for row in [("wrong", "right", "source"), PAIR[2::-1]]:
        pairs.append(row)
    book.save(path := tmp_path / "a.xlsx")
    seen = preview_file(path, purpose=STUDY)
    assert (seen.sheet, seen.roles) == ("Pairs", {"source": 3, "right": 2, "wrong": 1})
    assert read_minimal_pairs(path) == [PAIR]
