"""A researcher's sheet stays whole on the map."""

import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from openpyxl import Workbook

from demo.page.session import LONG_JOB, Session
from demo.page.shared import Shared
from demo.page.tabs.phrase_map import list_translating
from encdec import InputError, PhraseMap
from encdec.corpus import AmbiguousFile, parse_phrases, read_phrases

from .. import toy
from ..conftest import FORMAT_1
from .test_map_views import act, lit, mapped, words
from .test_views import rows

SENTENCES = [source for source, _ in toy.pairs()[::30]][:6]
HEADER = ["item_id", "cond", "sent", "list", "x", "file"]
SHEET = [
    [f"S{n}{cond[0]}", cond, sentence, "AB"[n % 2], f"{n}.5", f"={n}.wav"]
    for cond in ("neutral", "biased")
    for n, sentence in enumerate(SENTENCES)
]


@pytest.fixture
def sheet(tmp_path):
    with (path := tmp_path / "study.csv").open("w", newline="") as file:
        csv.writer(file).writerows([HEADER, *SHEET])
    return path


def fitted(vectors, settings):
    points = np.random.default_rng(0).normal(size=(len(vectors), 2)).astype("f4")
    return SimpleNamespace(
        status="done", started=1, method="UMAP", points=points, settings=settings, cancel=lambda: None
    )


@pytest.fixture
def session(tiny, sheet):
    leftovers = {"tab": "your-phrases", "search": "dog", "colour": "length"}
    return act(Session(Shared(tiny, fit=fitted), leftovers), "add", sheet)


def test_an_upload_opens_whole_in_its_own_layout_coloured_by_condition(session):
    drawn = session.draw()
    figure = drawn["widgets"]["map"]
    assert mapped(session) == [(row[2], row[1]) for row in SHEET] and "12 of yours, by PCA" in words(drawn)
    assert figure["by"] == "category" and not {"lit", "shade", "under"} & figure.keys()
    assert "item_id: S0n" in json.loads(session.shared.files.read(figure["cloud"]))["rows"][0]


def test_every_download_carries_every_column(session, tiny):
    session.change({"own_selection": [0, 7], "search": tiny.translate(SENTENCES[2]).text})
    for name, wanted in (("map", range(12)), ("selection", [0, 7]), ("matches", [2, 8])):
        found = rows(session, f"{name}.xlsx")
        assert [[row[column] for column in HEADER] for row in found] == [SHEET[i] for i in wanted]
        assert {"encdec x", "y", "translation"} < found[0].keys()
    assert np.load(io.BytesIO(session.download("map.npz")))["file"].tolist() == [row[5] for row in SHEET]
    assert session.download("metadata.tsv").decode().splitlines()[1].split("\t")[:6] == SHEET[0]
    assert b"S5b" in session.download("map.html")


def test_a_condition_is_left_off_the_map(session):
    act(session.change({"left_out": "neutral"}), "reread")
    assert mapped(session) == [(row[2], "biased") for row in SHEET[6:]]
    assert "6 left out" in words(session.draw())


def test_another_label_column_and_one_more_phrase_keep_the_fit_and_the_selection(session):
    act(session, "fit").change({"own_selection": [1, 2]})
    before = [row["y"] for row in rows(session, "map.xlsx")]
    act(session, "add", "Tom sees Tom.")
    act(session, "add", "Tom sees Tom.\nMary sees Mary.")
    act(session.change({"label_column": "4"}), "reread")
    typed = [("Tom sees Tom.", "typed"), ("Mary sees Mary.", "typed")]
    assert mapped(session) == [(row[2], row[3]) for row in SHEET] + typed
    assert [row["y"] for row in rows(session, "map.xlsx")][:12] == before
    assert "14 of yours, by UMAP" in words(session.draw()) and "2 selected" in words(session.draw())
    assert mapped(act(act(session, "clear"), "add", "Tom")) == [("Tom", "unlabelled")]


def test_a_long_list_is_translated_when_it_is_first_searched(tiny, sheet, monkeypatch):
    monkeypatch.setattr(list_translating, "TRANSLATED_AT_ONCE", 2)
    session = act(Session(Shared(tiny), {"tab": "your-phrases"}), "add", sheet)
    assert not session.draw()["poll"] and session.effort < LONG_JOB
    monkeypatch.setattr(list_translating, "MOMENT", 0)
    waiting = session.change({"search": tiny.translate(SENTENCES[0]).text}).draw()
    assert waiting["poll"] and "6 phrases to go" in words(waiting) and session.effort == LONG_JOB
    monkeypatch.setattr(list_translating, "MOMENT", 60)
    done = session.draw()
    assert not done["poll"] and lit(done["widgets"]["map"]) == [0, 6]


@pytest.mark.training
def test_the_command_keeps_the_rows_and_columns_too(command, sheet, tmp_path):
    assert command("map", sheet, "--model", FORMAT_1, "--out", tmp_path / "map").status == 0
    assert PhraseMap.load(tmp_path / "map").columns["item_id"] == [row[0] for row in SHEET]
    assert (tmp_path / "map" / "metadata.tsv").read_text("utf-8").splitlines()[-1].split("\t")[:6] == SHEET[
        -1
    ]


@pytest.mark.parametrize(
    ("header", "taken"),
    [
        ("context\ttarget", None),
        ("Target sentence\tQuestion", None),
        ("prime\tTARGET", None),
        ("source\ttarget", 0),
        ("sentence\ttranslation", 0),
        ("context\tsentence", 1),
    ],
)
def test_two_columns_that_could_be_the_phrases_are_asked_about(header, taken):
    columns = SENTENCES, [f"Then {sentence}" for sentence in SENTENCES]
    text = f"id\t{header}\n" + "".join(
        f"{i}\t{a}\t{b}\n" for i, (a, b) in enumerate(zip(*columns, strict=True))
    )
    if taken is None:
        with pytest.raises(AmbiguousFile, match="cannot tell which"):
            parse_phrases(text)
    else:
        assert parse_phrases(text).phrases == columns[taken]


def test_a_header_of_unknown_short_names_is_a_header():
    found = parse_phrases(
        "subj_no\tgrp\tstr\n" + "".join(f"S{i}\t{'ab'[i % 2]}\t{s}\n" for i, s in enumerate(SENTENCES))
    )
    assert found.phrases == SENTENCES and list(found.columns) == ["subj_no", "grp", "str"]


def test_a_merged_cell_labels_all_its_rows_and_a_second_sheet_of_sentences_is_asked_about(tmp_path):
    book = Workbook()
    for row in [("condition", "sentence"), *zip(["plain", "", "", "odd", "", ""], SENTENCES, strict=True)]:
        book.active.append(row)
    for cells in ("A2:A4", "A5:A6"):
        book.active.merge_cells(cells)
    other = book.create_sheet("Notes")
    for sentence in SENTENCES:
        other.append([sentence])
    book.save(tmp_path / "a.xlsx")
    assert read_phrases(tmp_path / "a.xlsx").labels == ["plain"] * 3 + ["odd"] * 2 + [""]
    other.title = "Main"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="several sheets"):
        read_phrases(tmp_path / "a.xlsx")
