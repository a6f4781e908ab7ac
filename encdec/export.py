"""Numbers and phrases as files that other tools open."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
    file = io.BytesIO()
    arrays: dict[str, Any] = {name: np.asarray(column) for name, column in table.items()}
    np.savez_compressed(file, **arrays)
    return file.getvalue()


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
