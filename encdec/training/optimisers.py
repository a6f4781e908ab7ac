"""What turns gradients into an update."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from encdec.engines.pytorch.networks import EncoderDecoder
from encdec.training.recipe import Recipe

SOURCE_TABLE = "encoder.embedding.weight"
BETAS, MOMENTUM = (0.9, 0.98), 0.95


def make_optimiser(model: Any, recipe: Recipe) -> torch.optim.Optimizer:
    """Each group's `factor` multiplies the scheduled rate. Weights keep their order, as saved state has it."""
    groups = [
        {"params": [w for _, w in weights], "factor": recipe.source_embedding_rate if apart else 1.0}
        for apart, weights in groupby(model.named_parameters(), lambda named: named[0].endswith(SOURCE_TABLE))
    ]
    if recipe.optimiser == "adadelta":
        return torch.optim.Adadelta(groups, recipe.learning_rate, rho=0.95, eps=1e-6)
    if recipe.optimiser == "muon":
        return Muon(groups, model, recipe)
    return torch.optim.AdamW(
        groups, recipe.learning_rate, BETAS, weight_decay=recipe.weight_decay, fused=True
    )


class Muon(torch.optim.AdamW):
    """Nesterov momentum, made orthogonal (Jordan et al. 2024), for the paper's matrices; AdamW for tables and biases.

    PyTorch's own would take a stack such as [U_z; U_r] for one matrix, and the matrices one at a time.
    """

    def __init__(self, groups: list[dict[str, Any]], model: EncoderDecoder, recipe: Recipe) -> None:
        super().__init__(groups, recipe.learning_rate, BETAS, weight_decay=recipe.weight_decay, fused=True)
        self.stacks = {
            layer.weight: 1 if ".O_" in name else layer.out_features // model.config.hidden_size
            for name, layer in model.named_modules()
            if isinstance(layer, nn.Linear) and layer is not model.decoder.G and layer.out_features > 1
        }

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        gradients, alike = [weight.grad for weight in self.stacks], defaultdict(list)
        for weight, blocks in self.stacks.items():
            assert weight.grad is not None
            state = self.state[weight] = self.state[weight] or {
                "step": torch.zeros(()),  # AdamW looks for one when it loads
                "momentum": torch.zeros_like(weight),
            }
            ahead = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)
            for block, direction in zip(weight.chunk(blocks), ahead.chunk(blocks), strict=True):
                alike[block.shape].append((block, direction))
            weight.grad = None  # so that AdamW passes it by
        super().step()
        rate, decay = self.param_groups[-1]["lr"], self.param_groups[-1]["weight_decay"]
        for shape, pairs in alike.items():
            weights, directions = zip(*pairs, strict=True)
            size = 0.2 * max(shape) ** 0.5  # that of an AdamW step
            torch._foreach_mul_(weights, 1 - rate * decay)
            torch._foreach_add_(weights, _orthogonal(torch.stack(directions)).unbind(), alpha=-rate * size)
        for weight, gradient in zip(self.stacks, gradients, strict=True):
            weight.grad = gradient


def _orthogonal(matrices: Tensor) -> Tensor:
    """Each with its singular values brought near to 1, by five Newton-Schulz iterations."""
    x, columns = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12), matrices.shape[2]
    x = (
        nn.functional.pad(x.bfloat16(), (0, -columns % 8)) if x.is_cuda else x
    )  # tensor cores want whole eights
    for _ in range(5):
        a = x.mT @ x
        x = torch.baddbmm(x, x, torch.baddbmm(a, a, a, beta=-4.775, alpha=2.0315), beta=3.4445)
    return x[..., :columns].to(matrices.dtype).contiguous()
