"""Atomic writes, and where the bundled files are."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from encdec.base.errors import InputError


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
        with _writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                with staged[name].open("wb") as file:
                    file.write(content.encode() if isinstance(content, str) else content)
                    file.flush()
                    os.fsync(file.fileno())
        for name, path in staged.items():
            with _writing(folder / name, "The files before it were replaced." if len(files) > 1 else ""):
                path.replace(folder / name)
    finally:
        for path in staged.values():
            with suppress(OSError):
                path.unlink()


@contextmanager
def all_or_none(folder: Path, stale: Iterable[str] = ()) -> Iterator[Path]:
    """An empty folder to fill. What it then holds moves into `folder`, from which the `stale` names go.

    A folder that cannot be written is refused at once. If filling fails, `folder` stays as it was.
    """
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with _scratch(folder) as scratch:
            fresh = scratch / "new"
            fresh.mkdir()
            yield fresh
            _exchange(folder, fresh, stale)
    finally:
        with suppress(OSError):  # unless they are empty
            for path in made:
                path.rmdir()


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """A passing folder inside `folder`, locked for as long as this process needs it."""
    from filelock import FileLock  # which a site's Python lacks

    # Not by tempfile: on Windows, files keep the private permissions of its folders after they move out.
    scratch = folder / f".partial-{secrets.token_hex(4)}"
    with _writing(folder):
        _remove_abandoned(folder)
        scratch.mkdir(parents=True)
    try:
        with FileLock(scratch / "lock"):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _remove_abandoned(folder: Path) -> None:
    """Remove the passing folders of processes that were killed, which may hold what was never to be published."""
    from filelock import FileLock, Timeout

    for scratch in folder.glob(".partial-????????"):
        names = {path.name for path in scratch.glob("*")} - {"lock"}
        if names and all(name == "new" or name.startswith("old-") for name in names):
            try:
                with FileLock(scratch / "lock", timeout=0):
                    pass
            except Timeout:  # its process is still at work
                continue
            shutil.rmtree(scratch)


def _exchange(folder: Path, fresh: Path, stale: Iterable[str]) -> None:
    """Only renames, and each is undone if a later one fails."""
    names, done = [path.name for path in fresh.iterdir()], []
    old = [name for name in {*stale, *names} if os.path.lexists(folder / name)]
    moves = [(folder / name, fresh.with_name(f"old-{name}")) for name in old]
    try:
        with _writing(folder):
            for source, target in (*moves, *((fresh / name, folder / name) for name in names)):
                source.rename(target)
                done.append((target, source))
    except BaseException:
        for moved, source in reversed(done):
            moved.rename(source)
        raise


@contextmanager
def _writing(path: Path, outcome: str = "What was saved before is untouched.") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        shown = re.sub(r"[/\\]\.partial-[^/\\]*[/\\]new", "", str(path))
        raise InputError(f"Cannot write to {shown}: {error.strerror or error}. {outcome}".strip()) from error


def check_fetched(path: Path) -> None:
    """A clone made without Git LFS has a short pointer in place of each large file."""
    with path.open("rb") as file:
        if file.read(40).startswith(b"version https://git-lfs"):
            raise InputError(f"{path} is a Git LFS pointer, not the file. Fetch it with: git lfs pull")
