"""Say in one line if PyTorch, at the version in constraints.txt, has no build for this Python or platform.

Run: python scripts/supported.py    It needs nothing installed, and old Pythons can read it.
"""

import platform
import sys
import sysconfig


def fault(python: "tuple[int, int]", system: str, machine: str, release: str) -> str:
    """`release` is that of macOS or glibc, and empty for any other C library."""
    version = tuple(int(part) for part in release.split(".")[:2] if part)
    if not (3, 11) <= python <= (3, 14):
        return "encdec needs Python 3.11 to 3.14, and this is {}.{}.".format(*python)
    if system == "Darwin" and (machine != "arm64" or version < (14,)):
        return (
            f"encdec needs macOS 14 or newer on Apple silicon, and this Python sees {release} on {machine}."
        )
    if system == "Linux" and (machine not in ("x86_64", "aarch64") or version < (2, 28)):
        library = f"glibc {release}" if release else "no glibc"
        return (
            f"encdec needs x86_64 or aarch64 with glibc 2.28 or newer, and this is {machine} with {library}."
        )
    if system == "Windows" and machine != "win-amd64":
        return f"encdec needs a 64-bit x86 Python on Windows, and this is {machine}."
    if system not in ("Darwin", "Linux", "Windows"):
        return f"encdec needs Linux, macOS or Windows, and this is {system}."
    return ""


if __name__ == "__main__":
    system, (library, release) = platform.system(), platform.libc_ver()
    machine = sysconfig.get_platform() if system == "Windows" else platform.machine()
    release = release if library == "glibc" else platform.mac_ver()[0]
    sys.exit(fault(sys.version_info[:2], system, machine, release) or 0)
