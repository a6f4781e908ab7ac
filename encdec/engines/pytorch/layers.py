"""Faster forms of standard layers: for training, and for decoding. They hold none of the equations."""

import copy
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

LinearMap = Callable[[Tensor], Tensor]
Network = TypeVar("Network", bound=nn.Module)
MOST_TABULATED = 8000  # tokens; at full size, 28 kB each over both sides


def reused(layer: nn.Module) -> LinearMap:
    """A bias-free layer, ready to be applied at every step of one batch.

    Autograd would allocate and add a whole weight gradient per step. This accumulates it in place.
    """
    if not (isinstance(layer, nn.Linear) and torch.is_grad_enabled() and layer.weight.requires_grad):
        return layer
    total: list[Tensor] = []
    device = layer.weight.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else layer.weight.dtype
    weight = _HandOver.apply(layer.weight.to(dtype), total)
    return lambda x: _Accumulate.apply(x.to(dtype), weight, total)


class _Accumulate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, total: list[Tensor]) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.total = total
        return x @ weight.T

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, None, None]:
        x, weight = ctx.saved_tensors
        if ctx.total:
            ctx.total[0].addmm_(grad.T, x)
        else:
            ctx.total.append(grad.T @ x)
        return grad @ weight if ctx.needs_input_grad[0] else None, None, None


class _HandOver(torch.autograd.Function):
    """Runs backward after every step that used the weight, and passes on their total."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, total: list[Tensor]) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.total = total
        return weight.view_as(weight)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor | None, None]:
        return ctx.total.pop() if ctx.total else None, None


class PackedLinear(nn.Module):
    """Weights pre-packed as float16, arithmetic in float32. A decoder step is bound by reading weights."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.quantized.linear_prepack_fp16(layer.weight, layer.bias)
        self.product = torch.ops.quantized.linear_dynamic_fp16.op

    def __call__(self, x: Tensor) -> Tensor:  # in place of `forward`, which is reached through the hooks
        return self.product(x, self.packed)


def pack(layer: nn.Linear) -> nn.Module:
    """The packed form of a layer where it gives the same values, else the layer.

    The operators are not stable API and exist on x86 only, so each packed layer is tried first.
    """
    weight = layer.weight.detach()
    if len(weight) == 1 or weight.device.type != "cpu" or not torch.equal(weight, weight.half().float()):
        return layer
    probe = torch.linspace(-1, 1, 2 * layer.in_features).view(2, -1)
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            packed = PackedLinear(layer)
            return packed if torch.allclose(packed(probe), layer(probe), atol=1e-3) else layer
    except (AttributeError, RuntimeError):
        return layer


def for_decoding(model: Network) -> Network:
    """A copy with its layers packed and each token's input projections worked out once. It shares the weights."""
    layers = {id(layer): pack(layer) for layer in model.modules() if isinstance(layer, nn.Linear)}
    network = copy.deepcopy(model, {**layers, **{id(weight): weight for weight in model.parameters()}})
    side: Any
    for side in network.children():
        if len(table := side.embedding.weight) <= MOST_TABULATED:
            # The last row is that of token −1, the decoder's start.
            tokens = torch.tensor(
                [*range(len(table)), -1 if side is network.decoder else 0], device=table.device
            )
            with torch.no_grad():
                side.project = partial(_look_up, side.project(tokens))
    return network


def _look_up(tables: tuple[Tensor, ...], tokens: Tensor) -> tuple[Tensor, ...]:
    rows = tokens % len(tables[0])
    return tuple(table.index_select(0, rows) for table in tables)


class Dot(nn.Linear):
    """One output, as a sum: a processor would compile a bfloat16 product afresh for each shape."""

    def forward(self, x: Tensor) -> Tensor:
        return (self.weight.to(x.dtype) * x).sum(dim=-1, keepdim=True)


class Embedding(nn.Embedding):
    def reset_parameters(self) -> None:
        if not self.weight.is_meta:  # there, `normal_` would spend a second importing the compiler
            super().reset_parameters()


class Dropout(nn.Dropout):
    """On CPU, takes four mask entries from each random number. Drawing them one by one is 3% of a step."""

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.p):
            return x
        if not x.is_cpu:
            return super().forward(x)
        bits = torch.empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
        keep = bits[: x.numel()].view(x.shape) >= round(self.p * 2**16) - 2**15
        return x * (keep / (1 - self.p))
