"""What a phrase that is being typed does to the view and to the visitor's work, and what a change of model keeps."""

import re
from dataclasses import replace

import pytest

from demo.page import state
from demo.page.messages import Message
from demo.page.session import Session
from demo.page.share_menu import OWN_DATA
from demo.page.shared import Shared
from demo.page.tabs import VIEWS
from encdec import InputError

TEXT, RIGHT = "Tom sees Mary in the garden.", "Tom voit Marie dans le jardin."
OTHER = "Where is the station?"


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


def typed(shared, text, **settings):
    return Message(shared, {"settings": settings, "changes": [{"text": text}], "typing": True})


def refuse(scene):
    raise InputError("It needs two words.")


def test_a_quick_view_follows_the_typing_and_a_slow_one_is_not_computed(shared, monkeypatch):
    assert "network" in typed(shared, TEXT).draw()["widgets"]
    for slow in ({"slow": True}, {"slow": lambda scene: True}, {"has_long_job": lambda scene: True}):
        monkeypatch.setitem(VIEWS, "gates", replace(VIEWS["network"], key="gates", draw=pytest.fail, **slow))
        asked = typed(shared, TEXT, tab="gates")
        assert asked.session.effort == shared.model.length(TEXT)
        assert asked.draw()["html"] is None and 'class="translation' in asked.draw()["answer"]


def test_a_view_refuses_a_phrase_only_once_it_is_finished(shared, monkeypatch):
    monkeypatch.setitem(VIEWS, "network", replace(VIEWS["network"], draw=refuse))
    assert typed(shared, "Tom").draw()["html"] is None
    assert "two words" in Session(shared, {"text": "Tom"}).draw()["html"]


@pytest.mark.parametrize("view", VIEWS)
def test_an_empty_box_is_no_error(shared, view):
    drawn = Session(shared, {"text": " ", "tab": view}).draw()
    assert "notice error" not in drawn["answer"] and not re.search("notice error[^<]*empty", drawn["html"])


def test_the_same_phrase_again_changes_nothing(shared):
    session = Session(shared, {"text": TEXT, "prefix": "5.6", "cell": 2, "right": RIGHT, "taken": 3})
    before = session.settings
    assert session.change({"text": TEXT}).settings == before
    assert session.change({"text": f"{TEXT} "}).settings == before | {"text": f"{TEXT} "}


def test_work_outlives_an_edit_and_comes_back_with_its_phrase(shared):
    def work(text):
        nonlocal session  # each request starts from the last answer's settings
        session = Session(shared, session.settings).change({"text": text})
        return session.settings["right"], session.settings["taken"]

    session = Session(shared, {"text": TEXT, "right": RIGHT, "taken": 3})
    assert work("Tom sees Mary in the gardens!") == (RIGHT, 3)
    assert work(OTHER) == work("") == ("", 0)
    assert work(TEXT) == (RIGHT, 3)
    assert [work(TEXT[:length]) for length in range(len(TEXT), 0, -1)][-1] == ("", 0)
    assert work(TEXT) == (RIGHT, 3)
    session.change({"right": ""})
    assert work(f"{TEXT}..") == ("", 0)


@pytest.mark.parametrize("view", VIEWS)
def test_an_error_leaves_every_box_that_was_filled_in(shared, view, monkeypatch):
    monkeypatch.setitem(VIEWS, view, replace(VIEWS[view], draw=refuse))
    boxes = [s.key for s in VIEWS[view].settings if s.control and s.default == "" and accepts(s, "a typo")]
    drawn = Session(shared, {"text": TEXT, "tab": view} | dict.fromkeys(boxes, "a typo")).draw()
    assert "two words" in drawn["html"]
    assert [key for key in boxes if drawn["html"].count(f'data-key="{key}"') != 1] == []


def accepts(setting, value):
    try:
        return setting.check(value) == value
    except InputError:
        return False


def test_switching_to_digits_and_back_keeps_the_page(shared):
    session = Session(shared, {"text": TEXT, "tab": "tree", "prefix": "5.6", "right": RIGHT, "penalty": 0.5})
    before = session.draw()["link"]
    for change in ({"task": "digits"}, {"text": "1 2 3"}, {"task": "words"}):
        session = Session(shared, session.settings).change(change)
        assert not session.faults
    assert session.draw()["link"] == before


def test_the_share_menu_says_what_a_link_cannot_carry(shared, monkeypatch):
    assert "ed-lacking" not in Session(shared, {"text": TEXT}).draw()["html"]
    long = Session(shared, {"text": TEXT, "lesson": "Tom.\n" * 500}).draw()["html"]
    assert "too long for one: lesson" in long
    assert state.SETTINGS["own_list"].private
    assert OWN_DATA not in Session(shared, {"text": TEXT, "own_list": "mine"}).draw()["html"]
    monkeypatch.setitem(VIEWS, "network", replace(VIEWS["network"], draw=lambda scene: scene["own_list"]))
    assert OWN_DATA in Session(shared, {"text": TEXT, "own_list": "mine"}).draw()["html"]
