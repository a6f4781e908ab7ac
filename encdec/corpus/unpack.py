"""From a path to bytes: opens gzip and zip, within a limit on the unpacked size."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from encdec.corpus.languages import language_of_code
from encdec.corpus.records import excerpt
from encdec.errors import InputError

GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP_ERRORS = (OSError, EOFError, zlib.error)
_ZIP_ERRORS = (*GZIP_ERRORS, zipfile.BadZipFile, RuntimeError, ValueError, OverflowError)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_DATA = re.compile(r"[._]|readme|licen[cs]e", re.IGNORECASE)


@dataclass(frozen=True)
class Content:
    name: str
    data: bytes
    suffix: str  # of the innermost file, in lower case
    is_workbook: bool = False
    languages: tuple[str, str] | None = None


def unpack(path: str | Path, max_bytes: int | None) -> Content:
    """Read a file. Its first bytes say how it is packed, since names often lie."""
    path = Path(path)
    name = path.name or str(path)
    try:
        if path.is_dir():
            raise InputError(f"{name} is a folder. Name a file in it.")
        with path.open("rb") as file:
            data = _read(file, name, max_bytes)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None

    if data.startswith(GZIP):
        try:
            data = _read(gzip.GzipFile(fileobj=io.BytesIO(data)), name, max_bytes)
        except GZIP_ERRORS:
            raise damaged(name, "gzip") from None
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            f"{name} is an old .xls or a password-protected workbook. Save it as plain .xlsx or as CSV."
        )
    if data.startswith(ZIP):
        try:
            return _unzip(zipfile.ZipFile(io.BytesIO(data)), name, max_bytes)
        except InputError:
            raise
        except _ZIP_ERRORS:
            raise damaged(name, "xlsx" if path.suffix.lower() == ".xlsx" else "zip") from None
    return Content(name, data, Path(name.lower().removesuffix(".gz")).suffix)


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"{name}: the {kind} file is damaged or cut short. Download or save it again.")


def _read(file: io.BufferedIOBase | zipfile.ZipExtFile, name: str, limit: int | None, used: int = 0) -> bytes:
    chunks = []
    while chunk := file.read(1 << 16):
        used += len(chunk)
        if limit is not None and used > limit:
            raise InputError(f"{name} is over the limit of {limit:,} bytes, unpacked. Use a smaller file.")
        chunks.append(chunk)
    return b"".join(chunks)


def _read_member(archive: zipfile.ZipFile, member: str, name: str, limit: int | None, used: int = 0) -> bytes:
    info = archive.getinfo(member)
    # zipfile unpacks the rarer methods a whole block at a time, however large that comes out.
    if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} has a password or an unusual compression. Unpack it first.")
    with archive.open(info) as file:
        assert isinstance(file, zipfile.ZipExtFile)
        return _read(file, name, limit, used)


def _unzip(archive: zipfile.ZipFile, name: str, limit: int | None) -> Content:
    members = [member for member in dict.fromkeys(archive.namelist()) if not member.endswith("/")]
    if "xl/workbook.xml" in members:
        return Content(name, _stored_copy(archive, members, name, limit), ".xlsx", is_workbook=True)
    if "mimetype" in members or "[Content_Types].xml" in members:
        raise InputError(f"{name} is an office document, but not .xlsx. Save it as .xlsx, CSV or plain text.")

    files = [member for member in members if not _NOT_DATA.match(PurePosixPath(member).name)]
    if len(files) != 1:
        found = f"{len(files)} files ({excerpt(', '.join(files))})" if files else "no data file"
        raise InputError(f"{name} holds {found}. Unpack it and name the file to read.")
    inner = PurePosixPath(files[0])
    data = _read_member(archive, files[0], name, limit)
    if data.startswith((GZIP, *ZIP)):
        raise InputError(f"{name} holds another packed file, {excerpt(inner.name)}. Unpack it first.")

    # manythings.org calls it fra-eng.zip, yet puts English first.
    manythings = name.startswith(f"{inner.stem}-eng") or str(inner.with_name("_about.txt")) in members
    other = language_of_code(inner.stem) if manythings else None
    return Content(name, data, inner.suffix.lower(), languages=("en", other) if other else None)


def _stored_copy(archive: zipfile.ZipFile, members: list[str], name: str, limit: int | None) -> bytes:
    """The archive without compression, so that openpyxl has nothing to unpack past the limit."""
    buffer = io.BytesIO()
    used = 0
    with zipfile.ZipFile(buffer, "w") as copy:
        for member in members:
            data = _read_member(archive, member, name, limit, used)
            used += len(data)
            copy.writestr(member, data)
    return buffer.getvalue()
