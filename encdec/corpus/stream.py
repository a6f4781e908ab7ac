"""Lines from a pipe or a file of any size, each as soon as it arrives."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from encdec.corpus.decoding import SNIFF_BYTES, as_western, choose_encoding, mostly_utf8
from encdec.corpus.unpack import GZIP, GZIP_ERRORS, ZIP, damaged
from encdec.errors import InputError

MAX_LINE = 100_000  # characters
_CHUNK = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")


def stream_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str | InputError]:
    """One item per line, without its line end: the text, or the reason why it cannot be read.

    What spoils the whole stream (an unknown encoding, a zip file, damaged gzip) is raised instead.
    """
    choose_encoding(b"", name, encoding)  # so that a mistake is reported before any input is awaited
    return _lines(stream, name, encoding)


def _lines(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[str | InputError]:
    head, chunks = _peek(_chunks(stream))
    if head.startswith(GZIP):
        head, chunks = _peek(_gunzip(chunks, name))
    if head.startswith(ZIP):
        raise InputError(f"{name} is a zip or xlsx file. Save it as plain text, one phrase per line.")
    known = choose_encoding(head[:SNIFF_BYTES], name, encoding)
    # Undecodable bytes of presumed UTF-8 are kept, to try the line as Windows-1252.
    texts = codecs.iterdecode(chunks, known or "utf-8", "replace" if known else "surrogateescape")
    for number, line in enumerate(_split(texts), 1):
        if len(line) > MAX_LINE:
            yield InputError(f"{name}, line {number}: over {MAX_LINE:,} characters. Put one phrase per line.")
        elif (text := _readable(line, known)) is None:
            yield InputError(
                f"{name}, line {number}: not {known or 'utf-8'} text. Pass the right --encoding."
            )
        else:
            yield text.removeprefix("\ufeff")


def _readable(line: str, encoding: str | None) -> str | None:
    if "\0" in line or (encoding and "\ufffd" in line):
        return None
    if not _UNDECODED.search(line):
        return line
    data = line.encode("utf-8", "surrogateescape")
    return None if mostly_utf8(data) else as_western(data)


def _split(texts: Iterator[str]) -> Iterator[str]:
    """Lines, cut just past MAX_LINE. A \\r ends its line at once, rather than waiting for a \\n."""
    pending = ""
    after_return = False
    for text in texts:
        *lines, rest = re.split(r"\r\n?|\n", text.removeprefix("\n") if after_return else text)
        after_return = text.endswith("\r")
        for line in lines:
            yield pending + line
            pending = ""
        pending = (pending + rest)[: MAX_LINE + 1]
    if pending.removeprefix("\ufeff"):
        yield pending


def _chunks(stream: Any) -> Iterator[bytes]:
    read = getattr(stream, "read1", stream.read)  # a buffered read() would wait for a full chunk
    while chunk := read(_CHUNK):
        yield chunk


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the start to tell the format, without waiting past the first line; and all the chunks."""
    head = b""
    for chunk in chunks:
        head += chunk
        half_a_character = b"\0" in head and len(head) % 2
        has_line = (b"\n" in head or b"\r" in head) and not half_a_character
        if has_line or head.startswith(GZIP) or len(head) >= SNIFF_BYTES:
            break
    return head, chain([head], chunks)


def _gunzip(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    try:
        yield from _chunks(gzip.GzipFile(fileobj=_ChunkFile(chunks)))
    except GZIP_ERRORS:
        raise damaged(name, "gzip") from None


class _ChunkFile(io.RawIOBase):
    """Chunks as a file whose reads return whatever has arrived."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._pending = b""

    def readinto(self, buffer: Any) -> int:
        # gzip takes a short read of its two magic bytes for a damaged file.
        while len(self._pending) < (2 if len(buffer) == 2 else 1) and (chunk := next(self._chunks, b"")):
            self._pending += chunk
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size
