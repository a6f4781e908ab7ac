"""Atomic writes, and where the bundled files are."""

import os
from collections.abc import Mapping
from pathlib import Path

from encdec.errors import InputError


def bundled(folder: str) -> Path:
    """`assets` or `checkpoints`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_data" / folder
    return installed if installed.is_dir() else package.parent / folder


def write_files(folder: Path, files: Mapping[str, bytes | str]) -> None:
    """Put every file safely on disk under a passing name, and only then rename them, in order.

    A crash or a full disk leaves each file whole: the old one or the new one.
    """
    staged = {name: folder / f".{name}.partial" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in files.items():
                with staged[name].open("wb") as file:
                    file.write(content.encode() if isinstance(content, str) else content)
                    file.flush()
                    os.fsync(file.fileno())
            for name, path in staged.items():
                path.replace(folder / name)
        finally:
            for path in staged.values():
                path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. What was saved before is untouched."
        ) from error
