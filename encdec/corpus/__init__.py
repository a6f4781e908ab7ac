"""The one file reader behind every command and upload. The formats are described in docs/files.md."""

from encdec.corpus.list_columns import PHRASES, PROBE
from encdec.corpus.minimal_pairs import STUDY, MinimalPair, read_minimal_pairs
from encdec.corpus.pairs import Corpus, Pair, read_aligned, read_pairs
from encdec.corpus.phrase_list import (
    PhraseList,
    parse_phrases,
    preview_file,
    preview_text,
    read_phrases,
    read_probe_sheet,
)
from encdec.corpus.sheet import Preview
from encdec.corpus.stream import stream_lines
from encdec.corpus.table import AmbiguousFile, ReadOptions

__all__ = [
    "PHRASES",
    "PROBE",
    "STUDY",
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
    "read_probe_sheet",
    "stream_lines",
]
