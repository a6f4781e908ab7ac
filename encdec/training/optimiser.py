"""The optimiser, and one update of the weights."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import groupby

import torch
from torch import nn

from encdec.training.data.shards import Example
from encdec.training.recipe import Recipe

SOURCE_TABLE = "encoder.embedding.weight"


def make_optimiser(model: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    """Each group's `factor` multiplies the scheduled rate. Weights keep their order, as saved state has it."""
    groups = [
        {"params": [w for _, w in weights], "factor": recipe.source_embedding_rate if apart else 1.0}
        for apart, weights in groupby(model.named_parameters(), lambda named: named[0].endswith(SOURCE_TABLE))
    ]
    if recipe.optimiser == "adadelta":
        return torch.optim.Adadelta(groups, recipe.learning_rate, rho=0.95, eps=1e-6)
    return torch.optim.AdamW(
        groups, recipe.learning_rate, (0.9, 0.98), weight_decay=recipe.weight_decay, fused=True
    )


def take_step(
    objective: nn.Module,
    optimiser: torch.optim.Optimizer,
    batch: Sequence[Example],
    recipe: Recipe,
    smoothing: float,
    rank: int = 0,
    world_size: int = 1,
    after_backward: Callable[[], None] = lambda: None,
) -> float:
    """Update the weights on this process's share of a batch. Returns that share's loss per token."""
    share = batch[rank::world_size]
    # The paper averages over pairs. Adam takes the mean over tokens, which is steadier across lengths.
    count = len(batch) if recipe.batch_pairs else sum(len(target) for _, target in batch)
    # DistributedDataParallel averages gradients, and needs a backward pass even from a process with no share.
    scale = world_size / count if share else 0.0
    share = share or batch[:1]
    device = next(objective.parameters()).device.type
    with torch.autocast(device, torch.bfloat16) if recipe.mixed_precision else nullcontext():
        loss, plain = objective(share, smoothing)
    (loss * scale).backward()
    after_backward()
    if recipe.clip_norm:
        nn.utils.clip_grad_norm_(objective.parameters(), recipe.clip_norm, foreach=device != "mps")
    optimiser.step()
    optimiser.zero_grad()
    return plain.item() / sum(len(target) for _, target in share)
