"""What turns gradients into an update."""

from itertools import groupby

import torch
from torch import nn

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
