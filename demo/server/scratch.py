"""One folder for all of a server's temporary files, which include visitors' uploads.

A server that is killed cannot remove it, so the next one does. A lock in the folder tells the dead from the living,
since the system releases a lock however its process ends.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "encdec-server-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Remove what dead servers left, and have `tempfile` use a new folder until the block ends."""
    _remove_abandoned()
    folder, before = Path(tempfile.mkdtemp(prefix=_PREFIX)), tempfile.tempdir
    try:
        with FileLock(folder / "lock"):
            files = folder / "files"
            files.mkdir()
            tempfile.tempdir = str(files)
            yield files
    finally:
        tempfile.tempdir = before
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        if _is_abandoned(folder):
            shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path) -> bool:
    """A folder with no "files" yet belongs to a server that is about to take its lock."""
    with suppress(OSError):  # the lock is held, or the folder is another user's
        if not folder.is_symlink() and (folder / "files").is_dir() and (folder / "lock").is_file():
            with FileLock(folder / "lock", timeout=0):
                return True
    return False
