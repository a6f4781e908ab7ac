"""From bytes to text."""

import codecs
import re

from encdec.errors import InputError

SNIFF_BYTES = 4096
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
# Read as Windows-1252, other code pages show long runs of accents, rare signs, or signs inside words.
_NOT_WESTERN = re.compile(
    r"[À-ÿ]{4,}|[ƒ†‡ˆ‰ŠŽ˜šž¤¦¨¬¯¸ÐÝÞðýþ]|[¹³¼½¾£¥¿¡±‚][a-z](?<=[A-Za-z]..)|(?<=[a-z])[À-Þ]"
)
_CODE_PAGES = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "mac_roman"]
_CODE_PAGES += ["gb18030", "big5", "cp932", "cp949"]


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with every line ending in a bare \\n, and a note if the encoding was a guess."""
    known = choose_encoding(data[:SNIFF_BYTES], name, encoding)
    _refuse_binary(data[:SNIFF_BYTES].decode(known or "latin-1", "replace"), name)
    try:
        return tidy(data.decode(known or "utf-8")), []
    except UnicodeDecodeError as error:
        line = tidy(data[: error.start].decode(known or "utf-8", "replace")).count("\n") + 1
    problem = f"{name}, line {line}: not valid {known or 'utf-8'}."
    if known or mostly_utf8(data):
        raise InputError(f"{problem} Save the file as UTF-8, or pass the right --encoding.")
    if (text := as_western(data)) is not None:
        return tidy(text), ["read as Windows-1252 (pass --encoding if accents look wrong)"]

    from charset_normalizer import from_bytes

    # Only a suggestion: among single-byte code pages the guess is often wrong, and nothing would show it.
    guess = from_bytes(data, cp_isolation=_CODE_PAGES).best()
    example = guess.encoding if guess else "cp1252"
    raise InputError(f"{problem} Save the file as UTF-8, or pass --encoding (perhaps {example}).")


def tidy(text: str) -> str:
    """Unify line ends, and drop NUL padding and byte-order marks, which joining files also leaves inside."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")


def without_fence(text: str) -> str:
    """Blank out the Markdown fence around text that was copied from a chat. Line numbers stay."""
    opening = re.match(r"\s*```\w*(?=\n)", text)
    if not opening:
        return text
    return "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")


def choose_encoding(head: bytes, name: str, encoding: str | None) -> str | None:
    """The encoding that was asked for, or else the one that the first bytes give away."""
    shown = next((marked for mark, marked in _MARKS.items() if head.startswith(mark)), None)
    shown = shown or _unmarked_utf16(head)
    if encoding is None:
        return shown
    try:
        b"a-\xff".decode(encoding, "replace")  # also refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: unknown encoding {encoding!r}. Pass an --encoding such as utf-8, utf-16 or cp1252."
        ) from None
    encoding = codecs.lookup(encoding).name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return shown if shown and shown.startswith(encoding) else f"{encoding}-le"
    return encoding


def mostly_utf8(data: bytes) -> bool:
    """Whether this is UTF-8 with some damage, which a legacy encoding would garble throughout."""
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad >= bad


def as_western(data: bytes) -> str | None:
    """The bytes as Windows-1252, if that reads like a Western European language."""
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        return None
    sample = text[:1_000_000]
    odd = sum(map(len, _NOT_WESTERN.findall(sample)))
    return text if odd * 10 <= len(_NON_ASCII.findall(sample)) else None


def _unmarked_utf16(head: bytes) -> str | None:
    """In any script, UTF-16 puts a zero byte on the same side of each space, tab and line end."""
    big, little = head[0::2].count(0), head[1::2].count(0)
    zeros = max(big, little)
    if zeros * 100 < len(head) or zeros * 2 <= head.count(b"\n") or zeros < (1 if len(head) == 2 else 2):
        return None
    return "utf-16-le" if little >= big else "utf-16-be"


def _refuse_binary(head: str, name: str) -> None:
    if head.startswith("%PDF-") or len(_CONTROL.findall(head)) > max(1, len(head) // 50):
        raise InputError(f"{name} is not a text file. Save it as TSV, CSV, JSON Lines or xlsx.")
