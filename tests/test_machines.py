"""Other people's machines: which are supported, and how many cores they lend."""

import os
import subprocess
import sys

import pytest
import torch

import encdec
from encdec.engines.pytorch import devices
from scripts.supported import fault

from .conftest import FORMAT_1, ROOT


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (((3, 11), "Linux", "aarch64", "2.36"), ""),
        (((3, 14), "Darwin", "arm64", "14.0"), ""),
        (((3, 12), "Windows", "win-amd64", ""), ""),
        (((3, 9), "Linux", "x86_64", "2.36"), "this is 3.9"),
        (((3, 15), "Windows", "win-amd64", ""), "this is 3.15"),
        (((3, 12), "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (((3, 12), "Darwin", "arm64", "13.6.1"), "sees 13.6.1"),
        (((3, 12), "Linux", "x86_64", "2.17"), "with glibc 2.17"),
        (((3, 12), "Linux", "x86_64", ""), "no glibc"),
        (((3, 12), "Windows", "win32", ""), "64-bit"),
        (((3, 12), "FreeBSD", "amd64", ""), "this is FreeBSD"),
    ],
)
def test_an_unsupported_machine_is_told_why_in_one_line(machine, cause):
    said = fault(*machine)
    assert cause in said and bool(said) == bool(cause) and "\n" not in said


def test_the_check_passes_here_with_nothing_installed():
    assert subprocess.check_output([sys.executable, "-I", "-S", ROOT / "scripts" / "supported.py"]) == b""


@pytest.mark.parametrize(("lent", "cores"), [("2", 2), ("0.5", 1), ("64", 8), ("", 8), ("many", 8), ("0", 1)])
def test_threads_follow_a_spaces_cores(monkeypatch, lent, cores):
    chosen = [16]
    monkeypatch.setenv("CPU_CORES", lent)
    monkeypatch.setattr(devices, "cpu_count", lambda: 8)
    monkeypatch.setattr(torch, "get_num_threads", lambda: chosen[-1])
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    encdec.load(FORMAT_1)
    assert chosen == [16, cores]
    chosen.append(1)  # fewer, by the caller's choice
    encdec.load(FORMAT_1)
    assert chosen == [16, cores, 1]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux pins a process")
def test_cores_follow_the_affinity():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert devices.usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
