"""The one file reader behind every command and upload. The formats are described in docs/files.md."""

from encdec.corpus.minimal_pairs import MinimalPair, read_minimal_pairs
from encdec.corpus.pairs import Corpus, Pair, read_aligned, read_pairs
from encdec.corpus.phrase_list import (
    PhraseList,
    Preview,
    parse_phrases,
    preview_file,
    preview_text,
    read_phrases,
)
from encdec.corpus.stream import stream_lines
from encdec.corpus.table import AmbiguousFile, ReadOptions

__all__ = [
    "AmbiguousFile",
    "Corpus",
    "MinimalPair",
    "Pair",
    "PhraseList",
    "Preview",
    "ReadOptions",
    "parse_phrases",
    "preview_file",
    "preview_text",
    "read_aligned",
    "read_minimal_pairs",
    "read_pairs",
    "read_phrases",
    "stream_lines",
]
