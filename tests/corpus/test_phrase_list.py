"""Lists of phrases, from files and from pasted text."""

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encdec.base.errors import InputError
from encdec.corpus import ReadOptions, parse_phrases, preview_file, preview_text, read_phrases

PHRASES = ["well, maybe", "007", "green tea"]
LABELS = ["reply", "spy", "drink"]
TSV = "well, maybe\treply\n007\tspy\ngreen tea\tdrink\n"
LABELLED = {
    "plain.tsv": TSV,
    "title.tsv": "My list\n\n" + TSV,
    "header.txt": "Sentence\tCategory\n" + TSV,
    "plain.csv": '"well, maybe",reply\n007,spy\ngreen tea,drink\n',
    "semicolons.csv": TSV.replace("\t", ";"),
    "semicolons.tsv": TSV.replace("\t", ";"),
    "header-commas.txt": 'phrase,label\n"well, maybe",reply\n007,spy\ngreen tea,drink\n',
    "label-first.csv": "Mine;;\nid;label;text\n1;reply;well, maybe\n2;spy;007\n3;drink;green tea\n",
    "keys.jsonl": "".join(
        f'{{"label": "{b}", "text": "{a}"}}\n' for a, b in zip(PHRASES, LABELS, strict=True)
    ),
}
UNLABELLED = {
    "plain.txt": "well, maybe\r\n\r\n007\r\ngreen tea",
    "indented.txt": "well, maybe\n\t007\ngreen tea\t\n",
    "quoted.csv": 'phrase\n"well, maybe"\n007\ngreen tea\n',
    "unquoted.csv": "well, maybe\n007\ngreen tea\n",
    "ids.csv": 'id,text\n1,"well, maybe"\n2,007\n3,green tea\n',
    "strings.jsonl": '"well, maybe"\n"007"\n"green tea"\n',
    "strings.json": '[\n "well, maybe",\n "007",\n "green tea"\n]\n',
}


@pytest.mark.parametrize("name", LABELLED | UNLABELLED)
def test_a_list_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes((LABELLED | UNLABELLED)[name].encode())
    found = read_phrases(tmp_path / name)
    assert (found.phrases, found.labels) == (PHRASES, LABELS if name in LABELLED else None)


def test_a_workbook_is_a_list_too(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My list"], [], ["Phrase", "Label"], *zip(PHRASES, LABELS, strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    found = read_phrases(tmp_path / "a.xlsx")
    assert (found.phrases, found.labels) == (PHRASES, LABELS)


@pytest.mark.parametrize(
    "lines",
    [
        ["Yes, please", "No, thanks", "Well, well"],
        ["1,000", "2,000", "3,000"],
        ["English, French", "tea, milk"],
        ['"Sit!"', '"Stay!"', '"Fetch!"'],
        ['"Open', "the", 'door"'],
        ["word", "text", "sentence"],
        ["text"],
    ],
)
def test_a_plain_list_is_taken_line_for_line(tmp_path, lines):
    (tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    assert read_phrases(tmp_path / "a.txt").phrases == lines
    assert parse_phrases("\n".join(lines)).phrases == lines


def test_labels_are_optional_and_a_label_alone_is_skipped():
    found = parse_phrases("tea\tdrink\nsalt\n\tspice\n")
    assert (found.phrases, found.labels) == (["tea", "salt"], ["drink", ""])
    assert found.summary() == "Pasted text: 2 phrases; skipped 1 (1 with no phrase)"


def test_one_column_of_a_file_of_pairs_can_be_chosen():
    text = "en\tfr\tlabel\ntea\tthé\tdrink\n"
    with pytest.raises(InputError, match=r"line 1: .*--columns"):
        parse_phrases(text)
    found = parse_phrases(text, ReadOptions(columns="fr"))
    assert (found.phrases, found.labels) == (["thé"], None)


@pytest.mark.parametrize(("text", "cause"), [(" \n", "is empty"), ("é" * 6, "over the limit of 10 bytes")])
def test_empty_or_oversized_pasted_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_phrases(text, ReadOptions(max_bytes=10))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*'\t\n\r",; 1é', "text", "label", "id", "en", "sep=", "```"])).map("".join))
def test_any_pasted_text_gives_stripped_phrases_or_an_input_error(text):
    try:
        found = parse_phrases(text)
    except InputError:
        return
    assert all(phrase and phrase == phrase.strip() for phrase in found.phrases)
    assert found.labels is None or len(found.labels) == len(found.phrases)


SENTENCES = ["The owl left early.", "Nobody saw it, sadly.", "Did the barn burn?", "We slept."]
KINDS = ["filler", "critical", "filler", "critical"]
COLUMNS = {"P": SENTENCES, "L": KINDS, "I": ["a1", "a2", "b1", "b2"], "N": "1122", "C": ["eng"] * 4}


@pytest.mark.parametrize(
    ("header", "order"),
    [
        ("Item,Stimulus,Condition", "IPL"),
        ("Item,Stimulus,Condition", "NPL"),
        ("Group,Utterance", "LP"),
        ("Condition,Sentence", "LP"),
        ("Speaker,Line", "LP"),
        ("Trial,Tense,Wording", "NLP"),
        ("Sentence,Tense", "PL"),
        ("Text,Sentence", "IP"),
        ("0", "P"),
        (",0", "IP"),
        ("", "LP"),
        ("", "ILP"),
        ("", "ICP"),
        ("", "IP"),
    ],
)
def test_the_phrases_are_the_column_that_varies_and_holds_words(header, order):
    rows = [header.split(","), *zip(*map(COLUMNS.get, order), strict=True)]
    found = parse_phrases("\n".join(map("\t".join, rows)))
    assert (found.phrases, found.labels) == (SENTENCES, KINDS if "L" in order else None)


@pytest.mark.parametrize(
    "text", ["English\tFrench\ntea\tthé", "plain\tThe owl left early.", "1\todd\n2\teven\n3\todd", "a\tb\tc"]
)
def test_columns_that_could_each_be_the_phrases_are_asked_about(text):
    with pytest.raises(InputError, match="--columns"):
        parse_phrases(text)
    preview = preview_text(text)
    assert (preview.columns, "cannot tell which" in preview.question, "--" in preview.question) == (
        (),
        True,
        False,
    )


def test_a_preview_shows_each_sheet_and_follows_the_choices_made(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    verbs = book.create_sheet("Verbs")
    for row in [("Wat", "Soort"), *zip("abcdefg", "xyxyxyx", strict=True)]:
        verbs.append(row)
    book.save(path := tmp_path / "a.xlsx")
    unsure = preview_file(path)
    assert (unsure.sheets, unsure.rows) == (("Sheet", "Verbs"), [("Notes",)])
    assert unsure.question == "a.xlsx has data in several sheets."
    chosen = preview_file(path, ReadOptions(sheet="Verbs", header=True))
    assert (chosen.sheet, chosen.header, chosen.columns, chosen.question) == (
        "Verbs",
        ("Wat", "Soort"),
        (1, 2),
        None,
    )
    assert chosen.rows == list(zip("abcde", "xyxyx", strict=True))
