"""From bytes to text: chardet names the encoding, and what is no text is refused."""

import re
from collections.abc import Sequence

from encdec.base.errors import InputError
from encdec.corpus.table import AmbiguousFile
from encdec.corpus.unpack import tidy, undecodable

MARKED = ("utf-8", "utf-16", "utf-32")  # those that a stream can tell by its first bytes
# Unicode, and the code pages in which Excel saves a CSV on Windows, for MS-DOS and on a Mac.
ENCODINGS = (
    *(*MARKED, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "cp850", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)
_DECLARATION = re.compile(rb"<\?xml[^>]*encoding=")
_NOT_TEXT = {
    rb"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook. Save it as plain .xlsx or as CSV",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "not a text file. Save the data as TSV, CSV, JSON Lines or xlsx",
    rb"(?s)PK\x03|\x1f\x8b|.?7z[X\xbc]|Rar!\x1a|\x28\xb5\x2f|.{257}ustar[\0 ]": "packed. Unpack it first",
}


def encoding_of(data: bytes, among: Sequence[str] = ENCODINGS) -> str:
    """The encoding that chardet finds among those given. XML may declare any, and is read as browsers read it."""
    import chardet

    declared = bool(_DECLARATION.match(data))
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=None if declared else among,
        prefer_superset=declared,
        no_match_encoding="utf-8",
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, list[str]]:
    """A file's tidied text, and a note on its encoding if that is a guess."""
    encoding, notes = choose_encoding(data, name, encoding)
    try:
        return tidy(data.decode(encoding)), notes
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise undecodable(f"{name}, line {line}", encoding) from None
    except (LookupError, ValueError):
        raise undecodable(name, encoding, known=False) from None


def choose_encoding(data: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    """The encoding of a file that starts with these bytes, and a note if that is a guess."""
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, data):
            raise InputError(f"{name} is {kind}.")
    if encoding:
        return encoding, []
    encoding = encoding_of(data)
    if encoding == "ascii":
        return "utf-8", []  # which may follow, if these are only the first bytes
    if encoding.lower().startswith("utf"):
        return encoding, []
    _refuse_mixed(data, name)
    return encoding, [f"read as {encoding}"]


def _refuse_mixed(data: bytes, name: str) -> None:
    """No one encoding reads UTF-8 with stray bytes in it: a code page would garble every accent."""
    text = data.decode("utf-8", "replace")
    strays = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 0 < 2 * strays < beyond_ascii:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        cause = f"{name}, line {line}: it is not UTF-8, unlike the rest of the file. Mend that line."
        raise AmbiguousFile(cause, "encoding", "--encoding to name the file's, such as utf-8")
