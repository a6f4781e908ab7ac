"""One optimiser step: the loss, its gradient and the update."""

import ctypes
import math
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.networks import EncoderDecoder
from encdec.training.data.shards import Example
from encdec.training.recipe import Recipe

SOURCE_TABLE = "encoder.embedding.weight"


class _CrossEntropy(torch.autograd.Function):
    """`cross_entropy(logits, …, reduction="sum")` and the plain loss, in a few passes over the (N, K) logits."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        log_probs = logits.log_softmax(dim=-1)
        plain = -log_probs.gather(1, targets[:, None]).sum()
        loss = (1 - smoothing) * plain - smoothing * log_probs.sum() / logits.shape[1]
        gradient = log_probs.exp_().sub_(smoothing / logits.shape[1])
        gradient[torch.arange(len(targets), device=targets.device), targets] -= 1 - smoothing
        ctx.gradient = gradient
        ctx.mark_non_differentiable(plain)
        return loss, plain

    @staticmethod
    def backward(ctx: Any, grad: Tensor, _: Tensor) -> tuple[Tensor, None, None]:
        return ctx.gradient.mul_(grad), None, None


class Objective(nn.Module):
    """The summed loss of some pairs, with label smoothing and without. With `pieces`, an estimate of it."""

    def __init__(self, model: EncoderDecoder, pieces: int | None = None) -> None:
        super().__init__()
        self.model, self.pieces = model, pieces

    def forward(self, examples: Sequence[Example], smoothing: float) -> tuple[Tensor, Tensor]:
        model = self.model
        source, target = (Batch.of(side, model.device) for side in zip(*examples, strict=True))
        s, _ = model.write(model.encoder.states(source), source, target)
        G, tokens = model.decoder.G, target.tokens
        if self.pieces and self.pieces < G.out_features:
            rows, lift, tokens = _sample_pieces(tokens, self.pieces, G.out_features)
            logits = nn.functional.linear(s, G.weight.index_select(0, rows), G.bias[rows] + lift)
        else:
            logits = G(s)
        return _CrossEntropy.apply(logits.to(G.weight.dtype), tokens, smoothing)


def _sample_pieces(tokens: Tensor, count: int, vocabulary: int) -> tuple[Tensor, Tensor, Tensor]:
    """The batch's pieces and some others; what to add to their logits; and the tokens as places among them.

    Each of the others stands for as many as were left out, so the softmax's sum is right on average.
    """
    present, places = tokens.unique(return_inverse=True)
    shuffled = torch.randperm(vocabulary, device=tokens.device)
    absent = shuffled[~torch.isin(shuffled, present)]
    drawn = absent[: max(count - len(present), count // 4, 1)]
    lift = torch.zeros(len(present) + len(drawn), device=tokens.device)
    lift[len(present) :] = math.log(len(absent) / len(drawn)) if len(drawn) else 0.0
    return torch.cat([present, drawn]), lift, places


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
    if recipe.clip_norm:
        nn.utils.clip_grad_norm_(objective.parameters(), recipe.clip_norm, foreach=device != "mps")
    optimiser.step()
    optimiser.zero_grad()
    return plain.item() / sum(len(target) for _, target in share)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Sharp attention gives gradients under 1e-38, on which a processor is many times slower. They become zero."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. By default each step would map, fault in and unmap them all again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_max, 0)
        libc.mallopt(trim_threshold, 2**31 - 1)
