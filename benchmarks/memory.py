"""Resident memory, in bytes. Linux only."""

import re
from pathlib import Path


def resident(pid: int | str = "self", peak: bool = False) -> int:
    found = re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return 1024 * int(found[1])
