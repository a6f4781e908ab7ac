"""Numbers and phrases as files that other tools open."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from encdec.base.errors import InputError

Table = Mapping[str, Sequence[Any] | np.ndarray]  # columns of equal length, by name
LONGEST_CELL = 32_767  # characters, in a workbook
_FORMULA = re.compile(r"\0(?:\s*[=+\-@]|[\t\r])")  # how one may start, in texts that each follow a null
# A workbook writes as _x0001_ what XML cannot hold, and so must escape text that looks like that.
_ESCAPED = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def to_csv(table: Table) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs. Text that looks like a formula gets a leading apostrophe."""
    text = io.StringIO()
    rows: Iterable[Iterable[Any]] = zip(*table.values(), strict=True)
    writer = csv.writer(text)
    writer.writerow(map(_cell, table))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def fits_csv(table: Table) -> bool:
    """Whether `to_csv` leaves every cell as it is. If not, `to_xlsx` does."""
    columns = [list(table), *(column for column in table.values() if not _is_numeric(column))]
    return not any(_has_formula([cell for cell in column if isinstance(cell, str)]) for column in columns)


def to_xlsx(table: Table) -> bytes:
    """A workbook in which all text is in text cells, which no spreadsheet runs or reads as a number."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = [[_workbook_value(value) for value in row] for row in (table, *zip(*table.values(), strict=True))]
    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("encdec")
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(file)
    return file.getvalue()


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
                    f"The column {name!r:.40} has a text too long for an NPZ file. Download the spreadsheet."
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


def _is_numeric(column: Sequence[Any] | np.ndarray) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "biuf"


def _has_formula(texts: Sequence[str]) -> bool:
    """One search for a whole column, since the page asks of each table that it draws."""
    return bool(_FORMULA.search("\0" + "\0".join(texts)))


def _cell(value: Any) -> Any:
    if isinstance(value, str) and _has_formula([value]):
        return f"'{value}"
    return value


def _workbook_value(value: Any) -> Any:
    if isinstance(value, float | np.floating):
        # By way of its text, so that a float32 gains no digits. A workbook has no NaN or infinity.
        return float(str(value)) if math.isfinite(value) else str(value)
    if not isinstance(value, str):
        return value
    text = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", value.encode(errors="replace").decode())
    if len(text) > LONGEST_CELL:
        raise InputError(f"A workbook's cell holds {LONGEST_CELL:,} characters, and {value!r:.40} has more.")
    return text or None
