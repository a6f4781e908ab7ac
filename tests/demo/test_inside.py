"""Inside c: every way edits the same vector, and one translation shows them all."""

import html
import json
import re

import numpy as np
import pytest

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from encdec import experiments

from .test_views import rows, said

TEXT, OTHER = "Tom sees Mary.", "The cat helps a bird today."


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


@pytest.fixture
def page(shared):
    return lambda **settings: Session(shared, {"tab": "inside", "text": TEXT} | settings)


def outcome(drawn):
    written = re.search(r'class="large outcome"[^>]*>(.*?)</p>', drawn["html"])[1]
    return html.unescape(re.sub(r"<[^>]*>", "", written))


def edited(session):
    return np.array([float(row["edited c"]) for row in rows(session, "edited-c.csv")])


def sent_by(drawn, label):
    """The settings that a button sets."""
    send = re.search(rf'data-send="([^"]*)"[^>]*>{re.escape(label)}<', drawn["html"])[1]
    return json.loads(html.unescape(send))["set"]


@pytest.mark.parametrize("way", ["", "dials", "walk", "squeeze"])
def test_with_no_edit_it_shows_the_usual_translation_and_marks_nothing(page, tiny, way):
    drawn = page(way=way, towards=OTHER).draw()
    assert outcome(drawn) == tiny.translate(TEXT).text
    assert "unedited" in drawn["html"] and "<del>" not in drawn["html"] and ">Reset<" not in drawn["html"]


def test_the_ways_add_up_whichever_is_open_and_reset_takes_all_back(page, tiny, shared):
    session = page(way="dials", towards=OTHER, walked=25, minus="Tom", plus="Mary", keep=9)
    c, other, minus, plus = tiny.embed([TEXT, OTHER, "Tom", "Mary"])
    wanted = shared.model.components.keep(0.75 * c + 0.25 * other - minus + plus, 9)
    np.testing.assert_allclose(edited(session), wanted, atol=1e-3)
    assert outcome(session.draw()) == tiny.decode(wanted).text
    assert session.draw()["html"].count('class="in-use"') == 3
    session.change(sent_by(session.draw(), "squeezed to 9"))
    np.testing.assert_allclose(edited(session), 0.75 * c + 0.25 * other - minus + plus, atol=1e-3)
    session.change(sent_by(session.draw(), "Reset"))
    np.testing.assert_allclose(edited(session), c, atol=1e-3)


def test_new_words_are_marked_and_those_that_went_are_struck_out(page, tiny):
    drawn = page(way="dials", towards="Tom helps Mary.", walked=100).draw()
    assert outcome(drawn) == "Tom aide Mary."
    assert re.findall(r"<(mark|del)>(.*?)<", drawn["html"]) == [("mark", "aide"), ("del", "voit")]


def test_a_walks_stops_are_pythons_and_each_can_be_gone_to(page, tiny):
    session, stops = page(tab="walk", towards=OTHER, stops=5), experiments.walk(tiny, TEXT, OTHER, 5)
    assert [row["text"] for row in rows(session, "walk-stops.csv")] == [s.translation.text for s in stops]
    session.change(sent_by(session.draw(), "75%"))
    assert outcome(session.draw()) == stops[3].translation.text


def test_the_openings_analogy_applies_only_while_it_is_open(shipped):
    session = Session(Shared(shipped), {"tab": "analogy"})
    phrases = [session.settings[key] for key in ("text", "minus", "plus")]
    assert outcome(session.draw()) == experiments.analogy(shipped, *phrases).translation.text
    assert "unedited" in said(session.change({"way": "squeeze"}))


def test_an_analogy_that_was_taken_back_returns_with_a_new_phrase(page):
    session = page(way="analogy", minus="Tom", plus="Mary", analogy="off")
    assert "Apply these" in said(session)
    assert "+ c(A bird)" in said(session.change({"plus": "A bird"}))


def test_a_long_phrase_is_still_edited_but_gets_no_table(page):
    session = page(way="squeeze", text="Tom sees Mary " * 15, keep=3)
    assert "squeezed to 3" in said(session) and "table of translations is left out" in said(session)


def test_a_way_that_needs_the_missing_map_says_so_and_the_others_work(tiny_folder):
    (tiny_folder / "phrase_map.safetensors").unlink()
    link = {"tab": "walk", "text": TEXT, "towards": "Tom helps Mary.", "walked": 100, "keep": 3}
    drawn = Session(Shared(encdec.load(tiny_folder)), link).draw()
    assert outcome(drawn) == "Tom aide Mary." and "no usable phrase map" in drawn["html"]
