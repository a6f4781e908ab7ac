"""Choosing where a model runs, and on how many threads."""

import math
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import torch
from joblib import cpu_count

from encdec.base.errors import InputError


def check_device(name: str) -> str:
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        device = None
    if device is None or device.type not in ("cpu", "cuda", "mps"):
        raise InputError(f"There is no device {name!r}. Choose cpu, cuda, cuda:N or mps.")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"PyTorch finds no {name} device here. Install a CUDA build of torch, or use cpu.")
    if device.type == "mps" and not torch.backends.mps.is_available():
        raise InputError("PyTorch finds no mps device here: it needs Apple silicon. Use cpu.")
    return str(device)


def as_current(name: str) -> AbstractContextManager[object]:
    """Make a CUDA card the current one. Streams, graphs and Triton kernels run there, wherever the tensors are."""
    if torch.device(name).type == "cuda":
        return torch.cuda.device(name)
    return nullcontext()


@contextmanager
def repeatable(name: str) -> Iterator[None]:
    """Have a CUDA card add up gradients in a fixed order, as a processor does, so that a run can be repeated."""
    if torch.device(name).type != "cuda" or torch.are_deterministic_algorithms_enabled():
        yield
        return
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # which cuBLAS needs for that
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


def usable_cores() -> int:
    """By the process's affinity, its container's quota and a Space's CPU_CORES. `os.cpu_count` gives the host's."""
    cores = cpu_count()
    with suppress(KeyError, ValueError, OverflowError):
        cores = min(cores, math.ceil(float(os.environ["CPU_CORES"])))
    return max(cores, 1)


def fit_threads() -> None:
    """Threads that outnumber the cores wait on each other at every product. A lower count is left as it is."""
    if (cores := usable_cores()) < torch.get_num_threads():
        torch.set_num_threads(cores)


def has_bfloat16(name: str) -> bool:
    """Whether the device multiplies bfloat16 in hardware. Emulated, it is slower than float32."""
    kind = torch.device(name).type
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return kind == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
