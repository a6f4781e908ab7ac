"""One uploaded sheet serves the map, a probe and a study."""

import html
import json
import re

import pytest

from demo.page.resources.lists import Upload
from demo.page.session import Session
from demo.page.shared import Shared

from .. import toy
from .test_map_views import act, mapped, words

PAIRS = toy.pairs()[::9]
ROWS = [(source, str("today" in source), right, f"Non. {right}") for source, right in PAIRS]
SHEET = Upload("mine.tsv", "".join(
    "\t".join(row) + "\n" for row in [("sentence", "condition", "right", "wrong"), *ROWS]
).encode())  # fmt: skip
UNCLEAR = Upload("unclear.csv", "".join(
    ["id,context,target\n", *(f"{i},{row[0]},Then {row[0]}\n" for i, row in enumerate(ROWS))]
).encode())  # fmt: skip


def press(session, label):
    """Do what the open view's button does."""
    found = re.search(rf'data-send="([^"]*)"[^>]*>{re.escape(label)}</button>', session.draw()["html"])
    intent = json.loads(html.unescape(found[1]))
    session.change(intent.get("set", {}))
    return session.change(session.act(intent["action"])) if "action" in intent else session


def add(session, upload, action="add"):
    return session.change(session.act(action, upload))


@pytest.fixture
def session(tiny):
    return add(Session(Shared(tiny), {"tab": "your-phrases"}), SHEET)


def test_a_sheet_that_was_mapped_is_studied_and_probed_without_another_upload(session):
    assert "study" in press(session.change({"tab": "study"}), "Study mine.tsv").draw()["widgets"]
    press(session.change({"tab": "probe"}), "Probe mine.tsv")
    assert f"{len(ROWS)} phrases, labelled" in words(session.draw())
    assert mapped(session) == [row[:2] for row in ROWS]


def test_typed_phrases_do_not_take_the_place_of_a_studys_file(tiny):
    session = add(Session(Shared(tiny), {"tab": "study"}), SHEET, "study_add")
    assert mapped(act(session.change({"tab": "your-phrases"}), "add", "Tom")) == [("Tom", "unlabelled")]
    assert mapped(press(session, "Map mine.tsv")) == [row[:2] for row in ROWS]


def test_dismissing_a_question_brings_back_the_sheet_before_it_as_it_was_read(session):
    press(session.change({"label_column": "none"}), "Map it this way")
    before = dict(session.settings)
    for _ in range(2):
        assert "How should unclear.csv be read?" in words(add(session, UNCLEAR).draw())
    assert press(session, "Dismiss").settings == before
    assert "How should mine.tsv" in words(session.change({"label_column": "3"}).draw())
    assert press(session, "Dismiss").settings == before


def test_dismissing_the_first_upload_leaves_none(tiny):
    session = Session(Shared(tiny), {"tab": "your-phrases"})
    before = dict(session.settings)
    assert press(add(session, UNCLEAR), "Dismiss").settings == before


def test_a_question_of_one_use_is_not_asked_in_another_and_its_dismissal_keeps_the_sheet(tiny):
    session = add(
        Session(Shared(tiny), {"tab": "your-phrases"}), Upload("plain.txt", b"Tom sees.\nMary sees.\n")
    )
    assert "How should plain.txt" in words(press(session.change({"tab": "study"}), "Study plain.txt").draw())
    assert "How should" not in words(session.change({"tab": "your-phrases"}).draw())
    assert "Study plain.txt" in words(press(session.change({"tab": "study"}), "Dismiss").draw())


def test_an_own_sheet_survives_a_look_at_a_bundled_one(shipped):
    sheet = Upload("mine.csv", b"source,right,wrong\nThank you.,Merci.,Le chat dort.\n")
    session = add(Session(Shared(shipped), {"tab": "study"}), sheet, "study_add")
    assert "Le chat dort." not in words(press(session, "Negation").draw())
    assert "Le chat dort." in words(press(session, "mine.csv").draw())
