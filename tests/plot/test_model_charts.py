"""The loss curve of the Training run view."""

import math

import pytest

from encdec.plot.model_charts import loss_over_moments

HISTORY = [{"round": 1, "step": step, "train_loss": 100 / step, "dev_loss": 2} for step in (99, 999)]


def lines(frames, marked=0):
    figure = loss_over_moments(HISTORY, frames, marked, vocabulary=50).figure
    return {trace["name"]: trace for trace in figure["data"]}, figure["layout"]


def test_it_takes_its_early_losses_from_the_frames():
    drawn, layout = lines([{"step": 0}, {"step": 1, "loss": 3.9}, {"step": 9, "loss": 3}, {"step": 999}], 9)
    assert drawn["training pairs"]["customdata"] == [1, 9, 99, 999]
    assert drawn["training pairs"]["y"][:2] == [3.9, 3]
    assert layout["shapes"][-1]["x0"] == drawn["training pairs"]["x"][1] == 1


def test_a_stretch_that_was_never_measured_starts_at_chance_and_is_named():
    drawn, layout = lines([{"step": step} for step in (0, 1, 2, 999)])
    gap = drawn["not measured"]
    assert gap["showlegend"] and gap["customdata"] == [0, 99] and gap["y"][0] == pytest.approx(math.log(50))
    assert layout["xaxis"]["range"][0] < 0 < 3 < layout["xaxis"]["range"][1]


def test_a_run_that_was_watched_from_part_way_claims_no_start():
    assert "not measured" not in lines([{"step": 40}])[0]
