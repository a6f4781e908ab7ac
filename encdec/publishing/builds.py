"""Writing a site or a Space into a folder, where it replaces the build before it and nothing else.

Each build lists its files, with their checksums. What is not on that list, or has changed since, is the user's.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from encdec.base.errors import InputError
from encdec.store.disk import all_or_none, write_files
from encdec.store.records import read_record
from encdec.translator import Translator

MANIFEST = "encdec-build.json"
_LITTER = {"__pycache__", ".DS_Store", "Thumbs.db"}  # left by running a Space, or by looking at a folder


def check_out(out: Path, names: Iterable[str], translator: Translator, overwrite: bool) -> list[str]:
    """Refuse to build where that would lose anything. Returns the entries of `out` that the build would remove.

    Those are the files and folders with these `names`, and all of an earlier build, whatever its kind.
    """
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a folder for --out.")
    listed = read_record(out, MANIFEST).get("files", {})
    wanted = {name.casefold() for name in (*names, *map(_top, listed))}  # many disks ignore case
    taken = sorted(path for path in out.glob("*") if path.name.casefold() in wanted)
    sources = [path.resolve() for path in (translator.folder, Path(__file__)) if path]
    for entry in taken:
        if any(source.is_relative_to(entry.resolve()) for source in sources):
            raise InputError(
                f"Building in {out} would replace the model or encdec itself. Choose another --out."
            )
        for path in _files(entry):
            _check_own(out, path, listed)
    if taken and not overwrite:
        raise InputError(f"{out} already holds {taken[0].name}. Choose another --out, or pass --overwrite.")
    return [path.name for path in taken]


def write_build(out: Path, files: Mapping[str, bytes], translator: Translator, overwrite: bool) -> None:
    """Write these contents, by path, in place of any earlier build: all of them, or none."""
    checksums = {path: _checksum(files[path]) for path in sorted(files)}
    with all_or_none(out, check_out(out, map(_top, files), translator, overwrite)) as fresh:
        write_tree(fresh, {**files, MANIFEST: json.dumps({"files": checksums}, indent=1).encode()})


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these contents, by path, into an empty folder."""
    for name, content in files.items():
        path = folder / name
        write_files(path.parent, {path.name: content})


def _check_own(out: Path, path: Path, listed: Mapping[str, str]) -> None:
    name = path.relative_to(out).as_posix()
    if path.is_symlink() or name not in listed:
        problem = "which no earlier build there lists as its own"
    elif _checksum(path.read_bytes()) != listed[name]:
        problem = "which has changed since encdec wrote it"
    else:
        return
    raise InputError(f"Building in {out} would delete {name}, {problem}. Move it, or choose another --out.")


def _files(entry: Path) -> Iterator[Path]:
    if entry.name in _LITTER:
        return
    if entry.is_dir() and not entry.is_symlink():
        for child in sorted(entry.iterdir()):
            yield from _files(child)
    else:
        yield entry


def _top(path: str) -> str:
    return path.partition("/")[0]


def _checksum(content: bytes) -> str:
    # Git on Windows changes the line ends of a build that is kept in a repository.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
