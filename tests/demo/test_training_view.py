import html
import math

import pytest

import encdec
from demo.page.session import Session
from demo.page.shared import Shared
from encdec.plot import model_charts
from encdec.store import records

FRAMES = [
    {"step": step, "translations": [said], "gates": {"encoder z": [0.1, z, 0.9]}, "points": [[x, 0], [0, -x]]}
    for step, said, z, x in [(0, "zzz zzz", 0.5, 10), (40, "le <b>chat", 0.77, 900)]
]
LEARNED = {"phrases": ["the cat"], "map_phrases": ["a", "b"], "categories": ["", "x"], "frames": FRAMES}
CHALLENGE_SET = {
    "beam_size": 5,
    "kinds": [{"kind": "word order", "right": 31, "total": 50, "misses": [["A, B", "B, A"]]}],
}


def drawn(folder, **link):
    return Session(Shared(encdec.load(folder)), {"tab": "training", **link}).draw()


def test_a_model_without_records_of_learning_shows_its_curves_alone(tiny_folder):
    page = drawn(tiny_folder)
    assert set(page["widgets"]) == {"loss", "bleu"}
    assert "teacher" not in page["html"] and "moments of training" not in page["html"]


@pytest.mark.parametrize(("link", "at"), [({}, 1), ({"frame": 0}, 0), ({"frame": 99}, 1)])
def test_the_scrubber_shows_one_frame_and_marks_its_step_on_the_loss_curve(tiny_folder, link, at):
    records.write_record(tiny_folder, records.LEARNING, LEARNED)
    page, frame = drawn(tiny_folder, **link), FRAMES[at]
    assert html.escape(frame["translations"][0]) in page["html"]
    assert f"{frame['gates']['encoder z'][1]:.2f}" in page["html"]
    assert page["widgets"]["cloud"]["points"] == frame["points"]
    assert page["widgets"]["loss"]["layout"]["shapes"][-1]["x0"] == math.log10(1 + frame["step"])


def test_learning_that_was_recorded_from_part_way_says_so(tiny_folder):
    late = [FRAMES[1] | {"gates": {}, "points": []}]
    records.write_record(tiny_folder, records.LEARNING, LEARNED | {"frames": late})
    page = drawn(tiny_folder)
    assert "from step 40" in page["html"] and "cloud" not in page["widgets"]


def test_the_bundled_model_shows_its_learning_from_random_weights(shipped):
    page = drawn(shipped.folder, frame=0)
    assert "from random weights" in page["html"] and ".tsv" not in str(page["widgets"])
    assert "not all overfitting" in page["html"]


def test_scores_on_different_dev_sets_are_not_joined_and_chrf_stands_in_for_bleu():
    history = [
        {"round": 1 + (step > 2), "step": step, "dev": name, "dev_chrf": step}
        for step, name in enumerate(["", "", "Wide dev"], 1)
    ]
    chart = model_charts.score_curve(history)
    assert chart.title.startswith("chrF")
    assert [(line["name"], line["x"]) for line in chart.figure["data"]] == [
        ("earlier held-out pairs", [1, 2]),
        ("held-out pairs", [3]),
    ]
