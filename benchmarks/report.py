"""Timing, and tables of results that keep their place in the docs."""

import os
import platform
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Rows = Sequence[Sequence[str]]  # the first is the header


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def markdown(rows: Rows) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def hardware() -> str:
    import torch

    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"Measured on {os.cpu_count()} cores of {named[1] if named else platform.processor()} "
        f"({torch.backends.cpu.get_cpu_capability()}), torch {torch.__version__}."
    )


def write_block(name: str, content: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- end -->` in the README and docs."""
    block = re.compile(rf"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = path.read_text(encoding="utf-8")
        if block.search(text):
            path.write_text(block.sub(lambda _: f"\n{content}\n\n", text, count=1), encoding="utf-8")
