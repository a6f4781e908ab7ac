"""Triton kernels, one row to a program. `fused.py` says what their arguments hold."""

import triton
import triton.language as tl
from triton.language import tensor as Block  # a pointer or a number, as a kernel sees it


@triton.jit
def _tanh(x: Block) -> tl.tensor:
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit
def _get(p: Block, j: Block, H: tl.constexpr) -> tl.tensor:
    return tl.load(p + j, j < H, 0.0).to(tl.float32)


@triton.jit
def reset(X: Block, G: Block, h: Block, before: Block, rh: Block, H: tl.constexpr, W: tl.constexpr) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    r = tl.sigmoid(_get(X + i * 3 * H + H, j, H) + _get(G + i * 2 * H + H, j, H))
    old = _get(h + i * H, j, H)
    tl.store(before + i * H + j, old, j < H)
    tl.store(rh + i * H + j, r * old, j < H)


@triton.jit
def read(X: Block, G: Block, A: Block, h: Block, out: Block, H: tl.constexpr, W: tl.constexpr) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    z = tl.sigmoid(_get(X + i * 3 * H, j, H) + _get(G + i * 2 * H, j, H))
    candidate = _tanh(_get(X + i * 3 * H + 2 * H, j, H) + _get(A + i * H, j, H))
    new = z * _get(h + i * H, j, H) + (1 - z) * candidate
    tl.store(h + i * H + j, new, j < H)
    tl.store(out + i * H + j, new, j < H)


@triton.jit
def read_back(
    X: Block,
    G: Block,
    A: Block,
    before: Block,
    d_out: Block,
    dh: Block,
    carried: Block,
    dX: Block,
    H: tl.constexpr,
    W: tl.constexpr,
) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    z = tl.sigmoid(_get(X + i * 3 * H, j, H) + _get(G + i * 2 * H, j, H))
    candidate = _tanh(_get(X + i * 3 * H + 2 * H, j, H) + _get(A + i * H, j, H))
    d = _get(dh + i * H, j, H) + _get(carried + i * H, j, H) + _get(d_out + i * H, j, H)
    tl.store(dX + i * 3 * H + j, d * (_get(before + i * H, j, H) - candidate) * z * (1 - z), j < H)
    tl.store(dX + i * 3 * H + 2 * H + j, d * (1 - z) * (1 - candidate * candidate), j < H)
    tl.store(dh + i * H + j, d * z, j < H)


@triton.jit
def reset_back(
    X: Block, G: Block, before: Block, d_rh: Block, dh: Block, dX: Block, H: tl.constexpr, W: tl.constexpr
) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    r = tl.sigmoid(_get(X + i * 3 * H + H, j, H) + _get(G + i * 2 * H + H, j, H))
    d = _get(d_rh + i * H, j, H)
    tl.store(dX + i * 3 * H + H + j, d * _get(before + i * H, j, H) * r * (1 - r), j < H)
    tl.store(dh + i * H + j, _get(dh + i * H, j, H) + d * r, j < H)


@triton.jit
def _gates(X: Block, M: Block, C: Block, i: Block, j: Block, H: tl.constexpr) -> tuple:
    x, m, c = X + i * 3 * H, M + i * 3 * H, C + i * 3 * H
    z = tl.sigmoid(_get(x, j, H) + _get(m, j, H) + _get(c, j, H))
    r = tl.sigmoid(_get(x + H, j, H) + _get(m + H, j, H) + _get(c + H, j, H))
    gated = _get(m + 2 * H, j, H) + _get(c + 2 * H, j, H)
    return z, r, gated, _tanh(_get(x + 2 * H, j, H) + r * gated)


@triton.jit
def write(
    X: Block, M: Block, C: Block, h: Block, before: Block, out: Block, H: tl.constexpr, W: tl.constexpr
) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    z, _r, _gated, candidate = _gates(X, M, C, i, j, H)
    old = _get(h + i * H, j, H)
    new = z * old + (1 - z) * candidate
    tl.store(before + i * H + j, old, j < H)
    tl.store(h + i * H + j, new, j < H)
    tl.store(out + i * H + j, new, j < H)


@triton.jit
def write_back(
    X: Block,
    M: Block,
    C: Block,
    before: Block,
    d_out: Block,
    dh: Block,
    carried: Block,
    dX: Block,
    dM: Block,
    dC: Block,
    H: tl.constexpr,
    W: tl.constexpr,
) -> None:
    i, j = tl.program_id(0), tl.arange(0, W)
    z, r, gated, candidate = _gates(X, M, C, i, j, H)
    d = _get(dh + i * H, j, H) + _get(carried + i * H, j, H) + _get(d_out + i * H, j, H)
    da = d * (1 - z) * (1 - candidate * candidate)
    dz, dr = d * (_get(before + i * H, j, H) - candidate) * z * (1 - z), da * gated * r * (1 - r)
    at = i * 3 * H
    tl.store(dh + i * H + j, d * z, j < H)
    tl.store(dX + at + j, dz, j < H)
    tl.store(dX + at + H + j, dr, j < H)
    tl.store(dX + at + 2 * H + j, da, j < H)
    tl.store(dM + at + j, dz, j < H)
    tl.store(dM + at + H + j, dr, j < H)
    tl.store(dM + at + 2 * H + j, da * r, j < H)
    tl.store(dC + at + j, _get(dC + at, j, H) + dz, j < H)
    tl.store(dC + at + H + j, _get(dC + at + H, j, H) + dr, j < H)
    tl.store(dC + at + 2 * H + j, _get(dC + at + 2 * H, j, H) + da * r, j < H)


@triton.jit
def loss(
    logits: Block, targets: Block, weights: Block, losses: Block, K: tl.constexpr, W: tl.constexpr
) -> None:
    i, j = tl.program_id(0).to(tl.int64), tl.arange(0, W)
    x = tl.load(logits + i * K + j, j < K, -1e30).to(tl.float32)
    x -= tl.max(x, 0)
    e, right, weight = tl.exp(x), j == tl.load(targets + i), tl.load(weights + i)
    total = tl.sum(e, 0)
    tl.store(losses + i, weight * (tl.log(total) - tl.sum(tl.where(right, x, 0.0), 0)))
    tl.store(logits + i * K + j, weight * (e / total - tl.where(right, 1.0, 0.0)), j < K)
