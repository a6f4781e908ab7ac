"""Finding the sheet, the header and the columns, and asking when a file is ambiguous."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encdec.base.errors import InputError
from encdec.corpus import AmbiguousFile, ReadOptions, read_pairs

from .samples import CAT, PAIRS, QUICK, TSV, json_lines, plain, spreadsheet, workbook


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ("English\tFrench", ("en", "fr")),
        ("EN\tFR", ("en", "fr")),
        ("eng\tfra", ("en", "fr")),
        ("anglais\tfrançais", ("en", "fr")),
        ("Deutsch\t中文", ("de", "zh")),
        ("en-US\tpt_BR", ("en", "pt")),
        ("it\ten", ("it", "en")),
        ("id\ten", ("id", "en")),
        ("text_en\ttext_fr", ("en", "fr")),
        ("English words/sentences\tFrench words/sentences", ("en", "fr")),
        ("Source (English)\tTarget (French)", ("en", "fr")),
        ("English\tTwi", ("en", "tw")),
        ("Ewe\tFrench", ("ee", "fr")),
        ("English\tPapiamento", ("en", "pap")),
        ("src\ttgt", None),
        ("sourceText\ttargetText", None),
        ("English\tTranslation", None),
    ],
)
def test_a_header_is_recognised_unaided(write, header, languages):
    corpus = read_pairs(write("pairs.tsv", f"{header}\n{TSV}"))
    assert (corpus.pairs, corpus.languages) == (PAIRS, languages)


@pytest.mark.parametrize(
    "first",
    [
        ("English", "anglais"),
        ("French", "français"),
        ("no", "non"),
        ("it", "il"),
        ("is", "est"),
        ("in", "en"),
        ("my", "mon"),
        ("source", "source"),
        ("target", "cible"),
        ("translation", "traduction"),
        ("word", "mot"),
    ],
)
def test_a_first_pair_that_resembles_a_header_is_kept(write, first):
    assert read_pairs(write("pairs.tsv", plain([first, *PAIRS]))).pairs == [first, *PAIRS]


AMBIGUOUS = [
    ("a.tsv", "it\tes\ncat\tchat\n", 1, "--header", {"header": True}, CAT),
    ("a.tsv", "it\tes\n", 1, "--no-header", {"header": False}, [("it", "es")]),
    ("a.tsv", "a\tb\nc\td\nen\tfr\ncat\tchat\n", 3, "--header", {"header": True}, CAT),
    ("a.tsv", "feline\tcat\tchat\n", 1, "--columns", {"columns": "2,3"}, CAT),
    (
        "a.tsv",
        "8\teng\tGo on.\n9\teng\tStop.\n",
        1,
        "--columns",
        {"columns": "1,2"},
        [("8", "eng"), ("9", "eng")],
    ),
    ("a.tsv", "eng\ttea\neng\tmilk\n", 1, "--columns", {"columns": "2,1"}, [("tea", "eng"), ("milk", "eng")]),
    ("a.csv", "source,text,target\nw.org/1,cat,chat\n", 1, "--columns", {"columns": "2,3"}, CAT),
    ("a.tsv", "8\tGo on.\n", 1, "--columns", {"columns": "1,2"}, [("8", "Go on.")]),
    ("a.txt", "cat = chat\n", 1, "--separator", {"separator": " = "}, CAT),
    ("a.csv", "en,de,fr\ncat,Katze,chat\n", 1, "--columns", {"columns": "EN, fr"}, CAT),
    ("a.jsonl", '{"a": "chat", "b": "x", "c": "cat"}', 1, "--columns", {"columns": "c,a"}, CAT),
    ("a.csv", "en,fr\ncat,chat, matou\n", 2, "--columns", {"columns": "1,2"}, CAT),
    (
        "a.csv",
        'cat,chat\n"a,b\nc,d\n',
        2,
        "--no-quoting",
        {"quoting": False},
        [*CAT, ('"a', "b"), ("c", "d")],
    ),
    ("a.tsv", '"cat"\t"chat"\n', 1, "--quoting", {"quoting": True}, CAT),
]


@pytest.mark.parametrize(("name", "text", "line", "flag", "options", "pairs"), AMBIGUOUS)
def test_an_ambiguous_file_names_the_line_and_the_option_that_settles_it(
    write, name, text, line, flag, options, pairs
):
    path = write(name, text)
    with pytest.raises(AmbiguousFile, match=f"^{name}, line {line}: .*{flag}") as caught:
        read_pairs(path)
    assert ("--" in caught.value.cause, [caught.value.option]) == (False, list(options))
    assert read_pairs(path, ReadOptions(**options)).pairs == pairs


def test_a_corpus_of_digits_and_their_names_is_read(write):
    rows = [("0", "zero"), ("1", "one"), ("21", "twenty-one")]
    assert read_pairs(write("a.tsv", plain(rows))).pairs == rows


def test_several_sheets_of_pairs_need_the_sheet_option(write):
    path = write("a.xlsx", workbook(Kitchen=PAIRS, Pets=CAT))
    with pytest.raises(InputError, match=r"--sheet.*Kitchen.*Pets"):
        read_pairs(path)
    assert read_pairs(path, ReadOptions(sheet="pets")).pairs == CAT
    assert read_pairs(path, ReadOptions(sheet="2")).pairs == CAT


def test_a_key_missing_from_the_first_record_does_not_swap_the_sides(write):
    corpus = read_pairs(write("a.jsonl", json_lines([{"fr": "chien"}, {"en": "cat", "fr": "chat"}])))
    assert (corpus.pairs, corpus.skipped) == (CAT, {"with an empty side": 1})


def test_language_codes_in_another_case_are_not_a_header(write):
    rows = [
        ("Come in.", "Entrez."),
        ("It rains.", "Il pleut."),
        ("We left.", "On est partis."),
        ("Why?", "Pourquoi ?"),
    ]
    lines = [
        f"{codes}\t{s}\t{t}\n" for codes, (s, t) in zip(["ENG\tFRA", *["eng\tfra"] * 3], rows, strict=True)
    ]
    assert read_pairs(write("a.tsv", "".join(lines).encode())).pairs == rows


CLEAN = [
    *PAIRS[:3],
    ("Where is my scarf?", "Où est mon écharpe ?"),
    ("Where is my scarf?", "Où est passée mon écharpe ?"),
    ("green tea", "thé vert"),
    ("ladder", "échelle"),
    ("Room 12", "Salle 12"),
    ("The bus is late.", "バスが遅れています。"),
    ("thank you", "ขอบคุณ"),
]
DECOY_COLUMNS = [
    lambda i: str(i + 1),
    lambda i: f"{i * 0.37 - 1:.2e}",
    lambda i: f"book_{i // 3}.s{i}",
    lambda i: f"{(i + 1) * 2654435761:x}",
    lambda i: f"2021-04-{i + 1:02} 10:00",
    lambda i: f"https://example.org/{'abcdefghij'[i]}",
    lambda i: "eng",
    lambda i: "fra_Latn",
    lambda i: ["train", "test"][i % 2],
    lambda i: f"Words::Week {i}",
    lambda i: "Basic (and reversed card)",
    lambda i: "",
]
DECOY_ROWS = [
    lambda width: [["#html:true"], ["#tags column:9"]],
    lambda width: [["Spring term"], []],
    lambda width: [list(map(str, range(width)))],
    lambda width: [[f"Column{i + 1}" for i in range(width)], ["---"] * width],
    lambda width: [],
]


@settings(QUICK, max_examples=300)
@given(
    pairs=st.lists(st.sampled_from(CLEAN), min_size=1, max_size=10, unique=True),
    columns=st.lists(st.tuples(st.integers(0, 4), st.sampled_from(DECOY_COLUMNS)), max_size=3),
    top=st.sampled_from(DECOY_ROWS),
    separator=st.sampled_from("\t,;"),
)
def test_decoy_columns_and_rows_never_change_the_pairs(write, pairs, columns, top, separator):
    rows = [list(pair) for pair in pairs]
    for position, decoy in columns:
        for i, row in enumerate(rows):
            row.insert(position, decoy(i))
    rows = top(len(rows[0])) + rows
    path = write("a.txt", plain(rows) if separator == "\t" else spreadsheet(rows, separator))
    try:
        assert read_pairs(path).pairs == pairs
    except AmbiguousFile:
        assert len(pairs) < 6  # enough rows leave no doubt
