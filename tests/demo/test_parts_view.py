"""The parts of c in the page, without a browser."""

import re
from base64 import b64decode

import numpy as np
import pytest

from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs.inside import part_edits
from encdec.features import adding, find, parts, split, without

from .test_inside import edited, outcome, sent_by
from .test_views import rows, said

TEXT = "The cat sees Mary today."


@pytest.fixture(scope="module")
def shared(featured):
    return Shared(featured)


@pytest.fixture
def page(shared):
    return lambda **settings: Session(shared, {"tab": "inside", "text": TEXT} | settings)


def tiles(session):
    return re.findall(r'data-part="([^"]*)"', session.draw()["html"])


def test_it_opens_on_the_parts_with_the_rest_and_the_control(page, featured):
    session = page()
    assert tiles(session) == [*(part.name for part in parts(featured, TEXT)), "(unnamed)", "(unexplained)"]
    assert outcome(session.draw()) == featured.translate(TEXT).text
    assert f"{featured.features.untrained_scores.explained:.0%}" in said(session).partition("Untrained")[2]


def test_a_model_without_features_opens_on_the_dials_and_a_link_to_parts_says_why(tiny):
    session = Session(Shared(tiny), {"tab": "inside", "text": TEXT})
    assert ">Parts<" not in session.draw()["html"] and "Make a concept" in said(session)
    assert said(session.change({"way": "parts", "parts": "cat:auto"})).count("no usable features") == 1


def test_taking_out_is_pythons_and_the_link_holds_it(page, featured):
    cat = next(part for part in parts(featured, TEXT) if part.name == "cat")
    drawn = page(parts="cat:auto").draw()
    assert outcome(drawn) == without(featured, TEXT, cat).text and "<del>chat</del>" in drawn["html"]
    assert "parts=cat%3Aauto" in drawn["link"]


def test_a_scaled_part_and_an_added_feature_keep_all_the_rest_of_c(page, featured):
    found, dog = split(featured, TEXT), find(featured, "dog")[0]
    cat = next(part for part in found.parts if part.name == "cat")
    session = page(parts="cat:0.5;zebra:auto", added=f"{dog.index}:2;99999:1")
    wanted = found.c - 0.5 * cat.vector + 2 * dog.strength * dog.direction
    np.testing.assert_allclose(edited(session), wanted, atol=1e-4)
    assert {row["part"]: row["factor"] for row in rows(session, "parts.csv")}["cat"] == "0.5"
    session.change(sent_by(session.draw(), "Reset"))
    assert (session.settings["parts"], session.settings["added"]) == ("", "")


def test_a_part_with_no_effect_says_so(page, monkeypatch):
    monkeypatch.setattr(part_edits, "TAKING", (-0.001,))
    assert "Taking out “cat” changes no word" in said(page(parts="cat:auto"))


def test_a_search_offers_features_to_add(page, featured):
    session, helps = page(feature_search="help"), find(featured, "help")[0]
    session.change(sent_by(session.draw(), "Add"))
    assert outcome(session.draw()) == adding(featured, TEXT, helps).text and str(helps.index) in tiles(
        session
    )
    assert "No feature's name holds “<b>”" in said(session.change({"feature_search": "<b>"}))


def test_a_features_card_leads_to_the_map_in_its_colours(page, featured):
    dog = find(featured, "dog")[0]
    session = page(feature=dog.index)
    card = said(session).partition(f"#{dog.index}")[2]
    assert all(phrase in card for phrase in dog.examples[:5]) and dog.nearest()[0][0].name in card
    assert "Added to other sentences" in card and "was not chosen from" in card
    session.change(sent_by(session.draw(), "Colour the map by it"))
    levels = np.frombuffer(b64decode(session.draw()["widgets"]["map"]["shade"]["levels"]), np.uint8)
    assert "dog" in featured.phrase_map.phrases[levels.argmax()] and "Feature: dog" in said(session)


def test_a_lasso_lists_the_features_that_set_it_apart(page, featured):
    chosen = [row for row, phrase in enumerate(featured.phrase_map.phrases) if "follows" in phrase]
    assert "here to elsewhere:follows " in said(page(tab="map", selection=chosen))


def test_the_network_names_the_strongest_parts(page, featured):
    names = page(tab="network").draw()["widgets"]["network"]["parts"]
    assert names and names == [part.name for part in parts(featured, TEXT)][: len(names)]


@pytest.mark.parametrize(
    "written", ["cat", "cat:9", "cat:nan", "cat:", ";".join(f"{n}:1" for n in range(17)), 3]
)
def test_an_edit_that_cannot_be_read_is_refused(page, written):
    session = page(parts=written)
    assert len(session.draw()["faults"]) == 1 and session.settings["parts"] == ""
