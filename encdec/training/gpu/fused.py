"""The gated network's gradient on a GPU, with each cell's arithmetic in one or two kernels.

Only the sums inside σ and tanh are kept, in bfloat16. The running state and its gradient are float32.
"""

from itertools import accumulate
from typing import Any

import torch
import triton
from torch import Tensor
from torch.nn.functional import linear, pad

from encdec.engines.pytorch.modules import EncoderDecoder
from encdec.training.gpu import kernels
from encdec.training.gpu.padded_batch import PaddedBatch


def fused_gradient(
    model: EncoderDecoder, source: PaddedBatch, target: PaddedBatch, weights: Tensor, mixed: bool
) -> Tensor:
    """As `staircase.plain_gradient`: leaves the gradient of the weighted loss in the model, and returns that loss."""
    encoder, decoder, kind = model.encoder, model.decoder, torch.bfloat16 if mixed else torch.float32

    def wide(x: Tensor) -> Tensor:
        """Tensor cores want rows of whole eights."""
        return pad(x.to(kind), (0, -x.shape[1] % 8)) if x.shape[1] % 8 else x.to(kind)

    def apply(layer: Any, x: Tensor) -> Tensor:
        return linear(wide(x), wide(layer.weight), None if layer.bias is None else layer.bias.to(kind))

    U = torch.cat([encoder.U_zr.weight, encoder.U.weight]).to(kind)
    states = Read.apply(apply(encoder.W, encoder.embed(source.tokens)), U, source.sizes)
    longest_first = source.last[target.rows[: len(source.last)]]
    c = decoder.dropout(apply(encoder.V, states.index_select(0, longest_first)).tanh())
    e, start = wide(decoder.embed(target.previous)), apply(decoder.V, c).tanh()
    h = Write.apply(apply(decoder.W, e), decoder.U.weight.to(kind), apply(decoder.C, c), start, target.sizes)
    s = apply(decoder.O_c, c).index_select(0, target.ranks)
    s = s.addmm(e, wide(decoder.O_y.weight).T).addmm(decoder.dropout(h), decoder.O_h.weight.to(kind).T)
    logits = apply(decoder.G, torch.maximum(*s.unflatten(1, (-1, 2)).unbind(2)))
    losses, K = torch.empty_like(weights), logits.shape[1]
    gradient = logits.detach()  # the kernel leaves it in their place
    kernels.loss[len(logits),](
        gradient, target.tokens, weights, losses, K, triton.next_power_of_2(K), num_warps=8
    )
    logits.backward(gradient)
    return losses.sum()


def _steps(sizes: list[int]) -> list[tuple[int, slice]]:
    return [(n, slice(end - n, end)) for n, end in zip(sizes, accumulate(sizes), strict=True)]


class Read(torch.autograd.Function):
    """Every h_t of the encoder, given X = [W_z; W_r; W] e(x) + b for every token, and U = [U_z; U_r; U]."""

    @staticmethod
    def forward(ctx: Any, X: Tensor, U: Tensor, sizes: list[int]) -> Tensor:
        N, H = len(X), U.shape[1]
        shape = H, triton.next_power_of_2(H)
        G, (A, before, rh, out) = X.new_empty(N, 2 * H), (X.new_empty(N, H) for _ in range(4))
        h, last = torch.zeros(sizes[0], H, device=X.device), X.new_zeros(sizes[0], H)
        for n, at in _steps(sizes):
            torch.mm(last[:n], U[: 2 * H].T, out=G[at])
            kernels.reset[n,](X[at], G[at], h, before[at], rh[at], *shape)
            torch.mm(rh[at], U[2 * H :].T, out=A[at])
            last = out[at]
            kernels.read[n,](X[at], G[at], A[at], h, last, *shape)
        ctx.kept = X, U, G, A, before, rh, sizes, shape
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        X, U, G, A, before, rh, sizes, shape = ctx.kept
        H, dX, d_out, ctx.kept = shape[0], torch.empty_like(X), d_out.contiguous(), None
        dh, carried = torch.zeros(sizes[0], H, device=X.device), X.new_zeros(sizes[0], H)
        for n, at in reversed(_steps(sizes)):
            kernels.read_back[n,](X[at], G[at], A[at], before[at], d_out[at], dh, carried, dX[at], *shape)
            kernels.reset_back[n,](X[at], G[at], before[at], dX[at, 2 * H :] @ U[2 * H :], dh, dX[at], *shape)
            torch.mm(dX[at, : 2 * H], U[: 2 * H], out=carried[:n])
        return dX, torch.cat([dX[:, : 2 * H].T @ before, dX[:, 2 * H :].T @ rh]), None


class Write(torch.autograd.Function):
    """Every h'_t of the decoder, given also C = [C_z; C_r; C] c and h'_0 for every row."""

    @staticmethod
    def forward(ctx: Any, X: Tensor, U: Tensor, C: Tensor, start: Tensor, sizes: list[int]) -> Tensor:
        N, H = len(X), U.shape[1]
        shape = H, triton.next_power_of_2(H)
        M, before, out = torch.empty_like(X), X.new_empty(N, H), X.new_empty(N, H)
        h, last = start.to(torch.float32, copy=True), start
        for n, at in _steps(sizes):
            torch.mm(last[:n], U.T, out=M[at])
            last = out[at]
            kernels.write[n,](X[at], M[at], C, h, before[at], last, *shape)
        ctx.kept = X, U, C, M, before, sizes, shape
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        X, U, C, M, before, sizes, shape = ctx.kept
        dX, dM, dC = torch.empty_like(X), torch.empty_like(X), torch.zeros_like(C, dtype=torch.float32)
        dh, carried = torch.zeros(sizes[0], shape[0], device=X.device), X.new_zeros(sizes[0], shape[0])
        d_out, ctx.kept = d_out.contiguous(), None
        for n, at in reversed(_steps(sizes)):
            kernels.write_back[n,](
                X[at], M[at], C, before[at], d_out[at], dh, carried, dX[at], dM[at], dC, *shape
            )
            torch.mm(dM[at], U, out=carried[:n])
        return dX, dM.T @ before, dC.to(C.dtype), (dh + carried).to(C.dtype), None
