"""Numbers and phrases as files that other tools open."""

import csv
import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.errors import InputError

Table = Mapping[str, Sequence[Any] | np.ndarray]  # columns of equal length, by name


def to_csv(table: Table) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs. Text that looks like a formula gets a leading apostrophe."""
    text = io.StringIO()
    rows: Iterable[Iterable[Any]] = zip(*table.values(), strict=True)
    writer = csv.writer(text)
    writer.writerow(map(_cell, table))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def to_npz(table: Table) -> bytes:
    """As `np.savez_compressed`, which takes no array named "file"."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, column in table.items():
            # NumPy pads every text to the longest.
            if (
                len(column)
                and isinstance(column[0], str)
                and len(column) * max(len(str(x)) for x in column) > 10**8 // 4
            ):
                raise InputError(
                    f"The column {name!r:.40} has a text too long for an NPZ file. Download the CSV."
                )
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, np.asarray(column))
    return file.getvalue()


def joined(theirs: Table, ours: Table) -> Table:
    """A user's columns under their own names, and then ours. One of ours gives way if its name is taken."""
    taken = {name.casefold(): column for name, column in theirs.items()}
    new = {
        name: column for name, column in ours.items() if list(taken.get(name.casefold(), ())) != list(column)
    }
    return {
        **theirs,
        **{f"encdec {name}" if name.casefold() in taken else name: x for name, x in new.items()},
    }


def projector_files(vectors: ArrayLike, metadata: Table) -> dict[str, bytes]:
    """The two files that TensorBoard's Embedding Projector loads. `metadata` needs two columns or more."""
    numbers = io.BytesIO()
    np.savetxt(numbers, np.asarray(vectors, dtype=np.float32), fmt="%.5g", delimiter="\t")
    rows = [list(metadata), *zip(*metadata.values(), strict=True)]
    lines = ("\t".join(" ".join(str(value).split()) for value in row) + "\n" for row in rows)
    return {"vectors.tsv": numbers.getvalue(), "metadata.tsv": "".join(lines).encode(errors="replace")}


def _cell(value: Any) -> Any:
    formula = isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value[:1] in ("\t", "\r")
    )
    return f"'{value}" if formula else value
