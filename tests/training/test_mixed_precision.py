"""Training in bfloat16, where the hardware has it."""

from dataclasses import replace

import pytest
import torch

from encdec.base.config import ARCHITECTURES, END
from encdec.engines.pytorch.modules import build
from encdec.store.records import training_rounds
from encdec.training import loop
from encdec.training.loss import Objective

from ..model.test_cho import SOURCE, TARGET, random_model
from .test_training import TINY, assert_same_weights, state_of


@pytest.fixture
def train(command, toy_file, tmp_path, monkeypatch):
    def run(name, steps, *options, hardware=True):
        monkeypatch.setattr(loop, "has_bfloat16", lambda device: hardware)
        ran = command("train", toy_file, "--out", tmp_path / name, *TINY, "--max-steps", steps, *options)
        assert ran.status == 0, ran.err
        return tmp_path / name, ran.err

    return run


def test_the_gradient_is_float32_and_close_to_the_exact_one():
    model, gradients = random_model().float(), []
    for mixed in (False, True):
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            loss, _ = Objective(model)([(SOURCE, TARGET), ([5, END], [2, 2, 6, 7, 9, END])], 0.1)
        gradients.append(torch.autograd.grad(loss, list(model.parameters())))
    assert loss.dtype == torch.float32
    for exact, rough in zip(*gradients, strict=True):
        assert rough.dtype == torch.float32 and 0 < (rough - exact).norm() < 0.1 * exact.norm()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_takes_a_step_with_dropout(architecture):
    model = build(replace(random_model().config, architecture=architecture), dropout=0.1).initialise(0)
    with torch.autocast("cpu", torch.bfloat16):
        loss, _ = Objective(model).train()([(SOURCE, TARGET)], 0.1)
    assert all(g.isfinite().all() and g.any() for g in torch.autograd.grad(loss, list(model.parameters())))


def test_a_run_follows_the_float32_one_and_its_card_says_how_it_was_made(train):
    (plain, _), (mixed, _) = train("plain", 30), train("mixed", 30, "--mixed-precision")
    exact, rough = (training_rounds(folder)[0]["history"][-1]["dev_loss"] for folder in (plain, mixed))
    assert rough != exact and rough == pytest.approx(exact, rel=0.05)
    assert ["mixed precision" in (f / "README.md").read_text() for f in (plain, mixed)] == [False, True]


def test_it_resumes_to_the_weights_of_an_unbroken_run(train):
    train("parts", 4, "--mixed-precision")
    parts, _ = train("parts", 8, "--mixed-precision", "--resume")
    assert_same_weights(train("whole", 8, "--mixed-precision")[0], parts)


def test_without_the_hardware_it_says_so_and_trains_in_float32(train):
    asked, said = train("asked", 4, "--mixed-precision", hardware=False)
    assert "no bfloat16" in said and "mixed precision" not in (asked / "README.md").read_text()
    assert_same_weights(asked, train("plain", 4)[0])


def test_a_run_can_move_to_a_machine_without_the_hardware(train):
    train("moved", 4, "--mixed-precision")
    moved, said = train("moved", 8, "--mixed-precision", "--resume", hardware=False)
    assert "no bfloat16" in said and state_of(moved).position.step == 8
