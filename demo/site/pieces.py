"""Cutting a download into pieces, so that a broken connection costs one piece and no host finds a file too large."""

import gzip
from collections.abc import Iterator
from typing import NamedTuple

PIECE_BYTES = 4_000_000  # before packing


class Piece(NamedTuple):
    packed: bytes
    unpacked_size: int


def cut(content: bytes) -> Iterator[Piece]:
    """Each piece is a gzip of its own, whose checksum tells a browser whether it came whole."""
    for start in range(0, len(content), PIECE_BYTES):
        piece = content[start : start + PIECE_BYTES]
        yield Piece(gzip.compress(piece, 6, mtime=0), len(piece))
