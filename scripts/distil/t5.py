"""How T5 is asked for French, and what its ids mean."""

from collections.abc import Iterable

from sentencepiece import SentencePieceProcessor

PREFIX, LONGEST, PIECES = "translate English to French: ", 64, "spiece.model"
PAD, END = 0, 1
Written = tuple[list[int], float]  # the ids before the end, and their mean log p


def read_ids(pieces: SentencePieceProcessor, lines: Iterable[str]) -> list[list[int]]:
    """The ids of each line, as a request to translate it."""
    return list(pieces.encode([PREFIX + line for line in lines], add_eos=True))
