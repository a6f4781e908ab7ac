"""The layers of the Map view, a spot between its dots, and what its links and downloads carry."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

from demo.page.resources.lists import Upload
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.tabs.phrase_map import list_translating

from .. import toy
from .test_map_views import act, lit, words
from .test_views import rows

SENTENCES = [source for source, _ in toy.pairs()[::9]][:12]
SHEET = Upload("mine.tsv", "".join(
    ["id\tsentence\n", *(f"S{n}\t{sentence}\n" for n, sentence in enumerate(SENTENCES))]
).encode())  # fmt: skip


@pytest.fixture
def session(tiny):
    return Session(Shared(tiny), {"tab": "map", "text": SENTENCES[0]})


def figure(session):
    return session.draw()["widgets"]["map"]


def with_sheet(session):
    return session.change({"layer": "own"}).change(session.act("add", SHEET))


@pytest.mark.parametrize("layer", ["phrases", "own"])
def test_a_spot_decodes_as_python_decodes_it_and_says_that_it_is_a_blend(session, tiny, layer):
    fixed = tiny.phrase_map
    x, y = map(float, fixed.points[:2].mean(axis=0))
    if layer == "own":
        with_sheet(session).change({"layout": "fixed"})
    said = words(session.change({"spot": f"{x},{y}"}).draw())
    assert tiny.decode(fixed.vector_at(x, y)).text in said and "no inverse" in said
    blended = rows(session, "blend.csv")
    nearest = np.linalg.norm(fixed.points - [x, y], axis=1).argsort(kind="stable")[:6]
    assert {row["phrase"] for row in blended} == {fixed.phrases[i] for i in nearest}
    assert sum(float(row["share"]) for row in blended) == pytest.approx(1, abs=1e-3)
    assert "no inverse" not in words(session.change({"point": 0}).draw())


@pytest.mark.parametrize("spot", ["1", "a,b", "nan,0", "1e30,0", "1,2,3", 7])
def test_a_spot_that_is_no_place_is_refused(session, spot):
    assert "spot must be two numbers" in session.change({"spot": spot}).draw()["faults"][0]


def test_a_link_carries_the_zoom_which_outlives_a_phrase_but_not_a_layer(session):
    session.change({"zoom": 4.5, "zoom_x": 0.25, "zoom_y": 0.75}).change({"text": SENTENCES[1]})
    opened = Session(session.shared, dict(parse_qsl(session.draw()["link"])))
    assert figure(opened)["camera"] == {"u": 0.25, "v": 0.75, "zoom": 4.5}
    assert figure(opened.change({"layer": "words"}))["camera"] is None


def test_a_selection_within_a_search_is_what_is_read_and_an_older_one_gives_way(session, tiny):
    found = lit(figure(session.change({"search": "today"})))
    within = figure(session.change({"selection": found[:2]}))
    assert within["filtered"] and lit(within) == found and lit({"lit": within["selected"]}) == found[:2]
    assert f"The selection, from {len(found)} matches" in words(session.draw())
    outside = min(set(range(len(tiny.phrase_map))) - set(found))
    assert f"{len(found)} found" in words(session.change({"selection": [outside]}).draw())
    assert not figure(session.change({"search": ""}))["filtered"]


def test_a_list_and_its_layout_outlive_a_look_at_the_digits(shipped):
    session = with_sheet(Session(Shared(shipped), {"tab": "map"})).change({"layout": "own", "zoom": 2})
    before = figure(session)
    assert session.change({"task": "digits"}).settings["own_list"] == ""
    assert figure(session.change({"task": "words"})) == before and session.settings["layout"] == "own"


def test_words_can_be_selected_too(session, tiny):
    session.change({"layer": "words", "colour": "length"}).change({"word_selection": [0, 2]})
    assert [row["phrase"] for row in rows(session, "selection.csv")] == tiny.phrase_map.words[0:3:2]


def test_a_search_finds_an_id_and_shows_it(session):
    with_sheet(session).change({"search": "s1"})
    assert [row["id"] for row in rows(session, "matches.csv")] == ["S1", "S10", "S11"]
    assert "id: S10" in words(session.draw())


def test_a_selections_download_holds_the_concept_that_colours_it(shipped):
    chosen = {"tab": "map", "colour": "concept:negation", "selection": [5, 900]}
    found = [
        row["The probe's probability of negation"]
        for row in rows(Session(Shared(shipped), chosen), "selection.csv")
    ]
    wanted = shipped.concepts["negation"].read(shipped.phrase_map.vectors[[5, 900]])
    np.testing.assert_allclose(np.array(found, float), wanted, atol=1e-3)


def test_a_long_lists_downloads_hold_its_translations(session, tiny, monkeypatch):
    monkeypatch.setattr(list_translating, "TRANSLATED_AT_ONCE", 2)
    wanted = [result.text for result in tiny.translate_batch(SENTENCES)]
    assert "12 are not translated yet" in words(with_sheet(session).draw())
    assert [
        row["translation"] for row in rows(session.change({"own_selection": [3]}), "selection.csv")
    ] == wanted[3:4]
    assert "11 are not translated yet" in words(session.draw())
    assert [row["translation"] for row in rows(session, "map.csv")] == wanted


def test_a_long_list_is_translated_on_request_and_holds_up_no_other_layer(session, tiny, monkeypatch):
    monkeypatch.setattr(list_translating, "TRANSLATED_AT_ONCE", 2)
    with_sheet(session).change({"translate_list": "yes"})
    assert session.view.has_long_job(session.scene())
    assert not session.view.has_long_job(session.change({"layer": "phrases"}).scene())
    assert tiny.translate(SENTENCES[-1]).text in words(session.change({"layer": "own"}).draw())


def test_a_list_on_the_fixed_map_has_the_star_and_its_grey_dots_can_be_chosen(session, tiny):
    drawn = figure(act(session.change({"layer": "own"}), "add", "Tom\nMary"))
    assert drawn["under"] and drawn["marks"][-1]["kind"] == "star"
    assert f"{tiny.phrase_map.phrases[4]} {tiny.phrase_map.translations[4]}" in words(
        session.change({drawn["click_under"]: 4}).draw()
    )
