"""From a path to bytes: gzip, bz2, xz and zip, within a limit on the unpacked size."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from encdec.base.errors import InputError
from encdec.corpus.table import AmbiguousFile

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PACKERS = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}


def unpack(path: str | Path, max_bytes: int | None) -> tuple[str, dict[str, bytes], int]:
    """The file's name, the files it holds (itself, unless it is a zip), and the most they may unpack to."""
    path = Path(path)
    name = path.name or str(path)
    try:
        with path.open("rb") as file:
            data = _read(file, name, max_bytes)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else str(error.strerror).lower()
        raise InputError(f"{name}: {cause}. Check its name and folder.") from None
    # Text seldom packs to under a tenth of its size. What packs a hundredfold would only fill the memory.
    limit = max(50_000_000, 100 * len(data)) if max_bytes is None else max_bytes
    with unpacking(name):
        if packer := packer_of(data):
            data = _read(packer.open(io.BytesIO(data)), name, limit)
        if not data.startswith(ZIP):
            return name, {name: data}, limit
        archive, files, used = zipfile.ZipFile(io.BytesIO(data)), {}, 0
        for member in archive.infolist():
            # zipfile unpacks the rarer methods a whole block at a time, however large that comes out.
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{name} has a password or an unusual compression. Unpack it first.")
            files[member.filename] = _read(archive.open(member), name, limit, used)
            used += len(files[member.filename])
        return name, files, limit


def packer_of(head: bytes) -> Any:
    """The module that opens these bytes, if they are compressed. File names often lie."""
    return next((module for magic, module in _PACKERS.items() if re.match(magic, head)), None)


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnicodeError:
        raise undecodable(name, "readable") from None
    except Exception as error:  # each library lets out errors of its own
        raise InputError(f"{name} is damaged or cut short. Download or save it again.") from error


def check_size(size: int, name: str, limit: int | None) -> None:
    if limit is not None and size > limit:
        raise InputError(f"{name} is over the limit of {limit:,} bytes, unpacked. Use a smaller file.")


def _read(file: Any, name: str, limit: int | None, used: int = 0) -> bytes:
    content = io.BytesIO()
    while content.write(file.read(1 << 16)):
        check_size(used + content.tell(), name, limit)
    return content.getvalue()


def undecodable(place: str, encoding: str, *, known: bool = True) -> AmbiguousFile:
    """The error for bytes that are not in an encoding, or for an encoding that Python does not know."""
    cause = f"not {encoding.replace('_', '-')} text" if known else f"unknown encoding {encoding!r}"
    flags = "--encoding to read another, such as cp1251 or utf-16-le"
    return AmbiguousFile(f"{place}: {cause}. Save it as UTF-8.", "encoding", flags)


def without_returns(text: str) -> str:
    """Among lines that end in \\n, a lone \\r is a space."""
    return re.sub(" ?\r[\r ]*", " ", text) if "\r" in text else text


def tidy(text: str) -> str:
    """End lines in \\n, and drop NUL padding and byte-order marks, which joining files also leaves inside."""
    text = without_returns(text.replace("\r\n", "\n")) if "\n" in text else text.replace("\r", "\n")
    return text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
