"""The one file reader behind every command and upload. The formats are described in docs/files.md."""

from encdec.corpus.pairs import read_aligned, read_pairs
from encdec.corpus.phrases import parse_phrases, read_phrases
from encdec.corpus.records import Corpus, Pair, PhraseList, ReadOptions
from encdec.corpus.stream import stream_lines

__all__ = [
    "Corpus",
    "Pair",
    "PhraseList",
    "ReadOptions",
    "parse_phrases",
    "read_aligned",
    "read_pairs",
    "read_phrases",
    "stream_lines",
]
