import errno
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import pytest
import safetensors.torch
import torch

import encdec
from encdec.engines.pytorch.devices import repeatable
from encdec.training import loop, process_group, steps
from encdec.training.data.mix import Mix, Part, bucket
from encdec.training.recipe import PRESETS
from encdec.training.schedule import Budget
from encdec.training.state import State

from .. import toy
from ..conftest import spawn

TINY = ("--preset", "tiny", "--no-map")


def state_of(folder):
    return State.load(folder / "state" / "latest.safetensors")


def assert_same_weights(a, b, tolerance=0.0):
    first, second = (state_of(folder).checkpoint.model.state_dict() for folder in (a, b))
    torch.testing.assert_close(first, second, atol=tolerance, rtol=0)


def edit_state(folder, change):
    path = folder / "state" / "latest.safetensors"
    with safetensors.safe_open(path, "pt") as file:
        run = json.loads(file.metadata()["run"])
    change(run)
    path.write_bytes(
        safetensors.torch.save(safetensors.torch.load(path.read_bytes()), {"run": json.dumps(run)})
    )


def as_of_release_3(folder, **settings):
    """Give a saved state the recipe that 0.3 would have written."""

    def change(run):
        del run["recipe"]["staircase_pairs"], run["recipe"]["joint_vocabulary"], run["recipe"]["characters"]
        run["recipe"] |= settings
        run["recipe"]["augmentation"] |= {"names": 0.5, "name_groups": [["Tom", "Adam"]], "elisions": ["de"]}
        run["format_version"] = 3

    edit_state(folder, change)


@pytest.fixture
def with_dropout(tmp_path):
    """Options for a run that has every source of randomness and every phase of the schedule."""
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('preset = "tiny"\ndropout = 0.2\nlabel_smoothing = 0.1\n[augmentation]\ncasual = 0.3\n')
    return ("--recipe", recipe, "--no-map")


def test_a_tiny_model_learns_the_toy_task(command, toy_file, tmp_path):
    ran = command("train", toy_file, "--out", tmp_path / "m", *TINY, "--max-steps", 400)
    assert (ran.status, ran.out) == (0, "")
    assert "split off by source" in ran.err and "dev BLEU" in ran.err
    assert json.loads((tmp_path / "m" / "evaluation.json").read_text())["sets"]["dev"]["bleu"] > 90


@pytest.mark.parametrize("preset", ["tiny", "small", "paper"])
def test_twenty_pairs_are_enough_for_every_file_of_a_model(command, tmp_path, preset):
    pairs, out = toy.write(tmp_path / "few.tsv", Random(0).sample(toy.pairs(), 20)), tmp_path / "m"
    mapped = [] if preset == "tiny" else ["--no-map"]
    assert command("train", pairs, "--out", out, "--preset", preset, "--max-steps", 3, *mapped).status == 0
    model = encdec.load(out)
    assert model.config.source_vocabulary_size < 300
    assert "few.tsv" in (out / "README.md").read_text()
    assert mapped or len(model.phrase_map) == 20


def test_a_longer_budget_on_resume_reaches_the_weights_of_an_unbroken_run(
    command, toy_file, tmp_path, with_dropout
):
    command("train", toy_file, "--out", tmp_path / "whole", *with_dropout, "--max-steps", 40)
    command("train", toy_file, "--out", tmp_path / "parts", *with_dropout, "--max-steps", 17)
    ran = command(
        "train", toy_file, "--out", tmp_path / "parts", *with_dropout, "--max-steps", 40, "--resume"
    )
    assert ran.status == 0
    assert_same_weights(tmp_path / "whole", tmp_path / "parts")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_weights(command, toy_file, tmp_path, with_dropout, stop):
    run, broken = ("train", toy_file, *with_dropout, "--max-steps", 120), tmp_path / "broken"
    with spawn(*run, "--out", broken, "--save-every", 0) as process:
        next(line for line in process.stderr if line.startswith("step"))
        deadline = time.monotonic() + 30
        while not (broken / "state" / ".latest.safetensors.partial").exists():  # until a save is under way
            assert time.monotonic() < deadline
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0 and 0 < state_of(broken).position.step < 120
    assert command(*run, "--out", broken, "--resume").status == 0
    command(*run, "--out", tmp_path / "whole")
    assert_same_weights(tmp_path / "whole", broken)


@pytest.fixture
def stopped(command, toy_file, tmp_path, monkeypatch):
    """A run of 12 steps that measures dev only at its end, stopped after 7. Gives its command."""
    (recipe := tmp_path / "once.toml").write_text('preset = "tiny"\nmeasurements = 1\nmax_steps = 12\n')
    run, take_step, taken = ("train", toy_file, "--recipe", recipe, "--no-map"), steps.take_step, []

    def interrupt_the_seventh(*arguments):
        taken.append(arguments)
        if len(taken) == 7:
            signal.raise_signal(signal.SIGINT)
        return take_step(*arguments)

    monkeypatch.setattr(steps, "take_step", interrupt_the_seventh)
    command(*run, "--out", tmp_path / "broken")
    assert state_of(tmp_path / "broken").position.step == 7
    assert command(*run, "--out", tmp_path / "whole").status == 0
    return (*run, "--out", tmp_path / "broken")


def test_the_curves_training_loss_counts_the_steps_before_a_stop(command, tmp_path, stopped):
    assert command(*stopped, "--resume").status == 0
    (whole,), (broken,) = (state_of(tmp_path / name).position.history for name in ("whole", "broken"))
    assert broken["train_loss"] == whole["train_loss"]


def test_a_state_without_recent_losses_and_with_name_swaps_resumes(command, tmp_path, stopped):
    edit_state(tmp_path / "broken", lambda run: run.pop("losses"))
    as_of_release_3(tmp_path / "broken")
    assert command(*stopped, "--resume").status == 0
    assert_same_weights(tmp_path / "whole", tmp_path / "broken")


def test_a_full_disk_keeps_the_last_good_state(command, toy_file, tmp_path, monkeypatch):
    run, saves = ("train", toy_file, "--out", tmp_path / "m", *TINY, "--max-steps", 20), []

    def fill_up(descriptor):
        saves.append(descriptor)
        if len(saves) > 4:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        ran = command(*run, "--save-every", 0)
    assert ran.status == 1 and "No space left" in ran.err
    assert state_of(tmp_path / "m").position.step == 3
    assert command(*run, "--resume").status == 0


def test_a_model_is_never_overwritten_unasked(command, toy_file, tiny_folder):
    before = (tiny_folder / "model.safetensors").read_bytes()
    run = ("train", toy_file, "--out", tiny_folder, *TINY, "--max-steps", 2)
    ran = command(*run)
    assert ran.status == 1 and "--overwrite" in ran.err
    assert (tiny_folder / "model.safetensors").read_bytes() == before
    assert command(*run, "--overwrite").status == 0
    assert not (tiny_folder / "phrase_map.safetensors").exists()


def test_resuming_on_other_pairs_or_a_damaged_state_is_refused(command, tmp_path, tiny_folder):
    run = ("train", toy.write(tmp_path / "other.tsv", toy.pairs()[:50]), "--out", tiny_folder, "--resume")
    assert "other pairs" in command(*run).err
    (tiny_folder / "state" / "latest.safetensors").write_bytes(b"half a file")
    assert "damaged" in command(*run).err


def test_a_time_budget_ends_the_run(command, toy_file, tmp_path):
    assert command("train", toy_file, "--out", tmp_path / "m", *TINY, "--minutes", 0.01).status == 0
    assert state_of(tmp_path / "m").position.seconds >= 0.6


def in_two_processes(*arguments):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
    torchrun += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "-m", "encdec"]
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    subprocess.run([*torchrun, *map(str, arguments)], check=True, env=loopback, timeout=300)


def test_the_leader_alone_aligns_phrases_so_the_run_resumes(command, toy_file, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('preset = "tiny"\n[[data.parts]]\nname = "Phrases"\nphrases_from = ["toy.tsv"]\n')
    run = ("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "m", "--no-map")
    in_two_processes(*run, "--max-steps", 2)
    assert command(*run, "--max-steps", 4, "--resume").status == 0


def test_processes_that_differ_or_share_a_card_are_refused(monkeypatch):
    def gather(found, own):
        found[1] = "another"

    monkeypatch.setattr(torch.distributed, "all_gather_object", gather)
    with pytest.raises(encdec.InputError, match="Process 1 has other pairs"):
        process_group.ProcessGroup("cpu", 0, 2).check_same("ours")
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    with pytest.raises(encdec.InputError, match="every process on one card"), process_group.join("cuda:0"):
        pass


def test_a_runs_card_is_the_current_one_while_it_lasts(monkeypatch):
    current = []

    @contextmanager
    def card(name):
        current.append(name)
        yield
        current.pop()

    monkeypatch.setattr(torch.cuda, "device", card)
    with process_group.join("cuda:1"):
        assert current == ["cuda:1"]
    assert current == []


def test_steps_on_cuda_use_deterministic_algorithms_and_leave_the_setting_as_it_was(monkeypatch, tmp_path):
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":16:8")
    monkeypatch.setattr(loop, "repeatable", lambda device: repeatable("cuda"))
    during = []

    def on_step(used, position):
        during.append(torch.are_deterministic_algorithms_enabled())

    mix = Mix.build([Part("toy", toy.pairs())], None)
    loop.train(mix, replace(PRESETS["tiny"], max_steps=2), tmp_path, on_step=on_step)
    assert during == [True, True] and not torch.are_deterministic_algorithms_enabled()


def test_two_processes_reach_the_weights_of_one(command, toy_file, tmp_path):
    run = ["train", toy_file, *TINY, "--max-steps", 8, "--out"]
    in_two_processes(*run, tmp_path / "two")
    command(*run, tmp_path / "one")
    assert json.loads((tmp_path / "two" / "training.json").read_text())["processes"] == 2
    assert_same_weights(tmp_path / "one", tmp_path / "two", tolerance=1e-3)


def test_no_training_source_matches_a_dev_or_test_source():
    part = Part("p", [("i love you", "a"), ("WHO, me?", "b"), ("I love you too.", "c")])
    mix = Mix.build([part], [("I love you.", "x")], [("Who me", "y")])
    assert mix.parts[0].pairs == [("I love you too.", "c")]


def test_a_split_dev_set_takes_every_translation_of_its_sources():
    rows = [(source, f"{target} {n}") for source, target in toy.pairs() for n in range(2)]
    mix = Mix.build([Part("p", rows)], None)
    assert len(mix.dev) == 2 * len(dict(mix.dev)) > 0
    assert sorted(mix.dev + mix.parts[0].pairs) == sorted(rows)


def test_batches_hold_every_example_once_and_similar_lengths():
    examples = [([i] * (i % 40 + 1),) * 2 for i in range(2000)]
    batches = bucket(examples, Random(0), tokens=300)
    assert sorted(example for batch in batches for example in batch) == sorted(examples)
    assert all(max(len(t) for _, t in b) - min(len(t) for _, t in b) <= 6 for b in batches)


def test_a_budget_that_a_stopped_run_has_passed_is_refused(command, toy_file, tmp_path):
    run = ("train", toy_file, "--out", tmp_path / "m", *TINY)
    command(*run, "--max-steps", 5)
    state = state_of(tmp_path / "m")
    replace(state, budget=Budget(100, None)).save(tmp_path / "m" / "state" / "latest.safetensors")
    ran = command(*run, "--max-steps", 3, "--resume")
    assert ran.status == 1 and "already had 5 steps" in ran.err
