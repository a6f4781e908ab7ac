"""Resident memory, in bytes. Linux only."""

import re
from pathlib import Path


def _status(pid: int | str, field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return 1024 * int(found[1])


def resident(pid: int | str = "self", peak: bool = False) -> int:
    return _status(pid, "VmHWM" if peak else "VmRSS")


def private(pid: int) -> int:
    """Without the files that it maps, such as its program."""
    return _status(pid, "RssAnon") + _status(pid, "VmSwap")
