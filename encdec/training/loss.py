"""The loss of a batch of pairs."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from encdec.engines.pytorch.batch import Batch
from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.training.data.shards import Example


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
