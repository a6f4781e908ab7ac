"""Noticing that a run has diverged, before anything of it is saved."""

import math
from collections.abc import Sequence

import torch

from encdec.base.errors import InputError
from encdec.training.data.shards import Example
from encdec.training.loss import Objective
from encdec.training.state import State

WORST = 5  # times the loss of guessing evenly, which no run that is learning comes near


def check_loss(state: State, loss: float) -> None:
    if not loss <= WORST * math.log(len(state.checkpoint.target)):
        raise InputError(
            f"Training diverged at step {state.position.step:,}, with a loss of {loss:.3g}. The last good state is "
            f"kept. Set learning_rate below {state.recipe.learning_rate:g} in a --recipe, and go on with --resume."
        )


@torch.no_grad()
def check_weights(state: State, batch: Sequence[Example]) -> None:
    """A step's loss is that of the weights before it, so the weights after it need a look of their own."""
    model, sample = state.checkpoint.model, batch[:32]
    _, loss = Objective(model).eval()(sample, 0.0)
    finite = all(weight.abs().max() < torch.finfo(torch.float16).max for weight in model.parameters())
    check_loss(state, loss.item() / sum(len(target) for _, target in sample) if finite else math.inf)
