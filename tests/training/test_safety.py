"""No run loses a model or passes off a broken one."""

import math
import time

import pytest
import torch

import encdec
from encdec.engines.pytorch import checkpoint
from encdec.training import loop
from encdec.training.recipe import read_recipe

from ..conftest import spawn
from .test_training import TINY, state_of


def recipe(tmp_path, settings):
    (tmp_path / "recipe.toml").write_text(f'preset = "tiny"\n{settings}\n')
    return "--recipe", tmp_path / "recipe.toml", "--no-map"


def test_a_second_run_into_the_same_folder_stops_and_a_killed_one_frees_it(command, toy_file, tmp_path):
    options = ("train", toy_file, "--out", tmp_path / "m", *TINY)
    with spawn(*options, "--max-steps", 10**8) as first:
        try:
            while not (tmp_path / "m" / "state" / "latest.safetensors").exists():
                assert first.poll() is None
                time.sleep(0.05)
            for flags in ((), ("--overwrite",), ("--resume",)):
                ran = command(*options, "--max-steps", 2, *flags)
                assert ran.status == 1 and "Another run is training" in ran.err and "state/lock" in ran.err
        finally:
            first.kill()
    assert command(*options, "--max-steps", 2, "--resume").status == 0


def test_a_run_that_never_begins_leaves_no_folder(command, tmp_path):
    assert command("train", tmp_path / "absent.tsv", "--out", tmp_path / "runs" / "m").status == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("steps", [1, 30])
def test_a_diverged_run_saves_no_model_and_can_be_tried_again(command, toy_file, tmp_path, steps):
    options = ("train", toy_file, "--out", tmp_path / "m", "--max-steps", steps)
    ran = command(*options, *recipe(tmp_path, "learning_rate = 1e4"))
    assert ran.status == 1 and "diverged" in ran.err and "learning_rate" in ran.err and "Done" not in ran.err
    assert not (tmp_path / "m" / "model.safetensors").exists()
    assert command(*options, *recipe(tmp_path, "learning_rate = 1e-2")).status == 0


def test_a_late_divergence_resumes_from_the_last_good_state(command, toy_file, tmp_path, monkeypatch):
    options = ("train", toy_file, "--out", tmp_path / "m", "--max-steps", 9, "--save-every", 0)
    with monkeypatch.context() as patch:
        patch.setattr(loop.schedule, "learning_rate", lambda recipe, step, used: 1e4 if step == 5 else 0.01)
        assert "diverged" in command(*options, *recipe(tmp_path, "")).err
    assert state_of(tmp_path / "m").position.step == 5
    assert "unfinished run" in command(*options, *recipe(tmp_path, "")).err
    ran = command(*options, *recipe(tmp_path, "learning_rate = 1e-3"), "--resume")
    assert ran.status == 0 and "Resuming at step 5" in ran.err


@pytest.mark.parametrize("precision", ["float32", "float16", "int8"])
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_weights_that_are_not_finite_do_not_load(tiny_folder, precision, value):
    saved = checkpoint.load(tiny_folder)
    with torch.no_grad():
        saved.model.encoder.V.weight[1, 2] = value
    checkpoint.save(saved, tiny_folder, precision)
    with pytest.raises(encdec.InputError, match="not finite"):
        encdec.load(tiny_folder)


@pytest.mark.parametrize(
    "setting",
    [
        "learning_rate = nan",
        "dropout = 1.5",
        "minutes = inf",
        "batch_tokens = 0",
        "seed = 'a'",
        "augmentation.typos = nan",
    ],
)
def test_a_recipes_bad_number_is_named(tmp_path, setting):
    with pytest.raises(encdec.InputError, match=setting.split()[0].split(".")[-1] + " must be"):
        read_recipe(recipe(tmp_path, setting)[1])
