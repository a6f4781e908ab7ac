"""Every name that a link's `tab` has had opens the place that does its job."""

import pytest

from demo.page.guide.check import read_guide
from demo.page.session import Session
from demo.page.shared import Shared
from demo.page.state import SETTINGS
from demo.page.tabs import PLACES, VIEWS

# Each name, and something that the view shows only when it does that job.
JOBS = {
    "network": 'data-widget="network"',
    "candidates": "candidate chosen",
    "tree": 'data-widget="tree"',
    "why-not": 'data-key="mine"',
    "samples": "Draw again",
    "gates": 'data-name="encoder"',
    "time-scales": 'data-name="encoder-time-scales"',
    "intervene": "Hold z",
    "compare": 'data-key="other"',
    "occlusion": 'data-name="occlusion"',
    "study": "worst first",
    "probe": "A probe shows",
    "practice": 'data-key="right"',
    "training": 'data-key="frame"',
    "architectures": "contenders",
    #
    "map": 'data-name="map"',
    "words": 'data-key="word_search"',
    "your-phrases": "data-upload",
    "walk": 'data-key="towards"',
    "analogy": 'data-key="minus"',
    "concepts": 'data-key="dial',
    "components": 'data-key="keep"',
    #
    "model": 'data-widget="network"',  # with the article's scores in sight: see test_article.py
}


@pytest.fixture(scope="module")
def shared(shipped):
    return Shared(shipped)


@pytest.mark.parametrize("name", JOBS)
def test_a_name_opens_the_place_that_does_its_job(shared, name):
    drawn = Session(shared, {"tab": name}).draw()
    assert drawn["faults"] == [] and drawn["settings"]["tab"] in VIEWS
    assert JOBS[name] in drawn["html"] and "notice error" not in drawn["html"]


def test_a_guide_file_may_use_every_name(shipped, shared, tmp_path):
    path = tmp_path / "guide.md"
    path.write_text("\n\n".join(f"[{name}](https://example.org/?tab={name})" for name in JOBS))
    opened = [Session(shared, step.settings).settings for step in read_guide(path, shipped)]
    assert opened == [Session(shared, {"tab": name}).settings for name in JOBS]


def test_no_name_leads_to_two_places_and_each_sets_only_settings():
    assert len(PLACES) == sum(1 + len(view.sections) for view in VIEWS.values())
    assert all(key in SETTINGS for place in PLACES.values() for key in place)


def test_a_section_sets_what_it_needs_unless_the_link_says_otherwise(shared, monkeypatch):
    monkeypatch.setitem(PLACES, "wide", {"tab": "tree", "beam": 9, "penalty": 0.5})
    opened = Session(shared, {"tab": "wide", "penalty": "2"}).settings
    assert (opened["tab"], opened["beam"], opened["penalty"]) == ("tree", 9, 2)
