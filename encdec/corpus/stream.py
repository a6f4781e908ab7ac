"""Lines from a pipe or a file of any size, each as soon as it arrives."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from encdec.base.errors import InputError
from encdec.corpus.decoding import MARKED, encoding_of
from encdec.corpus.unpack import ZIP, packer_of, undecodable, unpacking, without_returns

MAX_LINE = 100_000  # characters
_SAMPLE = 1_000_000  # bytes, from which a long file's encoding is told
_UNDECODED = re.compile("[\udc80-\udcff]")


def _keep_bytes(error: Any) -> tuple[str, int]:
    """As "surrogateescape", which alone fails on UTF-16: it has no escape for a byte below 128."""
    bad = bytes(error.object[error.start : error.end])
    return "\udcff" if bad.isascii() else bad.decode("ascii", "surrogateescape"), error.end


codecs.register_error("encdec.keep", _keep_bytes)


def stream_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str | InputError]:
    """One item per line, without its line end: the text, or the reason why it cannot be read.

    A stream is UTF-8 unless it has a byte-order mark or `encoding` names another.
    What spoils the whole stream (an unknown encoding, a zip file, damaged gzip) is raised instead.
    """
    _check_known(name, encoding)  # now, so that a mistake is told before input is awaited
    return _checked_lines(stream, name, encoding)


def whole_lines(path: Path, encoding: str) -> Iterator[str]:
    """Every line of a file, however long, and with any bytes that are no text kept as surrogate escapes."""
    _check_known(path.name, encoding)
    with path.open("rb") as file, unpacking(path.name):
        yield from _split(_unpacked(file, path.name), encoding, sys.maxsize)


def first_bytes(path: Path) -> bytes:
    """Enough of a file, unpacked, to tell its encoding by."""
    with path.open("rb") as file, unpacking(path.name):
        data = _unpacked(file, path.name)
        return data.read(_SAMPLE) + data.readline(_SAMPLE)  # so as not to stop inside a character


def is_undecoded(line: str) -> bool:
    """Whether a line of `whole_lines` holds bytes that are no text."""
    return bool(_UNDECODED.search(line))


def _check_known(name: str, encoding: str | None) -> None:
    try:
        b"a".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise undecodable(name, str(encoding), known=False) from None


def _checked_lines(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[str | InputError]:
    with unpacking(name):
        data = _unpacked(stream, name)
        encoding = encoding or encoding_of(data.peek()[:4], MARKED)
        for number, line in enumerate(_split(data, encoding, MAX_LINE + 1), 1):
            if len(line) > MAX_LINE:
                yield InputError(f"{name}, line {number}: over {MAX_LINE:,} characters. Split it.")
            elif "\0" in line or is_undecoded(line):
                yield undecodable(f"{name}, line {number}", encoding)
            else:
                yield without_returns(line)


def _unpacked(stream: BinaryIO, name: str) -> io.BufferedReader:
    data: Any = io.BufferedReader(_Arrived(stream))
    if packer := packer_of(data.peek()):
        data = io.BufferedReader(packer.open(data))
    if data.peek().startswith((*ZIP, b"PAR1")):
        raise InputError(f"{name} is a zip, xlsx or Parquet file, which has no lines. Save it as text.")
    return data


def _split(data: io.BufferedReader, encoding: str, longest: int) -> Iterator[str]:
    """Lines without their ends, cut once they pass `longest`. A \\r ends them only if the first has no \\n."""
    text = io.TextIOWrapper(data, encoding, "encdec.keep", newline="\n")
    pending = end = ""
    while piece := text.readline(MAX_LINE):
        end = end or ("\r" if "\r" in piece and "\n" not in piece else "\n")
        *lines, pending = (pending[:longest] + piece).split(end)
        for line in lines:
            yield line.removeprefix("\ufeff").removesuffix("\r")
    if last := pending.removeprefix("\ufeff"):
        yield last.removesuffix("\r")


class _Arrived(io.RawIOBase):
    """A stream whose reads return what has arrived. A buffered one would wait until it had all that was asked."""

    def __init__(self, stream: Any) -> None:
        self._read = getattr(stream, "read1", stream.read)

    def readinto(self, buffer: Any) -> int:
        return io.BytesIO(self._read(len(buffer))).readinto(buffer)

    def readable(self) -> bool:
        return True
