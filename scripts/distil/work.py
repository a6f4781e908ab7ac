"""The folder that a run works in. All of it can be made again from the data."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from encdec.store.disk import write_files

ARCHIVES = ("distil.tar.xz", "taught.tar.xz")


def unpack(data: Path, inputs: Path) -> None:
    """`inputs` gets the English, the real pairs, the names, and some translations by a smaller teacher."""
    if not inputs.exists():
        partial = inputs.with_suffix(".partial")
        for name in ARCHIVES:
            shutil.unpack_archive(data / name, partial, filter="data")
        partial.rename(inputs)


def read_lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def all_rows(paths: Sequence[Path]) -> Iterator[list[str]]:
    return (row for path in paths for row in read_rows(path))


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    write_files(path.parent, {path.name: "".join("\t".join(row) + "\n" for row in rows)})
