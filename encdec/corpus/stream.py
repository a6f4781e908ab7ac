"""Lines from a pipe or a file of any size, each as soon as it arrives."""

import codecs
import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from encdec.base.errors import InputError
from encdec.corpus.unpack import MARKED, ZIP, encoding_of, packer_of, undecodable, unpacking, without_returns

MAX_LINE = 100_000  # characters
codecs.register_error("encdec.nul", lambda error: ("\0", error.end))


def stream_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str | InputError]:
    """One item per line, without its line end: the text, or the reason why it cannot be read.

    A stream is UTF-8 unless it has a byte-order mark or `encoding` names another.
    What spoils the whole stream (an unknown encoding, a zip file, damaged gzip) is raised instead.
    """
    try:
        b"a".decode(encoding or "utf-8", "replace")  # now, so that a mistake is told before input is awaited
    except (LookupError, ValueError):
        raise undecodable(name, str(encoding), known=False) from None
    return _lines(stream, name, encoding)


def _lines(stream: Any, name: str, encoding: str | None) -> Iterator[str | InputError]:
    with unpacking(name):
        data = io.BufferedReader(_Arrived(stream))
        if packer := packer_of(data.peek()):
            data = io.BufferedReader(packer.open(data))
        head = data.peek()
        if head.startswith((*ZIP, b"PAR1")):
            raise InputError(f"{name} is a zip, xlsx or Parquet file. Save it as text, one phrase per line.")
        encoding = encoding or encoding_of(head[:4], MARKED)
        text = io.TextIOWrapper(data, encoding, "encdec.nul", newline="\n")
        for number, line in enumerate(_split(text), 1):
            if len(line) > MAX_LINE:
                yield InputError(f"{name}, line {number}: over {MAX_LINE:,} characters. Split it.")
            elif "\0" in line:
                yield undecodable(f"{name}, line {number}", encoding)
            else:
                yield without_returns(line.removeprefix("\ufeff").removesuffix("\r"))


def _split(text: io.TextIOWrapper) -> Iterator[str]:
    """Lines, cut just past MAX_LINE. A \\r ends them only if the first one has no \\n."""
    pending = end = ""
    while piece := text.readline(MAX_LINE):
        end = end or ("\r" if "\r" in piece and "\n" not in piece else "\n")
        *lines, pending = (pending[: MAX_LINE + 1] + piece).split(end)
        yield from lines
    if pending.removeprefix("\ufeff"):
        yield pending


class _Arrived(io.RawIOBase):
    """A stream whose reads return what has arrived. A buffered one would wait until it had all that was asked."""

    def __init__(self, stream: Any) -> None:
        self._read = getattr(stream, "read1", stream.read)

    def readinto(self, buffer: Any) -> int:
        return io.BytesIO(self._read(len(buffer))).readinto(buffer)

    def readable(self) -> bool:
        return True
