"""Vocabularies whose pieces are given and not learnt.

They are written as SentencePiece's files, so a model stores them like any other. That is done without its library,
which a browser lacks.
"""

import struct
from collections.abc import Iterable

from encdec.model.tokenizer import END_PIECE, UNKNOWN_PIECE, UNKNOWN_TEXT, WORD_START, is_readable

_NORMAL, _UNKNOWN, _CONTROL = 1, 2, 3  # the types of a piece
_BYTE_PAIRS = 2  # the type of a model


def character_vocabulary(prepared: Iterable[str]) -> bytes:
    """One piece for each character of these normalised texts, and one for the space. None comes before a text."""
    characters = {character for text in prepared for character in text} - {" "}
    return fixed_vocabulary([WORD_START, *sorted(filter(is_readable, characters))], space_first=False)


def fixed_vocabulary(pieces: Iterable[str], space_first: bool = True) -> bytes:
    """The file for these distinct pieces. Their ids start at 2, after the unknown token and end-of-sequence.

    Text is cut into characters, and two neighbours are joined while they make a piece, the earliest piece first.
    With `space_first`, a text is read as if it began with a space, so that its first word is cut like the others.
    """
    typed = [(UNKNOWN_PIECE, _UNKNOWN), (END_PIECE, _CONTROL), *((piece, _NORMAL) for piece in pieces)]
    entries = [
        _field(1, piece.encode()) + _field(2, -float(place)) + _field(3, piece_type)
        for place, (piece, piece_type) in enumerate(typed)
    ]
    trainer = _field(3, _BYTE_PAIRS) + _field(44, UNKNOWN_TEXT.encode())
    normaliser = _field(1, b"identity") + _field(3, int(space_first))
    return b"".join(_field(1, entry) for entry in entries) + _field(2, trainer) + _field(3, normaliser)


def _field(number: int, value: bytes | float | int) -> bytes:
    """One field of a protocol buffer. The numbers are those of `sentencepiece_model.proto`."""
    if isinstance(value, bytes):
        return _varint(number << 3 | 2) + _varint(len(value)) + value
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    return _varint(number << 3) + _varint(value)


def _varint(value: int) -> bytes:
    written = bytearray()
    while value >= 128:
        written.append(value & 127 | 128)
        value >>= 7
    return bytes([*written, value])
