"""What an action does to the settings and the view, with no Gradio and no browser."""

from urllib.parse import parse_qsl

import pytest

from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.state import SETTINGS
from demo.page.tabs import VIEWS
from encdec import InputError

TEXT = "Tom sees Mary."


@pytest.fixture(scope="module")
def shared(tiny):
    return Shared(tiny)


def test_no_two_views_claim_one_setting():
    claimed = [setting for view in VIEWS.values() for setting in view.settings]
    assert all(SETTINGS[setting.key] is setting for setting in claimed)


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_drawn_and_its_files_are_made(shared, view):
    session = Session(shared, {"tab": view, "text": TEXT})
    drawn, scene = session.draw(), session.scene()
    assert f'data-view="{view}"' in drawn["html"] and "notice error" not in drawn["html"]
    assert all(f'data-name="{name}"' in drawn["html"] for name in drawn["widgets"])
    VIEWS[view].draw(scene)
    assert drawn["html"].count(">Download<") == bool(scene.menu)
    assert all(session.download(name) for name in scene.downloads if name.endswith(".csv"))


def test_a_new_phrase_drops_what_belonged_to_the_old_one(shared):
    session = Session(shared, {"text": TEXT, "candidate": "2", "prefix": "5.6", "beam": "3"})
    assert (session.settings["candidate"], session.settings["prefix"]) == (2, (5, 6))
    now = session.change({"text": "Mary sees Tom."}).settings
    assert (now["candidate"], now["prefix"], now["beam"]) == (0, (), 3)


def test_a_link_gives_back_the_settings_and_holds_nothing_else(shared):
    first = Session(shared, {"__sign": "secret", "text": "a & b?", "tab": "tree"})
    link = first.change({"beam": "7", "prefix": [4, 8], "own_list": "mine"}).draw()["link"]
    assert dict(parse_qsl(link)) == {"text": "a & b?", "tab": "tree", "beam": "7", "prefix": "4.8"}
    assert Session(shared, dict(parse_qsl(link))).settings == first.settings | {"own_list": ""}


@pytest.mark.parametrize("value", ["", None, "abc", 500, 2.5, [1], "nan", True])
def test_a_refused_value_is_named_and_its_control_shows_the_one_in_use(shared, value):
    drawn = Session(shared, {"text": TEXT, "beam": 3}).change({"beam": value}).draw()
    (fault,) = drawn["faults"]
    assert fault.startswith("Beam width") and "None" not in fault
    assert drawn["settings"]["beam"] == 3 and 'max="12" step="1" value="3"' in drawn["html"]


def test_a_file_or_an_action_of_another_view_is_refused(shared):
    session = Session(shared, {"tab": "candidates", "text": TEXT})
    with pytest.raises(InputError, match="Share"):
        session.download("../encoder.csv")
    with pytest.raises(InputError, match="another view"):
        session.act("fit")


def test_the_guide_gets_its_pointer_beside_a_view_that_was_kept(shipped):
    shared = Shared(shipped)
    Session(shared).draw()
    assert Session(shared, {"guide": 2}).draw()["widgets"]["pointer"]["step"] == 2
