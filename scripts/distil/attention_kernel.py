"""The Triton kernel with which `greedy.py` attends."""

import triton
import triton.language as tl
from triton.language import tensor as Block  # a pointer or a number, as a kernel sees it


@triton.jit(do_not_specialize=["length", "room"])
def attend(
    query: Block,
    memory: Block,
    rows: Block,
    bias: Block,
    out: Block,
    length: Block,
    room: Block,
    stride: Block,
    L: tl.constexpr,
    HEADS: tl.constexpr,
    W: tl.constexpr,
) -> None:
    """One head of one unfinished sentence, for the teacher. `memory` is (sentences, room, key then value)."""
    b, head, D = tl.program_id(0).to(tl.int64), tl.program_id(1), HEADS * W
    at, d = tl.arange(0, L), head * W + tl.arange(0, W)
    keys = memory + (tl.load(rows + b) * room + at[:, None]) * 2 * D + d[None, :]
    seen = at < length
    q = tl.load(query + b * stride + d).to(tl.float32)
    fit = tl.sum(tl.load(keys, seen[:, None], 0.0).to(tl.float32) * q[None, :], 1)
    fit = tl.where(seen, fit + tl.load(bias + head * 128 + at, seen, 0.0), -1e30)
    a = tl.exp(fit - tl.max(fit, 0))
    value = tl.sum(tl.load(keys + D, seen[:, None], 0.0).to(tl.float32) * a[:, None], 0) / tl.sum(a, 0)
    tl.store(out + b * D + d, value)
