"""What a benchmark reports: times, verdicts and the hardware."""

import platform
import re
import time
from collections.abc import Callable
from pathlib import Path

from scripts.tables import Rows

__all__ = ["Rows", "hardware", "seconds", "target"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def target(
    value: float, *, at_least: float | None = None, at_most: float | None = None, unit: str = "×"
) -> str:
    """A table's cell that gives a target, and whether `value` meets it."""
    if at_least is not None:
        return f"at least {at_least:g}{unit}: {'met' if value >= at_least else '**missed**'}"
    assert at_most is not None
    return f"at most {at_most:g}{unit}: {'met' if value <= at_most else '**missed**'}"


def hardware() -> str:
    import torch

    from encdec.engines.pytorch.devices import usable_cores

    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"Times are from {usable_cores()} cores of {named[1] if named else platform.processor()} "
        f"({torch.backends.cpu.get_cpu_capability()}), torch {torch.__version__}."
    )
