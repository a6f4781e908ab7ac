"""Atomic writes, and where the bundled files are."""

import os
import re
import tempfile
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
            with _writing(folder / name, outcome="The files before it were replaced." * (len(files) > 1)):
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
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".partial-", dir=folder)
    try:
        with scratch:
            (fresh := Path(scratch.name, "new")).mkdir()
            yield fresh
            _exchange(folder, fresh, stale)
    finally:
        with suppress(OSError):  # unless they are empty
            for path in made:
                path.rmdir()


def _exchange(folder: Path, fresh: Path, stale: Iterable[str]) -> None:
    """Only renames, and each is undone if a later one fails."""
    names, done = [path.name for path in fresh.iterdir()], []
    old = [name for name in {*stale, *names} if os.path.lexists(folder / name)]
    moves = [(folder / name, fresh.with_name(f"old-{name}")) for name in old]
    try:
        with _writing(folder):
            for source, target in (*moves, *((fresh / name, folder / name) for name in names)):
                done.append((source.rename(target), source))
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
