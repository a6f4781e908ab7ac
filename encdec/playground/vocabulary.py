"""A vocabulary in which each character is one token."""

from collections.abc import Iterable

from encdec.base.config import END
from encdec.model.fixed_vocabulary import fixed_vocabulary
from encdec.model.tokenizer import END_PIECE, UNKNOWN_PIECE, WORD_START


def symbols(text: str) -> list[str]:
    """The tokens of a text. A space is none: it marks the character after it as the start of a word."""
    return [piece for word in text.split() for piece in (WORD_START + word[0], *word[1:])]


class Vocabulary:
    def __init__(self, characters: Iterable[str]) -> None:
        distinct = sorted(set(characters) - {" "})
        self.pieces = [UNKNOWN_PIECE, END_PIECE, *(WORD_START + one for one in distinct), *distinct]
        self._ids = {piece: i for i, piece in enumerate(self.pieces)}

    def __len__(self) -> int:
        return len(self.pieces)

    def encode(self, text: str) -> list[int]:
        """Of a text that has only this vocabulary's characters. It is what the file gives, but sooner."""
        return [*map(self._ids.__getitem__, symbols(text)), END]

    def to_file(self) -> bytes:
        return fixed_vocabulary(self.pieces[2:])
